"""The commands for reviewing."""

COMMANDS: dict[str, tuple[str, str]] = {
    "queue": ("review.listing:queue", "List what is waiting."),
    "show": ("review.listing:show", "Show one item in full."),
    "accept": ("review.deciding:accept", "Keep changes, or accept drafts into memory."),
    "reject": ("review.deciding:reject", "Revert changes, or reject drafts or procedures."),
    "defer": ("review.deciding:defer", "Hide items until later."),
    "edit": ("review.deciding:edit", "Reword an entry, a draft or a record."),
    "merge": ("review.deciding:merge", "Make one pending draft of several."),
    "promote": ("review.deciding:promote", "Make pending procedures active."),
    "resolve": ("review.resolving:resolve", "Show or settle a conflict."),
    "reopen": ("review.deciding:reopen", "Put decided or deferred items back in their queue."),
    "undo": ("review.deciding:undo", "Take back a decision."),
    "redo": ("review.deciding:redo", "Bring back an undone decision."),
    "log": ("review.listing:log", "List who decided what, when and why."),
}
