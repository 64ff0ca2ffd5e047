"""A prompt, as it is kept beside what it led to."""

import re
from collections.abc import Sequence

from reclaw_tui.capture.sync.credentials import redact_chat
from reclaw_tui.text.safe import opening, shorten, well_formed

_EXAMINED, _KEPT = 4000, 300


def kept_prompt(prompt: str, secrets: Sequence[re.Pattern[str]]) -> str:
    """It is redacted before it is cut, since half a secret is not recognised."""
    return shorten(redact_chat(well_formed(opening(prompt, _EXAMINED)), secrets), _KEPT)
