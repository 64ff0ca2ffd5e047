"""OpenClaw's own files: its agents, their transcripts and their notes."""
