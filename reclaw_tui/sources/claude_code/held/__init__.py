"""Writes to memory that Claude Code's hook has held back. They wait in Drafts."""
