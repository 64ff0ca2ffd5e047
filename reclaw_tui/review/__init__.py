"""Queues and decisions."""
