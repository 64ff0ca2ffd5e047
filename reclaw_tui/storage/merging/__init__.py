"""Merging a host's former store into the one that it uses now."""
