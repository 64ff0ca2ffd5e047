"""Text as tokens that keep whatever can change its meaning: signs, symbols, flags, units and paths."""

import hashlib
import re
import unicodedata
from enum import Enum
from functools import cache, lru_cache
from typing import NamedTuple

from reclaw_tui.model import limits
from reclaw_tui.signals import lexicon
from reclaw_tui.text.words import UNSPACED, stem


class Sort(Enum):
    WORD = "word"
    FUNCTION = "function"
    NEGATION = "negation"
    ALTERNATIVE = "alternative"
    NUMBER = "number"
    DATE = "date"
    # A path, an address, a flag or a symbol.
    LITERAL = "literal"
    # Letters with digits, as in a host's name.
    NAME = "name"
    TICKET = "ticket"
    ENVIRONMENT = "environment"
    PAUSE = "pause"


class Token(NamedTuple):
    # As written, but for letter case where that means nothing. Empty for punctuation.
    text: str
    # The same for words that can stand for one another.
    word: str
    stem: str
    sort: Sort
    capital: bool = False


PAUSE = Token("", ",", ",", Sort.PAUSE)
STOP = Token("", ".", ".", Sort.PAUSE)
# Asking is not stating, so this mark alone is kept.
_QUESTION = Token("?", "?", "?", Sort.PAUSE)
_OPENING = "\"'`([{“‘«„¿¡"
_CLOSING = "\"'`)]}”’».,;:!?"
_DASHES = frozenset(("-", "–", "—", "•"))
_AMOUNT = re.compile(r"([$€£]?[-+]?\d[\d.,:]*)([A-Za-z%]*)")
_TICKET = re.compile(r"[#!]\d+|(?!(?:UTF|SHA|AES|RSA|ISO|TLS|GPT|GPL)-)[A-Z]{2,}-\d[\d-]*")
_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d\S*)?|\d\d?/\d\d?/\d{2,4}|\d\d?\.\d\d?\.\d{4}|\d\d?(?:st|nd|rd|th)")
_NUMBER = re.compile(r"[$€£~v]?[-+]?\.?\d[\d.,:x-]*")
_CASED = re.compile(r"^[-+]+[A-Za-z]|[/\\=$%]|^(?=.*\d).*[a-z][A-Z]|^\d*(?:m[A-Z]|[KMGT]Bps)$")
_BITS = re.compile(r"([KMGT])b")
_PERIODS = {"hour": "hourly", "day": "daily", "night": "nightly", "week": "weekly", "month": "monthly"}
_EVERY = re.compile(rf"\b[Ee](?:very|ach) ({'|'.join(_PERIODS)})(?![\w'-])")
_SEPARATOR = re.compile(r"(?<=[^\W\d_]{2})([,;])(?=[^\W\d_])")


def tokens(text: str) -> list[Token]:
    if rest := text[limits.LONGEST_COMPARED :]:
        # One token stands for all the rest, so texts that differ only there are still not the same.
        digest = hashlib.blake2b(rest.encode(errors="replace"), digest_size=12).hexdigest()
        text = f"{text[: limits.LONGEST_COMPARED]}\n/{digest}"
    if not text.isascii():
        text = _spaced(text)
    if "very " in text or "ach " in text:
        text = _EVERY.sub(lambda period: _PERIODS[period[1]], text)
    found: list[Token] = []
    for line in text.split("\n"):
        for chunk in line.split():
            found += _read(chunk)
        found.append(STOP)
    return found


def exact(found: list[Token]) -> list[str]:
    """What is written, without punctuation, articles and filler, except where they change the meaning."""
    texts = [token.text for token in found if token.text not in _DROPPED]
    if _DOUBTFUL.isdisjoint(texts):
        return texts
    return [
        token.text
        for index, token in enumerate(found)
        if token.text not in _DROPPED and (token.text not in _DOUBTFUL or _matters(found, index))
    ]


_DOUBTFUL = frozenset(("a", "really", "simply"))
_DROPPED = lexicon.FILLER - _DOUBTFUL | {""}
_AMOUNTS = frozenset(("few", "little", "number", "third", "quarter"))


def _matters(found: list[Token], index: int) -> bool:
    """As in "a few hosts", "plan A" and "do not simply restart"."""
    if found[index].text == "a":
        return found[index + 1].text in _AMOUNTS or is_letter(found, index)
    return found[index - 1].sort is Sort.NEGATION


def is_letter(found: list[Token], index: int) -> bool:
    """Whether an "a" names something, as in "plan A"."""
    before, after = found[index - 1], found[index + 1]
    return (
        (found[index].capital and before is not STOP and not after.capital)
        or before.stem in lexicon.LABELS - {"run", "build", "order", "plan", "store", "host", "issue"}
        or after.sort is Sort.PAUSE
        or after.word in lexicon.PREPOSITIONS
        or after.word in ("is", "and", "or", "has")
    )


