"""The commands for procedures and patterns."""

COMMANDS: dict[str, tuple[str, str]] = {
    "procedural": ("procedures.procedural:procedural", "Mine, recall, count and retire procedures."),
    "patterns": (
        "procedures.patterns:patterns",
        "List, explain and reinforce what is stored again and again.",
    ),
}
