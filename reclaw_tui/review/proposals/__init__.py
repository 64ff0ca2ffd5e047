"""Corrections that a model has proposed. They wait in Drafts."""
