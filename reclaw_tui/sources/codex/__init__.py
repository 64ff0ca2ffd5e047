"""Codex CLI: the summary in every prompt, MEMORY.md, and AGENTS.md."""
