"""The commands for procedures and patterns."""

COMMANDS: dict[str, tuple[str, str]] = {}
