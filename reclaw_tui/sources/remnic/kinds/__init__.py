"""The rules for each kind of Remnic's items."""
