"""Memory as it was: differences, versions, and going back."""
