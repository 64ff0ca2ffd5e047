"""TotalReClaw: drafts, sessions, records and their conflicts."""
