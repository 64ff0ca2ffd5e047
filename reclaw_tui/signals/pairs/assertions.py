"""A statement as a row of words, with what it denies and the amounts that it gives."""

from functools import lru_cache
from typing import NamedTuple

from reclaw_tui.signals import lexicon
from reclaw_tui.signals.pairs.tokens import Sort, Token, tokens
from reclaw_tui.text.dates import without_stamps
from reclaw_tui.text.patterns import lazy
from reclaw_tui.text.words import stem

_MARKUP = str.maketrans("", "", "*`")
# Every captured failure has these, so they make no two alike.
_LABEL = lazy(r"\b(?:Category: \w+|(?:Failure symptom|Symptom|Root cause|Fix|Summary|Details|Commands):)")
_GRAMMAR = (Sort.FUNCTION, Sort.NEGATION, Sort.PAUSE)
_NAMING = (Sort.NAME, Sort.TICKET, Sort.ENVIRONMENT)
_INDEFINITE = ("a", "an", "some", "someone", "there")


class Assertion(NamedTuple):
    # Without articles, filler and full stops. "Closed" stands as "not open".
    row: tuple[Token, ...]
    terms: frozenset[str]
    negations: int
    # What it rules out in favour of something else: "tabs, not spaces".
    ruled_out: frozenset[str]
    # Each with what it counts.
    amounts: frozenset[tuple[str, str]]
    # It asks, or is about no one thing in particular.
    is_vague: bool
    # Its hosts, tickets and environments, each with its sort.
    names: tuple[tuple[str, Sort], ...]


def is_content(token: Token) -> bool:
    return token.sort not in _GRAMMAR


@lru_cache(maxsize=4096)
def assertion_of(text: str) -> Assertion:
    said = without_stamps(text).translate(_MARKUP)
    found = tokens(_LABEL.regex.sub("", said) if ":" in said else said)
    row: list[Token] = []
    for token in found:
        affirmed = token.stem.removeprefix("un")
        if token.stem in lexicon.DENIALS or (affirmed != token.stem and affirmed in lexicon.NEGATED_BY_UN):
            row += (
                Token("not", "not", "not", Sort.NEGATION),
                token._replace(stem=lexicon.DENIALS.get(token.stem, affirmed)),
            )
        elif token.word not in lexicon.FILLER and token.word != ".":
            row.append(token)
    ruled_out = (
        row[n + 2].stem
        for n in range(len(row) - 2)
        if row[n].sort is Sort.PAUSE and row[n + 1].sort is Sort.NEGATION
    )
    return Assertion(
        tuple(row),
        frozenset(term for token in row if is_content(token) for term in terms_of(token)),
        sum(token.sort is Sort.NEGATION for token in row),
        frozenset(ruled_out),
        frozenset(filter(None, (_amount(row, n) for n in range(len(row))))),
        found[0].word in _INDEFINITE or text.rstrip().endswith("?"),
        tuple((token.stem, token.sort) for token in row if token.sort in _NAMING),
    )


def terms_of(token: Token) -> list[str]:
    """A compound is its parts, unless it is a name."""
    if token.sort is not Sort.WORD or "-" not in token.word:
        return [token.stem]
    return [stem(lexicon.SAME.get(part, part)) for part in token.word.split("-") if len(part) > 2] or [
        token.stem
    ]


def _amount(row: list[Token], place: int) -> tuple[str, str] | None:
    token, following = row[place], row[place + 1 : place + 2]
    if token.sort is Sort.DATE and token.word.endswith("day") and token.word not in ("today", "yesterday"):
        return "weekday", token.word
    if token.sort is not Sort.NUMBER:
        return None
    if ":" in token.word:
        return "clock", token.word
    if token.word[0] in "$€£":
        return token.word[0], token.word[1:]
    counts = following and (is_content(following[0]) or following[0].word in lexicon.UNITS)
    return following[0].stem if counts else "", token.word
