"""Installing on another host."""

COMMANDS: dict[str, tuple[str, str]] = {
    "install": ("remote.commands:install", "Put this reclaw on another host, over SSH."),
    "uninstall": ("remote.commands:uninstall", "Take it off that host again. Stores and settings stay."),
}
