"""The commands that ask what is remembered."""

COMMANDS: dict[str, tuple[str, str]] = {
    "recall": ("recall.asking:recall", "Ask memory, as the agent would."),
    "check": ("recall.asking:recall", "The same as recall."),
    "explain": ("recall.asking:explain", "Show how the best matches were scored."),
    "search": ("recall.searching:search", "List the best matches in any source."),
    "list": ("recall.browsing:list_memory", "List accepted memory."),
    "stats": ("recall.browsing:stats", "Count what is stored and waiting."),
    "sessions": ("recall.sessions:sessions", "List accepted, pending and open sessions."),
    "summary": ("recall.sessions:summary", "Show one session's summary."),
    "timeline": ("recall.sessions:timeline", "Show what happened in one session."),
}
