"""Every command: where it is defined, and its line in the help. Listing them imports none."""

SECTIONS = {
    "Review": {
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
    },
    "Triage": {
        "triage": ("triage.backlog:triage", "Show or apply the suggestions for a backlog."),
        "mute": ("triage.muting:mute", "Reject an item, and whatever has its shape."),
        "tidy": ("triage.backlog:tidy", "Strip wrappers and redact."),
        "audit": ("triage.upkeep:audit", "List accepted memory that is flagged."),
        "forget": ("triage.upkeep:forget", "Take accepted memory out of recall."),
        "restore": ("triage.upkeep:restore", "Bring back what was forgotten or archived."),
        "move": ("triage.moving:move", "Give a project's memory to another project."),
        "revalidate": ("triage.upkeep:revalidate", "Confirm that records are still true."),
        "scrub": ("triage.scrub:scrub", "Remove an item's secret from everywhere, for good."),
    },
    "Recall": {
        "recall": ("recall.asking:recall", "Ask memory, as the agent would."),
        "check": ("recall.asking:recall", "The same as recall."),
        "explain": ("recall.asking:explain", "Show how the best matches were scored."),
        "search": ("recall.searching:search", "List the best matches in any source."),
        "list": ("recall.browsing:list_memory", "List accepted memory."),
        "stats": ("recall.browsing:stats", "Count what is stored and waiting."),
        "sessions": ("recall.sessions:sessions", "List accepted, pending and open sessions."),
        "summary": ("recall.sessions:summary", "Show one session's summary."),
        "timeline": ("recall.sessions:timeline", "Show what happened in one session."),
    },
    "Capture": {
        "capture": ("capture.notes:capture", "Make a draft of a note."),
        "session": ("capture.sessions:session", "Close an open session, or import past ones."),
        "import": ("capture.transfer:import_", "Load an export, or the plugin's old lessons."),
        "export": ("capture.transfer:export", "Write the store as JSON Lines."),
        "sync": ("capture.sync:sync", "Draft what was said on the channels."),
    },
    "Procedures": {
        "procedural": ("procedures.procedural:procedural", "Mine, recall, count and retire procedures."),
        "patterns": ("procedures.patterns:patterns", "List and reinforce what is stored repeatedly."),
    },
    "Other memories": {
        "remember": ("memories.skills:remember", "Make a draft of a statement, word for word."),
        "pin": ("memories.skills:pin", "Show or set a session's working note."),
        "episodes": ("memories.skills:episodes", "Show what happened around a moment."),
        "backboard": (
            "memories.backboard:backboard",
            "List, search, add, edit and forget Backboard's memories.",
        ),
    },
    "Agent": {
        "connect": ("agent.connect:connect", "Install the plugin that ties an agent to the queue."),
        "hook": ("agent.hook:hook", "Answer one of OpenClaw's hooks."),
        "slash": ("agent.slash:slash", "Answer a /reclaw command from a chat."),
        "mcp": ("agent.tools:mcp", "Serve the agent's tools to any MCP client."),
        "tool": ("agent.tools:tool", "Call one of the agent's tools, with JSON."),
    },
    "Set-up": {
        "demo": ("console:demo", "Open the console on a throwaway store."),
        "doctor": ("setup.commands:doctor", "Show which stores were found, and what is wrong."),
        "config": ("setup.commands:config", "Show the settings and where they are kept."),
        "completion": ("setup.commands:completion", "Print the script for shell completion."),
        "model": ("setup.model:model", "Set up the model for search by meaning."),
        "install": ("setup.install:install", "Put this reclaw on another host, over SSH."),
        "uninstall": ("setup.install:uninstall", "Take it off that host again. Stores and settings stay."),
    },
}
COMMANDS = {name: entry for commands in SECTIONS.values() for name, entry in commands.items()}
EVERYDAY = ("queue", "show", "accept", "reject", "edit", "forget", "undo", "search", "doctor", "demo")
