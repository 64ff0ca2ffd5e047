"""The commands that make drafts, and that move a store in and out."""
