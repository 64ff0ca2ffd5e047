"""The markers around a block of recalled memory, and text that could pass for one."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

from reclaw_tui.text.diff import Span

START = "[reclaw Reference Only]"
END = "[/reclaw Reference Only]"
_WORDS = ("reclaw", "reference", "only")
_LETTERS = "".join(_WORDS)
_REMOVED = "(marker removed)"
_BEGUN = re.compile(r"\[(?=\W{0,20}reclaw)", re.IGNORECASE)

# In an outline, any letter outside ASCII is one sign, so that no table of look-alikes is needed.
_FOREIGN, _BRACKET, _MARK = "?", "[", "-"
_ASCII_ALIKE = {"l": "[l1i|?]", "o": "[o0?]", "e": "[e3?]", "a": "[a4?]", "w": "(?:vv|[w?])"}
# Letters by their category, which are drawn as nothing.
_FILLERS = "\u115f\u1160\u3164\uffa0\u2800"
# With this many of the right letters in their places, it is no accident.
_TELLING = 8


@lru_cache(maxsize=8192)
def _sign_of(character: str) -> str:
    """What stands for a character in an outline. Space, accents and whatever is invisible leave nothing."""
    kind = unicodedata.category(character)
    if kind[0] in "MZ" or kind in ("Cc", "Cf", "Cn") or character in _FILLERS:
        return ""
    if character.isascii():
        is_letter = character.isalnum() or character == "|"
        return character.lower() if is_letter else _BRACKET if character in "[({<" else _MARK
    plain = unicodedata.normalize("NFKD", character)[0]
    if plain.isascii() and plain.isalnum():
        return plain.lower()
    # Any other mark may pass for a bracket.
    return _FOREIGN if kind[0] in "LN" or "LETTER" in unicodedata.name(character, "") else _BRACKET


@cache
def _outlined_marker() -> re.Pattern[str]:
    letters = r"[\[-]{0,3}+".join(f"({_ASCII_ALIKE.get(letter, f'[{letter}?]')})" for letter in _LETTERS)
    # It only looks ahead, so that a near miss cannot hide a marker that starts within it.
    return re.compile(rf"\[(?=[\[-]{{0,4}}+[?|]??{letters})")


def imitations(text: str) -> Iterator[Span]:
    """Whatever reads as a marker, in any letters and with anything invisible among them."""
    if text.isascii() and not re.search(r"(?i)r[\W_]*+[e3][\W_]*+c[\W_]*?[l1i|]", text):
        return
    signs = list(map(_sign_of, text))
    places: list[int] = []
    done = 0
    for match in _outlined_marker().finditer("".join(signs)):
        places = places or [place for place, sign in enumerate(signs) if sign]
        start, first = places[match.start()], places[match.start(1)]
        end = places[match.end(len(_LETTERS)) - 1] + 1
        if start < done:
            continue
        # A dash or an emoji before the real bracket is no part of it.
        start = max(start, text.rfind("[", start, first))
        right = sum(found != _FOREIGN for found in match.groups())
        if right >= _TELLING or _has_the_shape(text[first:end], text[end : end + 2]):
            yield start, (done := end + text.startswith("]", end))


def _has_the_shape(words: str, after: str) -> bool:
    """With hardly a letter in common, it must have words of the same lengths, and a closing bracket."""
    lengths = [sum(bool(_sign_of(character)) for character in word) for word in words.split()]
    closed = any(unicodedata.category(character) == "Pe" for character in after)
    return closed and lengths == list(map(len, _WORDS))


def disguised_marker(text: str) -> Span | None:
    """An echo of a block holds the real markers by accident. Nothing holds a disguised one by accident."""
    return next((span for span in imitations(text) if not _is_plain(text[span[0] : span[1]])), None)


def _is_plain(marker: str) -> bool:
    return re.findall(r"[^ -/:-@\[-`{-~\s]+", marker.lower()) == list(_WORDS)


def without_markers(text: str) -> str:
    """The text, with nothing left in it that could pass for the start or the end of a block."""
    parts: list[str] = []
    position = 0
    for start, end in imitations(text):
        parts += (text[position:start], _REMOVED)
        position = end
    return _BEGUN.sub("(", "".join((*parts, text[position:])))
