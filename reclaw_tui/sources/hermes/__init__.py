"""Hermes: each profile's MEMORY.md and USER.md, and the writes and skills that wait for approval."""
