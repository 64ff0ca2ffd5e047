"""Remnic's memory files, trajectories and ledger."""
