"""Backboard, a hosted memory service."""
