"""Whether two texts repeat or contradict each other."""
