"""Keeping a secret out of all that is kept of a session, also where no pattern sees it.

No trace of a scrubbed secret is kept to know it by. But the transcript that still holds it also shows it
being written to a file or loaded from one, and there a pattern does see it.
"""

from collections.abc import Iterable
from functools import lru_cache

from reclaw_tui.model import limits
from reclaw_tui.model.guard import Guard
from reclaw_tui.model.logs.traces import LogLine
from reclaw_tui.signals.rules import Patterns, Rules
from reclaw_tui.storage.erasing.eraser import Eraser, Known, secrets_in
from reclaw_tui.text.secrets.finding import UNREDACTABLE, redact


@lru_cache(maxsize=64)
def _found_in(text: str, rules: Rules) -> list[Known]:
    """Session after session loads the same files."""
    return [secret for secret, _ in secrets_in(text, rules)]


class SessionSecrets:
    def __init__(self, patterns: Patterns, lines: Iterable[LogLine] = ()) -> None:
        self._rules = Rules(secret=patterns)
        self._found: dict[str, Known] = {}
        self._guard = Guard()
        for line in lines:
            self.note(line)

    @property
    def has_any(self) -> bool:
        return bool(self._found or self._guard.failure)

    def note(self, line: LogLine) -> LogLine:
        """Gives the line back, so that it can be noted in passing."""
        written = (text for one in line.wrote for text in (one.before, one.after))
        for text in filter(None, (*written, *(one.text for one in line.shown))):
            with self._guard:
                for secret in _found_in(text[: limits.LONGEST_EXAMINED], self._rules):
                    self._found.setdefault(secret.value, secret)
        return line

    def redacted(self, text: str) -> str:
        """Call it once every line is noted, since a secret may be said long before it is written."""
        if not (text and self._guard.failure):
            with Guard():
                text = redact(text, self._rules.secret)
                return Eraser(list(self._found.values()), self._rules).erase(text) if self._found else text
        return UNREDACTABLE
