"""Claude Code: each project's memory folder, the memory of its subagents, and its instruction files."""
