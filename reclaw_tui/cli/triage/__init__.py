"""The commands for clearing a backlog, and for looking after what was accepted."""
