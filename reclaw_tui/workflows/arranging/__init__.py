"""The decisions that arrange memory, and where they can put things."""
