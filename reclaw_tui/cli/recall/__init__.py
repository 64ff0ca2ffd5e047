"""The commands that ask what is remembered."""

COMMANDS: dict[str, tuple[str, str]] = {}
