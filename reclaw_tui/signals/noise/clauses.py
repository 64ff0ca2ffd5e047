"""A short text as its clauses, with contractions spelt out."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reclaw_tui.text.patterns import lazy
from reclaw_tui.text.word_lists import WordLists
from reclaw_tui.text.words import stem

OPENERS = WordLists("talk")["openers"]
_CONTRACTIONS = {"n't": " not", "'m": " am", "'re": " are", "'ve": " have", "'ll": " will", "'d": " would"}
_CONTRACTION = lazy("|".join(_CONTRACTIONS))
_IRREGULAR = lazy(
    r"(?i)\b(?:(?P<is>it|that|there|here|what|how|everything)'s|(?P<us>let)'s|can'?t|cannot|won't)\b"
)
_CLAUSE = lazy(r"((?:[^,.!?;:—–…()\n]|[,.:](?=\w))+)([,.!?;:—–…()\n]*)")
_WORD = lazy(r"[`~/$#@]*\w(?:\S*[\w%])?")


class Clause(NamedTuple):
    # As written, and without openers.
    written: Sequence[str]
    words: Sequence[str]
    stems: Sequence[str]
    # The marks that end it.
    end: str
    # The last of the words that stood before it, such as "so" or "still".
    opener: str
    text: str


def clauses(text: str) -> Iterator[Clause]:
    if "'" in text or "annot" in text:
        text = _IRREGULAR.regex.sub(_spelt_out, text)
        text = _CONTRACTION.regex.sub(lambda found: _CONTRACTIONS[found[0]], text)
    for found in _CLAUSE.regex.finditer(text):
        written = _WORD.regex.findall(found[1])
        opener = ""
        while written[1:] and written[0].lower() in OPENERS:
            opener = written.pop(0).lower()
        if words := [word.lower() for word in written]:
            yield Clause(written, words, list(map(stem, words)), found[2], opener, found[1])


def _spelt_out(found: re.Match[str]) -> str:
    if found["is"] or found["us"]:
        return f"{found['is']} is" if found["is"] else "let us"
    return "will not" if found[0][0] in "wW" else "can not"
