"""Erasing a known secret from a text, a file or a row."""
