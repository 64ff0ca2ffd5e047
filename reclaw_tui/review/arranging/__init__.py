"""Putting entries where an agent will see them: moving, copying, adding, and fitting a file to its limit."""
