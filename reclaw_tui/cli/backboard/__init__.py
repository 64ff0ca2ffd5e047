"""The commands over Backboard."""

COMMANDS: dict[str, tuple[str, str]] = {}
