"""Indexes over accepted memory."""
