"""Remnic: its memories, contradictions and procedures."""
