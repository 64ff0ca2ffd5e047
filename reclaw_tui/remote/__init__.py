"""Putting reclaw on another host over SSH, and taking it off again."""
