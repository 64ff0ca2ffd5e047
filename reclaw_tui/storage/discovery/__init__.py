"""Finding the stores of a host."""
