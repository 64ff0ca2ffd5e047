"""Words of any script, and their stems."""

import re
import unicodedata
from functools import lru_cache

from reclaw_tui.text.word_lists import WordLists

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
# Host names, paths, versions and times stay whole; scripts without spaces go by the character.
_WORD = re.compile(
    rf"[{UNSPACED}]|~?/?[^\W{UNSPACED}]+(?:[./:@'’-]+[^\W{UNSPACED}]+)*",
)
STOP_WORDS = WordLists("text")["stop"]
_SUFFIXES = (("ies", "y"), ("ied", "y"), ("ing", ""), ("ed", ""), ("es", ""), ("s", ""), ("e", ""))


def words(text: str) -> list[str]:
    """The words of a text, in their own letter case."""
    return _WORD.findall(text if text.isascii() else unicodedata.normalize("NFKC", text))


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """Fold case and English inflections. Names with digits or punctuation stay whole.

    A full stemmer would make "production" the same as "product".
    """
    word = word.casefold().replace("’", "'").removesuffix("'s")
    if not word.isalpha() or word.endswith(("ss", "eed")):
        return word
    for suffix, replacement in _SUFFIXES:
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            root = word[: -len(suffix)] + replacement
            doubled = suffix in ("ing", "ed") and root[-1] == root[-2] and root[-1] not in "lsd"
            return root[:-1] if doubled else root
    return word


def stems(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    return [stem(word) for word in words(text) if word.casefold() not in STOP_WORDS]


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    """Jaccard similarity; 0 when either side is empty."""
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if shared else 0.0
