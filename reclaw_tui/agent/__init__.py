"""What an agent talks to: hooks and MCP. It holds no rule, and no way to decide."""
