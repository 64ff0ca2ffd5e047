"""The cache, and the indexes in it."""
