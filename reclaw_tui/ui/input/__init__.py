"""From a key to what it does."""
