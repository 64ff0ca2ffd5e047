"""The commands that make drafts, and that move a store in and out."""

COMMANDS: dict[str, tuple[str, str]] = {}
