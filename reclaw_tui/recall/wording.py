"""A query or a title as a row of words, each with a guess at whether it can name a subject."""

import re
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from reclaw_tui.recall.index import fts
from reclaw_tui.text.word_lists import text_of

_LONGEST = 4000
_CLAUSE = re.compile(r"[.!?;:,]+(?:\s+|\Z)|\s[-–—›]\s|[\n()。！？，、；：]")
_ALSO_ENGLISH = "a am an as do for i in is me no of on so to was we"
_BEFORE_A_NOUN = frozenset(("does", "for", "of"))
# Japanese writes its grammar in hiragana.
_HIRAGANA = re.compile("[\u3041-\u309f]+")


class Sort(IntEnum):
    # A verb, an adjective, a time or a number.
    COMMON = 0
    # In a language of which we know only the function words, or nothing.
    UNKNOWN = 1
    NOUN = 2
    NAME = 3


class Word(NamedTuple):
    text: str
    term: str
    sort: Sort
    clause: int
    # The function words between it and the word before.
    link: tuple[str, ...]


class Wording(NamedTuple):
    # Without the function words.
    words: list[Word]
    # The terms of the function words, if they are not English.
    foreign: frozenset[str]
    is_english: bool


@cache
def _common() -> frozenset[str]:
    return fts.listed("common", "vague", "asking")


@cache
def _english() -> frozenset[str]:
    return fts.STOP_WORDS | fts.WORD_LISTS["grammar"]


@cache
def _languages() -> list[frozenset[str]]:
    lines = text_of("function_words.txt").splitlines()[1:]
    return [frozenset(line.partition(":")[2].casefold().split()) for line in lines]


@cache
def _never_english() -> frozenset[str]:
    return frozenset[str]().union(*_languages()).difference(_ALSO_ENGLISH.split())


def _foreign_function_words(words: set[str]) -> frozenset[str] | None:
    """Those of the language that has the most of these words. None if that is English."""
    if all(map(str.isascii, words)) and words.isdisjoint(_never_english()):
        return None
    shared, by_language = frozenset(_ALSO_ENGLISH.split()), [language & words for language in _languages()]
    only_english = set(filter(str.isascii, words & _english())).difference(*by_language)
    own = max(by_language, key=lambda found: (len(found - shared), len(found)))
    # One such word is no evidence: "NAS" and "CI" are function words somewhere.
    if len(own) > 1 and len(own - shared) > len(only_english):
        return own
    return None if only_english or all(map(str.isascii, words)) else own


def _pieces(clause: str) -> list[str]:
    return [
        piece
        for word in fts.words(clause)
        for piece in (fts.whole(word) if fts.is_unspaced(word) else [word])
    ]


# The console ranks the same titles again at every key.
@lru_cache(maxsize=512)
def read(text: str) -> Wording:
    clauses = _CLAUSE.split(text[:_LONGEST])
    pieces = list(map(_pieces, clauses))
    distinct = {piece for row in pieces for piece in row}
    foreign = _foreign_function_words(distinct)
    if foreign is not None:
        foreign |= set(filter(_HIRAGANA.fullmatch, distinct))
    skipped = _english() if foreign is None else foreign | fts.STOP_WORDS
    other_script = any(piece[0] > "\u036f" for piece in distinct)
    words = []
    for number, (clause, row) in enumerate(zip(clauses, pieces, strict=True)):
        # A capital says nothing at the start of a sentence, or where every word has one.
        chunks = [] if clause.istitle() or clause.isupper() else clause.split()[1:]
        capitals = {word for chunk in chunks if chunk != chunk.lower() for word in fts.words(chunk)}
        link: list[str] = []
        for piece in row:
            if piece in skipped:
                link.append(piece)
                continue
            term = fts.whole(piece)[0]
            stands_out = piece in capitals or (other_script and piece.isascii())
            is_noun = piece.endswith("ed") and (link[-1] in _BEFORE_A_NOUN if link else piece == row[0])
            sort = _sort(piece, term, stands_out, foreign is None, is_noun)
            words.append(Word(piece, term, sort, number, tuple(link)))
            link = []
    return Wording(
        words, frozenset(term for word in foreign or () for term in fts.whole(word)), foreign is None
    )


def _sort(word: str, term: str, stands_out: bool, is_english: bool, is_noun: bool) -> Sort:
    if word[0].isdigit() or term in _common():
        return Sort.COMMON
    if stands_out or (word.isascii() and not word.replace("-", "").isalpha()):
        return Sort.NAME
    if not is_english:
        return Sort.UNKNOWN
    # Only its place tells "memcached" from a verb.
    is_verb_or_adverb = len(word) > 5 and word.endswith(("ed", "ly")) and not is_noun
    is_compound = "-" in word and _common().issuperset(set(fts.parts(word)) - _english())
    return Sort.COMMON if is_verb_or_adverb or is_compound else Sort.NOUN
