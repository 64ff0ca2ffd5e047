"""The commands over OpenClaw's channels."""

COMMANDS: dict[str, tuple[str, str]] = {
    "sync": ("channels.sync:sync", "Draft what was said on the channels."),
}
