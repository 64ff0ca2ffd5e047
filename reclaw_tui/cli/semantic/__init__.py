"""The commands for search by meaning."""

COMMANDS: dict[str, tuple[str, str]] = {}
