"""The commands for procedures and patterns."""
