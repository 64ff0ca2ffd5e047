"""The agent's tools: over MCP, or one call at a time."""

COMMANDS: dict[str, tuple[str, str]] = {
    "mcp": ("mcp.commands:mcp", "Serve the agent's tools to any MCP client."),
    "tool": ("mcp.commands:tool", "Call one of the agent's tools, with JSON."),
}
