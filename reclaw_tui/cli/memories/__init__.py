"""The commands for pins, episodes, OmegaClaw and Backboard."""
