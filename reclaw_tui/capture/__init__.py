"""Turning what happened into drafts."""
