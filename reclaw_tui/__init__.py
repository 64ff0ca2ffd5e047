"""The terminal console where operators review what their AI agents remember."""

__version__ = "0.1.0"
# That of Debian 11.
OLDEST_SQLITE = (3, 34)
