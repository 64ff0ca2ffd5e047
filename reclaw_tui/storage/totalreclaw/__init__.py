"""TotalReClaw's database, drafts and session buffers."""
