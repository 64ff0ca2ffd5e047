"""What can be seen of an entry or a pair of entries, and done to it."""
