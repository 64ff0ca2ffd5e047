"""What the operator is looking at. It draws nothing."""
