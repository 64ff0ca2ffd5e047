"""OmegaClaw's memories and history. Both are only read."""
