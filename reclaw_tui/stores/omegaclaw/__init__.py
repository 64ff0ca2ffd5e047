"""OmegaClaw's memory, which is only ever read."""
