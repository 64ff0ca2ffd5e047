"""The MCP server."""

COMMANDS: dict[str, tuple[str, str]] = {}
