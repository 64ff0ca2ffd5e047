"""Remnic's files."""
