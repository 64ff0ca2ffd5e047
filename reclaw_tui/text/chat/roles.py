"""The words `user` and `assistant`, where they mark a turn and are not part of a sentence."""

from collections.abc import Iterator

from reclaw_tui.text.diff import Span
from reclaw_tui.text.patterns import lazy
from reclaw_tui.text.word_lists import WordLists

_OPENING = (
    r"(?:[A-Z\[<#`*⟦]|[^\x00-\x7f]|(?:hi|hey|hello|thanks|thank|ok|okay|yes|please|pls|fix|what|why|how|i"
    r"|we|the|my"
    r"|our|let's|good|(?:can|could|are|do) you)\b)"
)


# On a line of its own; before a turn's first word; or as a label, though not as in `user: postgres`.
_CERTAIN = lazy(
    r"^(?:user|assistant)\r?$"
    r"|(?:^|(?<=[.!?…`] )|(?<=^Goal: )|(?<=^Outcome: )|(?<=^Decisions: )|(?<=^Blockers: ))(?:user"
    rf"|assistant)(?= {_OPENING}|\r?$)"
    r"|^(?:- )?(?:[Aa]ssistant:(?=\s)|user:(?= \S{1,40} \S{1,40} \S))"
)
_AFTER_A_NOUN = r" (?:who|that|which|is|was|has|can|will|should|must|for|to|and|of|with|in|on|[a-z]+s)\b"
# Once a text is known to be a transcript, less evidence will do.
_LIKELY = lazy(
    rf"^(?:- )?[Uu]ser:(?=\s)|(?<!\S)(?:assistant:?(?=\s)(?!{_AFTER_A_NOUN})|user:?(?= {_OPENING}))"
    rf"|\Auser(?= [^\n]{{1,600}} assistant )"
)
_TURN = lazy(rf"user (?:{_OPENING}|(?:is|was|has) (?:the|it|there|this|that|my|our)\b)")
_NOUN_PHRASE = lazy(
    r"user (?:(?!(?:this|does|lets|has)\b)[a-z]+[^\Wsu']s (?:are|were|have|can|cannot|do|keep|need|should)"
    r"|is|was|has|cannot|can't|\S+ (?:is|was|has|cannot|can't) (?:locked|disabled|log|sign)\w*)\b"
)
_BEFORE_A_NOUN = tuple(f" {word} " for word in WordLists("text")["before-a-noun"])


def without_leading_role(goal: str) -> str:
    """The plugin begins a session's goal with `user`, unless the gateway gave it a bare string."""
    if not goal.startswith("user ") or (_NOUN_PHRASE.regex.match(goal) and not _TURN.regex.match(goal)):
        return goal
    return goal.removeprefix("user ").strip() or goal


def role_words(text: str) -> Iterator[Span]:
    if "user" not in text and "ssistant" not in text:
        return
    certain = [match.span() for match in _CERTAIN.regex.finditer(text)]
    yield from certain
    if certain or (text.startswith("user ") and " assistant " in text):
        for match in _LIKELY.regex.finditer(text):
            before = " " + text[max(match.start() - 10, 0) : match.start()].lower()
            if not before.endswith(_BEFORE_A_NOUN):
                yield match.span()
