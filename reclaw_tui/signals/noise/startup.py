"""Sentences of the agent's start-up files, found again in another text."""

import unicodedata
from functools import lru_cache

from reclaw_tui.text.dates import without_stamps
from reclaw_tui.text.diff import Span
from reclaw_tui.text.patterns import lazy
from reclaw_tui.text.sentences import sentences, was_cut

_WORD = lazy(r"[^\W_]+")
# Fewer words than this agree by chance.
_FEWEST = 5
# Articles, which a retelling drops.
_IGNORED = frozenset({"a", "an", "the"})


def _words(text: str) -> list[str]:
    composed = unicodedata.normalize("NFC", without_stamps(text))
    return [word for word in _WORD.regex.findall(composed.lower()) if word not in _IGNORED]


class _Files:
    def __init__(self, text: str) -> None:
        self._words: list[str] = []
        self._starts: dict[str, list[int]] = {}
        self._ends: set[int] = set()
        for start, end in sentences(text):
            first = len(self._words)
            self._words += _words(text[start:end])
            self._ends.add(len(self._words))
            if first < len(self._words):
                self._starts.setdefault(self._words[first], []).append(first)

    def hold(self, words: list[str], *, cut: bool) -> bool:
        """As whole sentences, since a part of one can mean its opposite."""
        return any(
            (cut or start + len(words) in self._ends) and self._words[start : start + len(words)] == words
            for start in self._starts.get(words[0] if words else "", ())
        )


_files = lru_cache(maxsize=2)(_Files)


def startup_echoes(text: str, startup_text: str) -> list[Span]:
    if not startup_text:
        return []
    files, found, count = _files(startup_text), [], 0
    for start, end in sentences(text):
        words = _words(text[start:end])
        if words[:1] in (["user"], ["assistant"]) and not files.hold(words, cut=False):
            del words[0]
        if files.hold(words, cut=False) or (
            end == len(text) and was_cut(text) and files.hold(words[:-1], cut=True)
        ):
            found.append((start, end))
            count += len(words)
    return found if count >= _FEWEST else []


def is_startup_line(text: str, startup_text: str) -> bool:
    """For a heading or the like, too short to be an echo by itself."""
    return bool(startup_text) and _files(startup_text).hold(_words(text), cut=False)
