"""The commands for clearing a backlog."""

COMMANDS: dict[str, tuple[str, str]] = {}
