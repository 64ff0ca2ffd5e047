"""Sentences that limit, correct or take back the statement before them."""

import re

from reclaw_tui.capture.sync.classify import plain
from reclaw_tui.capture.sync.dedupe import gist_of

_FILLER = r"(?:(?:oh|ah|oops|hm+|um+|er+|ok(?:ay)?|well|and|or|sorry|actually|wait|no|nope|nah|lol|haha)\W+)*"
_TAKES_BACK = (
    r"(?:(?:scratch|scrap|strike|forget|ignore|cancel|disregard|undo) (?:that|this|it|what i (?:just )?said"
    r"|(?:my|the) (?:last|previous) \w+)(?=\s*(?:$|[^\w\s]))|never ?mind|nvm|on second thoughts?|correction"
    r"|i (?:take (?:that|it) back|(?:have )?changed my mind|was wrong|misspoke)|change of plans?|my mistake"
    r"|(?:actually|wait)\W+(?:no|do not)(?=\s*(?:$|[^\w\s]))|no\W+wait|hold off|not any ?more|maybe not"
    r"|(?:just|only) (?:kidding|joking)|kidding|jk|(?:that|it) was a joke)\b"
)
_CORRECTS = (
    rf"{_FILLER}(?:{_TAKES_BACK}|(?:sorry|oops)\W+(?=\d)"
    r"|(?:i meant?|make (?:that|it)|rather|that should (?:be|read))\b)"
)
_JOKE = rf"{_FILLER}(?:i (?:am|was) )?(?:(?:just|only) )?(?:kidding|joking|jk)(?:\W+(?:lol|haha\w*))?\W*"
_LIMITS = (
    rf"{_FILLER}(?:(?:but|though|however)\W+)?(?:only (?:if|when|after|once|for|on|in|until|during|while|with"
    r"|from|the)|not (?:until|before|for|on|in|if|during|while|yet|without|the)|except|unless|provided"
    r"|providing|assuming|(?:as|so) long as|subject to|pending|on (?:the |one )?condition|apart from"
    r"|other than|excluding|at least (?:until|for)|just (?:for|until|not)|do not do (?:it|that|this))\b"
)
# These may as well begin something new.
_TURNS = (
    rf"{_FILLER}(?:but|though|although|however|that said|actually|wait|instead|no(?=,)|nope)\b"
    r"|.*\b(?:instead|after all|though)\W*$"
)
_CONDITION = r"(?:if|once|after|until|when|before|starting|depends|depending)\b"
_ASIDE = r"\b(?:thanks|thank you|no worries|let me know|if you (?:have|need) any|anyway|that is (?:all|it))\b"


def corrects(sentence: str) -> bool:
    return re.match(_CORRECTS, plain(sentence)) is not None


def limits(sentence: str) -> bool:
    return re.match(_LIMITS, plain(sentence)) is not None


def is_joke(sentence: str) -> bool:
    return re.fullmatch(_JOKE, plain(sentence)) is not None


def awaits_replacement(sentence: str) -> bool:
    """After a bare "Scratch that.", the next sentence says what holds instead."""
    rest, retractions = re.subn(rf"\b{_TAKES_BACK}", "", plain(sentence))
    bare = re.fullmatch(rf"\W*{_FILLER}", rest) is not None
    return bare and bool(retractions or re.search(r"\b(?:wait|no|actually)\b", rest))


def amends(statement: str, sentence: str, *, stands_alone: bool, same_message: bool) -> bool:
    """`stands_alone` if the sentence is worth keeping by itself, and so may be about something else."""
    text = plain(sentence).lstrip("(.…—–- ")
    if re.match(_CORRECTS, text):
        return True
    if "?" in text:
        return False
    if re.match(_LIMITS, text):
        return True
    if not (re.match(_TURNS, text) or (same_message and re.match(_CONDITION, text))):
        return False
    if not stands_alone:
        return not re.search(_ASIDE, text)
    related = not set(gist_of(statement).terms).isdisjoint(gist_of(sentence).terms)
    return related or bool(
        re.search(r"\b(?:instead|first|after all|until|unless|it|them)\b|^(?:actually|wait)\W+no\b", text)
    )
