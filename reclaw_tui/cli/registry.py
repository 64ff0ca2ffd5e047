"""Every command: where it is defined, and its line in the help. Listing them imports none."""

SECTIONS: dict[str, dict[str, tuple[str, str]]] = {
    "Review": {
        "queue": ("listing:queue", "List what is waiting."),
        "show": ("listing:show", "Show one item in full."),
        "accept": ("deciding:accept", "Accept drafts into memory."),
        "reject": ("deciding:reject", "Reject drafts or procedures."),
        "defer": ("deciding:defer", "Hide items until later."),
        "merge": ("deciding:merge", "Make one pending draft of several."),
        "promote": ("deciding:promote", "Make pending procedures active."),
        "resolve": ("resolving:resolve", "Show or settle a conflict."),
        "reopen": ("deciding:reopen", "Put decided or deferred items back in their queue."),
        "undo": ("deciding:undo", "Take back a decision."),
        "redo": ("deciding:redo", "Bring back an undone decision."),
        "log": ("listing:log", "List who decided what, when and why."),
    },
    "Set-up": {
        "demo": ("console:demo", "Open the console on a throwaway store."),
        "doctor": ("setup:doctor", "Show which stores were found, and what is wrong."),
        "config": ("setup:config", "Show the settings and where they are kept."),
        "completion": ("setup:completion", "Print the script for shell completion."),
    },
}
COMMANDS = {name: entry for commands in SECTIONS.values() for name, entry in commands.items()}
