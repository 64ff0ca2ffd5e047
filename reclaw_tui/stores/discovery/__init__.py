"""Finding the stores on a host."""
