"""The commands over Backboard."""

COMMANDS: dict[str, tuple[str, str]] = {
    "backboard": ("backboard.memories:backboard", "List, search, add, edit and forget Backboard's memories."),
}
