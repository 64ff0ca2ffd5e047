"""From that state to lines of text."""
