"""Markdown memory, for any agent: reading its entries, and changing their lines exactly."""
