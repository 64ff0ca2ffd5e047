"""Text as index terms, and terms as FTS5 queries.

Text is cut into terms here and not by SQLite, so that a query is never FTS syntax and every script is
treated alike. A table that holds them, joined by spaces, is declared with `TOKENIZER`.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from reclaw_tui.text.word_lists import WordLists

_JOINERS = "./:@_-"
TOKENIZER = f"tokenize = \"ascii tokenchars '{_JOINERS}'\""

_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
)
# Python does not count the vowel signs of Indic scripts as letters.
_LETTER = f"(?:[^\\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:[./:@_-]+[a-z0-9]+)*")
_PARTS = re.compile(f"[{_JOINERS}]+")
_CONTRACTION = re.compile(r"(?<=\w)['’](?:s|t|d|m|re|ve|ll)\b")
_LONGEST = 200
WORD_LISTS = WordLists("search")
STOP_WORDS = WORD_LISTS["stop"]


@cache
def _any_word() -> re.Pattern[str]:
    return re.compile(f"[{_UNSPACED}]+|{_LETTER}+(?:[{_JOINERS}]+{_LETTER}+)*")


def words(text: str) -> list[str]:
    """In lower case. Host names, paths and flags stay whole, as do runs of a script without spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    text = _CONTRACTION.sub("", text.casefold())
    return [word[:_LONGEST] for word in (_ASCII_WORD if text.isascii() else _any_word()).findall(text)]


@cache
def _stemmer(language: str) -> Any:
    import Stemmer

    return Stemmer.Stemmer(language, 0)


def sought(query: str) -> set[str]:
    """The terms that a query asks for: those of its words, each taken whole."""
    return {term for word in words(query) for term in whole(word)}


def is_unspaced(word: str) -> bool:
    return word[0] > "\u0dff" and re.match(f"[{_UNSPACED}]", word) is not None


def whole(word: str) -> list[str]:
    """The terms that stand for a word as a whole: its stem, or each two characters of an unspaced run."""
    if word in STOP_WORDS:
        return []
    if is_unspaced(word):
        return [word[index : index + 2] for index in range(max(len(word) - 1, 1))]
    if "а" <= word[0] <= "ё":
        return [_stemmer("russian").stemWord(word.replace("ё", "е"))]
    if not word.isascii() and word[0] < "\u0530":
        word = "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    return [_stemmer("english").stemWord(word) if word.isalpha() else word]


def parts(word: str) -> list[str]:
    """The terms of the pieces of a compound: a path's segments, and the words within those."""
    if is_unspaced(word):
        return list(word)
    pieces = dict.fromkeys((*word.split("/"), *_PARTS.split(word)))
    return [term for piece in pieces if piece and piece != word for term in whole(piece)]


@lru_cache(maxsize=50_000)
def _indexed(word: str) -> tuple[str, ...]:
    return (*whole(word), *parts(word))


def terms(text: str) -> list[str]:
    """Everything under which a text can be found, in order."""
    return [term for word in words(text) for term in _indexed(word)]


def _quoted(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'


def match_any(terms: Iterable[str]) -> str:
    """For MATCH. With no terms, it matches nothing."""
    return " OR ".join(map(_quoted, dict.fromkeys(terms))) or '""'


def listed(*names: str) -> frozenset[str]:
    """The terms of these word lists."""
    return frozenset(terms(" ".join(map(WORD_LISTS.text, names))))
