"""The names of the flags."""

from collections.abc import Mapping

# A rule raised on it, so it may deserve any of the others. It cannot be switched off.
UNCHECKED = "unchecked"
# These two go by the transcripts and by the code, and not by the text alone.
EXTERNAL, OUTDATED = "external", "outdated"

# In order of gravity, which is also the order in which they are shown.
FLAGS = (
    "secret",
    "injection",
    "risky",
    EXTERNAL,
    UNCHECKED,
    "conflict",
    "thin",
    "forgotten-before",
    "rejected-before",
    "muted",
    "duplicate",
    "similar",
    OUTDATED,
    "expired",
    "transient",
    "broken-link",
    "unindexed",
    "orphaned",
    "echo",
    "noise",
    "wrapper",
    "stale",
)
# Never hidden in a fold, and withheld from an agent unless someone has accepted it.
DANGEROUS = frozenset({"secret", "injection", "risky", EXTERNAL, UNCHECKED})


# Accepting a row with one of these needs a confirmation.
GUARDED = DANGEROUS | {"conflict", "forgotten-before"}
# Worth showing, but no reason to hold back what an operator asks to be stored.
HINTS = frozenset({"similar", "expired", "transient"})


def danger_in_words(counts: Mapping[str, int]) -> str:
    """Of the counts of flags. Blank if none is dangerous."""
    return ", ".join(f"{counts[flag]:,} {flag}" for flag in FLAGS if flag in DANGEROUS and counts.get(flag))
