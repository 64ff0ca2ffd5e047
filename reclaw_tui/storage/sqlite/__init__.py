"""Databases that other programs may be using too."""
