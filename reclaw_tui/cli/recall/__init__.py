"""The commands that ask what is remembered."""
