"""Removing a secret for good."""
