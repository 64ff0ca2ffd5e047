"""The commands over OpenClaw's channels."""

COMMANDS: dict[str, tuple[str, str]] = {}
