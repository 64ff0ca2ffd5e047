"""Whether something has been said before. When in doubt it has not: a repeat costs one key, a loss more."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from reclaw_tui.capture.sync.classify import plain
from reclaw_tui.text.dates import without_stamps
from reclaw_tui.text.word_lists import WordLists
from reclaw_tui.text.words import stem, stems

T = TypeVar("T")


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


_LISTS = WordLists("capture")
_FRAMING = _stems(_LISTS.text("framing"))
_SAME = {
    **dict.fromkeys(_stems("preferred preference like love rather"), "prefer"),
    **dict.fromkeys(_stems("no never cannot without"), "not"),
    stem("certificates"): "cert",
    stem("postgresql"): stem("postgres"),
    stem("production"): "prod",
    stem("database"): "db",
}
_TURNING = _stems(_LISTS.text("turning"))
_ORDERED = re.compile(r"\b(?:over|instead|than|from|before|after|not|replac\w+)\b|->|→")
_GOING = re.compile(r"\b(?:go|going|went) with\b|\bgoing to\b")
_TAG = re.compile(r"^\[[\w-]+\] | \[score=[^\]]*\]")
_SPEAKER = re.compile(r" \(([^()]{1,40})\)$")
_FEW = 3
_MOST_CLUES = 200


@dataclass(frozen=True, slots=True)
class Gist:
    terms: tuple[str, ...]
    # The start of the name of whoever it is about, which tends to be the same on every channel.
    person: str = ""
    ordered: bool = False

    def covers(self, other: "Gist") -> bool:
        """Whether this says all that the other does."""
        ours, theirs = set(self.terms), set(other.terms)
        if not theirs <= ours or (self.person and other.person and self.person != other.person):
            return False
        extra = ours - theirs
        # A few terms are found by chance in other sentences, though a preference may gain its owner's name.
        spare = len(theirs) + 2 if len(theirs) >= _FEW else int(self.terms[1:2] == ("prefer",))
        if len(extra) > spare or extra & _TURNING:
            return False
        remaining = iter(self.terms)
        return not (self.ordered or other.ordered) or all(term in remaining for term in other.terms)


def gist_of(text: str) -> Gist:
    text = _TAG.sub("", without_stamps(text).strip())
    speaker = _SPEAKER.search(text) if re.search(r"\b(?:i|my|me)\b", text, re.IGNORECASE) else None
    said = plain(text[: speaker.start()] if speaker else text)
    terms = (_SAME.get(term, term) for term in stems(_GOING.sub("", said)) if term not in _FRAMING)
    return Gist(tuple(terms), speaker[1][:3].casefold() if speaker else "", bool(_ORDERED.search(said)))


class GistIndex(Generic[T]):
    """Values filed by gist, so that a long stream of texts can be checked against them."""

    def __init__(self) -> None:
        self._by_term: dict[str, list[tuple[Gist, T]]] = {}
        # What a text must contain for a term to be one of its own.
        self._clues: set[str] = set()

    def add(self, gist: Gist, value: T) -> None:
        if gist.terms:
            # Names and numbers are the rarest terms, and then the long ones.
            rarest = max(gist.terms, key=lambda term: (not term.isalpha(), term != "prefer", len(term)))
            self._by_term.setdefault(rarest, []).append((gist, value))
            spellings = (rarest, *(word for word, same in _SAME.items() if same == rarest))
            self._clues.update(word[: max(len(word) - 1, 1)] if word.isascii() else "" for word in spellings)

    def may_match(self, text: str) -> bool:
        """A quick test, to spare working out the gist of most texts."""
        folded = text.casefold()
        return len(self._clues) > _MOST_CLUES or any(clue in folded for clue in self._clues)

    def covered_by(self, gist: Gist) -> Iterator[T]:
        for term in dict.fromkeys(gist.terms):
            yield from (value for other, value in self._by_term.get(term, ()) if gist.covers(other))
