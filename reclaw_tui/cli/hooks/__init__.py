"""The hooks, and connecting an agent."""

COMMANDS: dict[str, tuple[str, str]] = {}
