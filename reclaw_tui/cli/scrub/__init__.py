"""Removing a secret for good."""

COMMANDS: dict[str, tuple[str, str]] = {}
