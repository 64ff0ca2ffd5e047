"""Backboard, a hosted service."""
