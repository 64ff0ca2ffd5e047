"""The commands for episodes, pins and OmegaClaw."""

COMMANDS: dict[str, tuple[str, str]] = {
    "remember": ("episodes.skills:remember", "Make a draft of a statement, word for word."),
    "pin": ("episodes.skills:pin", "Show or set a session's working note."),
    "episodes": ("episodes.skills:episodes", "Show what happened around a moment."),
}
