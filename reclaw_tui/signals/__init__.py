"""Pure rules about what a text is, and how two texts relate."""
