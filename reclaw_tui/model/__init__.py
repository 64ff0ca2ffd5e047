"""Plain typed records."""
