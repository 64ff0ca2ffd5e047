"""The commands for episodes, pins and OmegaClaw."""

COMMANDS: dict[str, tuple[str, str]] = {}
