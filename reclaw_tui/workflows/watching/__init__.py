"""Guarding memory while the operator is away. It decides nothing."""
