"""The texts of one file: their blocks, their differences, and edits to them."""
