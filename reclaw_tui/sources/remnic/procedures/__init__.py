"""Procedural memory: the judge, the miner, recall and patterns."""
