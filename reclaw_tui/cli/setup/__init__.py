"""The commands for setting up."""
