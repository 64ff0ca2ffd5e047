"""One package for each memory system. They never import each other, but for `markdown`."""
