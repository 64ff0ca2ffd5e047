"""The commands for reviewing."""
