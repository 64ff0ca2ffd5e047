"""Whether a text says anything worth keeping."""
