"""From an action on some items to its outcome."""
