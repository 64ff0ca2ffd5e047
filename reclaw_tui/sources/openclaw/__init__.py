"""OpenClaw: its agents' notes, their transcripts, and the gateway."""
