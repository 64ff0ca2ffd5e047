"""One user's private history: the log of decisions, and every text that their agents' files had."""
