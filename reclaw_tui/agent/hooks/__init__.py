"""OpenClaw's three hooks."""
