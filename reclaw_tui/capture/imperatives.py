"""Steps that are written as prose: "Drain the node, patch it, uncordon it"."""

import re

from reclaw_tui.signals import lexicon
from reclaw_tui.text.word_lists import WordLists

_LONGEST = 1000
_LISTS = WordLists("procedures")
_VERBS = {*_LISTS.firsts("families"), *_LISTS.firsts("opposites"), *_LISTS["vague"]}
_BETWEEN = re.compile(
    r"(?:[,;.]\s+|\n|\s(?=(?:and )?then\s))(?:(?:and|then|finally)\s+)*|\sand\s(?=\w+ (?:it|them)\b)"
)
# Only a verb stands before these, so an unknown one is told by its object.
_OBJECT = re.compile(r"(?:the|an?|it|them|its|their|each|all|every|any|your)\b|`")
_INFLECTED = re.compile(r"\w{2,}(?:[^e]ed|ing|[^su]s)")
_FINITE = re.compile(r"\b(?:is|are|was|were|has|have|had)\b")


def is_run_of_imperatives(text: str) -> bool:
    """Three orders and nothing else, or two with a "then"."""
    if len(text) > _LONGEST:
        return False
    lowered = text.lower().strip().removeprefix("first ")
    steps = [step for step in _BETWEEN.split(lowered) if step]
    return len(steps) >= (2 if " then " in lowered else 3) and all(map(is_order, steps))


def is_order(step: str) -> bool:
    verb, _, rest = step.partition(" ")
    if verb in lexicon.FUNCTION_WORDS | lexicon.PREPOSITIONS | lexicon.NEGATIONS or not verb.isalpha():
        return False
    if _OBJECT.match(rest):
        return verb in _VERBS or not (_INFLECTED.fullmatch(verb) or verb in lexicon.PAST)
    return verb in _VERBS and not _FINITE.search(rest) and not rest.partition(" ")[0].endswith("ed")
