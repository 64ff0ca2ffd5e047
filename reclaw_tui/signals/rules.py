"""The operator's adjustments to the flags."""

import re
from dataclasses import dataclass

Patterns = tuple[re.Pattern[str], ...]


@dataclass(frozen=True)
class Rules:
    # The names of flags, or of single built-in patterns.
    off: frozenset[str] = frozenset()
    secret: Patterns = ()
    injection: Patterns = ()
    risky: Patterns = ()
    noise: Patterns = ()
    # The files that the agent is given at the start of every session. Captured again, they are an echo.
    startup_text: str = ""
