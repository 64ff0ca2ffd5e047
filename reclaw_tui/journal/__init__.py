"""The only way to change memory: apply, undo, recover."""
