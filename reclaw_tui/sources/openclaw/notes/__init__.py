"""An agent's Markdown notes."""
