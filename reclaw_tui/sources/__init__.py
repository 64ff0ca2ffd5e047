"""One package for each memory system. Each is loaded by its name in the registry."""
