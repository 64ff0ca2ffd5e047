"""The rules for finding procedures in runs, judging them, and matching them to a request."""
