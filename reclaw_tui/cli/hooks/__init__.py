"""The hooks, and connecting an agent."""

COMMANDS: dict[str, tuple[str, str]] = {
    "connect": ("hooks.connect:connect", "Install the plugin that ties an agent to the queue."),
    "hook": ("hooks.hook:hook", "Answer one of OpenClaw's hooks."),
    "slash": ("hooks.slash:slash", "Answer a /reclaw command from a chat."),
}