@cache
def _unspaced() -> re.Pattern[str]:
    known = lexicon.NEGATIONS | lexicon.AFFIRMATIONS | lexicon.ENVIRONMENTS
    compounds = sorted(word for word in known if len(word) > 1 and "\u3040" <= word[0] <= "\u9fff")
    numerals = "".join(sorted(lexicon.NUMERALS))
    return re.compile(rf"{'|'.join(compounds)}|[{numerals}]+|[{UNSPACED}]|(?<=[0-9a-z])[가-힣]+")


def _spaced(text: str) -> str:
    # Only wide forms are folded: NFKC would make 10² into 102.
    text = unicodedata.normalize("NFC", text).translate(_folds())
    text = re.sub(rf"(?<=[{UNSPACED}])(?:([.!?]+)(?!\w)|[,;:])", _spaced_mark, text)
    return _unspaced().sub(r" \g<0> ", text)


def _spaced_mark(mark: re.Match[str]) -> str:
    return ", " if not mark[1] else " ?\n" if "?" in mark[1] else "\n"


@cache
def _folds() -> dict[int, str]:
    wide = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    pauses = {ord(mark): ", " for mark in "，、；：「」"} | {ord(mark): "\n" for mark in "。！"}
    pauses |= dict.fromkeys(map(ord, "？؟"), " ?\n")
    return wide | pauses | {ord("’"): "'", ord("−"): "-", ord("…"): "... ", 0xFE0F: "", 0xFEFF: ""}


@lru_cache(maxsize=32768)
def _read(chunk: str) -> tuple[Token, ...]:
    """The tokens of what stands between two spaces."""
    if chunk in _DASHES:
        return (PAUSE,)
    if len(parts := _SEPARATOR.split(chunk)) > 1 and not _CASED.search(chunk):
        return tuple(token for part in parts for token in _read(part))
    opened = chunk.lstrip(_OPENING)
    core = opened.rstrip(_CLOSING)
    if core.strip("*") and "**" in (core[:2], core[-2:]) and "/" not in core:
        core = core.strip("*").rstrip(_CLOSING)
    tail = opened[len(core) :]
    if not core and opened.rstrip("`'\",") in (".", "..", "!", "?"):
        # Alone, these are arguments: "rm -rf ."
        core, tail = opened.rstrip("`'\","), ""
    elif core.endswith("/") and tail.startswith(".."):
        core += ".."
    elif core.endswith("$") or (tail == "," and core.casefold() in ("no", "not", "never", "don't")):
        # "$?" is not "$!", and "no, restart" is not "no restart".
        core += tail[:1]
    elif chunk.lstrip("`(").startswith("'$"):
        core = f"'{core}'"
    pause = (STOP,) if {*tail} & {*".!?"} else (PAUSE,) if {*tail} & {*",;:"} else ()
    asks = (_QUESTION,) if "?" in tail and not core.endswith("$?") else ()
    return (*map(_token, _pieces(core)), *asks, *pause)


def _pieces(core: str) -> tuple[str, ...]:
    lower = core.casefold()
    if lower in lexicon.CONTRACTED or lower[1:].endswith("n't"):
        return lexicon.CONTRACTED.get(lower, lower[:-3]), "not"
    if (amount := _AMOUNT.fullmatch(core)) and amount[2]:
        unit = amount[2].lower()
        if lexicon.SAME.get(unit, unit) in lexicon.UNITS:
            return amount[1], amount[2]
    return (core,) if core else ()


def _token(written: str) -> Token:
    if bits := _BITS.fullmatch(written):
        text = f"{bits[1].lower()}bit"
    else:
        text = written if written == "M" or _CASED.search(written) else written.casefold()
    word = lexicon.SAME.get(text, text)
    sort = _sort(written, word)
    if sort is Sort.NUMBER:
        word = re.sub(r"(?<=\d),(?=\d{3}\b)|^v|^0(?=\d:\d\d)", "", word)
    root = stem(word) if sort is Sort.WORD else word
    return Token(text, word, root, sort, written[0].isupper())


def _sort(written: str, word: str) -> Sort:
    if word in lexicon.NEGATIONS:
        return Sort.NEGATION
    if word in lexicon.ALTERNATIVES:
        return Sort.ALTERNATIVE
    if word in lexicon.ENVIRONMENTS:
        return Sort.ENVIRONMENT
    if word in lexicon.DATES or written == "May" or _DATE.fullmatch(word):
        return Sort.DATE
    if any(word in words for words in _FUNCTION_WORDS):
        return Sort.FUNCTION
    if _TICKET.fullmatch(written):
        return Sort.TICKET
    if _NUMBER.fullmatch(word) or word[0] in lexicon.NUMERALS:
        return Sort.NUMBER
    if not word[0].isalnum() or any(mark in word for mark in "/\\=@"):
        return Sort.LITERAL
    return Sort.NAME if "." in word or any(map(str.isdigit, word)) else Sort.WORD


_FUNCTION_WORDS = (
    lexicon.FILLER,
    lexicon.WEAK,
    lexicon.COPULAS,
    lexicon.PREPOSITIONS,
    lexicon.FUNCTION_WORDS,
    lexicon.AFFIRMATIONS,
)
