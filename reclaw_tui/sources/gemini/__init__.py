"""Gemini CLI: GEMINI.md, and each project's memory folder. Its inbox is left to it."""
