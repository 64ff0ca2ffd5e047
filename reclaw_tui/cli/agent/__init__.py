"""The commands that connect an agent, and that it calls."""
