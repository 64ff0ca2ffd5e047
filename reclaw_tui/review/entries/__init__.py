"""The entries of every source's documents: their identity, their changes, and decisions about them."""
