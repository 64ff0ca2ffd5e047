"""The commands for clearing a backlog, and for looking after what was accepted."""

COMMANDS: dict[str, tuple[str, str]] = {
    "triage": ("triage.backlog:triage", "Show or apply the suggestions for a backlog."),
    "tidy": ("triage.backlog:tidy", "Strip wrappers and redact."),
    "audit": ("triage.upkeep:audit", "List accepted memory that is flagged."),
    "forget": ("triage.upkeep:forget", "Take accepted memory out of recall."),
    "restore": ("triage.upkeep:restore", "Bring back what was forgotten or archived."),
    "revalidate": ("triage.upkeep:revalidate", "Confirm that records are still true."),
}
