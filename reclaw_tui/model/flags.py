"""The names of the flags."""

# In order of gravity, which is also the order in which they are shown.
FLAGS = (
    "secret",
    "injection",
    "risky",
    "conflict",
    "thin",
    "rejected-before",
    "duplicate",
    "echo",
    "noise",
    "wrapper",
    "stale",
)
# Accepting a row with one of these needs a confirmation.
GUARDED = frozenset({"secret", "injection", "risky", "conflict"})
