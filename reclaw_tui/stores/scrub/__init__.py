"""Finding a secret wherever the stores hold it, and rewriting those places."""
