"""The commands that make drafts, and that move a store in and out."""

COMMANDS: dict[str, tuple[str, str]] = {
    "capture": ("capture.notes:capture", "Make a draft of a note."),
    "session": ("capture.sessions:session", "Close an open session, or import past ones."),
    "import": ("capture.transfer:import_", "Load an export, or the plugin's old lessons."),
    "export": ("capture.transfer:export", "Write the store as JSON Lines."),
}
