"""Statements that give the state of a moment, told by their tense and their words of time."""

from reclaw_tui.text.dates import without_stamps
from reclaw_tui.text.patterns import Pattern, lazy
from reclaw_tui.text.statements import is_task

MOMENTARY = "Gives the state of a moment, which will not stay true"
_LONGEST = 300
_NOW = lazy(
    r"\b(?:currently|right now|just now|for now|so far|at the moment|at present|temporar(?:y|ily)|today"
    r"|tonight"
    r"|tomorrow|yesterday|this (?:morning|afternoon|evening|week(?:end)?|sprint)|next week"
    r"|end of (?:the )?day"
    r"|for the (?:next|rest of|time being)|in progress|under ?way|ongoing|not yet|as of|eta|back (?:on|at"
    r"|in) (?:\d+|[a-z]+day)"
    r"|(?:in|for) (?:about |another )(?:\w+ )(?:minutes?|hours?)|(?:is|are) (?:still|down|pending|offline))\b"
)
_PROGRESSIVE = lazy(
    r"\b(?:is|are|am|'m|'re) (?:now |still |being )?(?!\w*thing\b|(?:string|staging|billing|using"
    r"|missing)\b)[a-z]{2,}ing\b"
    r"|\A(?!during)[a-z]{2,}ing (?:a|an|the|on|for)\b(?!.*\b(?:is|are|takes|needs|requires)\b).*\b(?:until"
    r"|while)\b"
)
# A rule or a habit holds beyond its moment, whatever its tense.
_LASTING = lazy(
    r"\b(?:always|never|every|each|whenever|when|if|must|usually|by default|prefers?|means|from now on"
    r"|as of today"
    r"|starting today|from today|decided|[a-z]+days)\b|\b(?:today|tomorrow|yesterday)['’]s\b|\A(?:no|do not"
    r"|don['’]t)\b"
)


def is_momentary(text: str) -> bool:
    """Of something that was said. There the progressive aspect tells of the moment too."""
    return _passes(text, _NOW) or _passes(text, _PROGRESSIVE)


def names_a_moment(text: str) -> bool:
    """Of an entry of a file. There the progressive aspect is most often a condition."""
    return not is_task(text) and _passes(text, _NOW)


def _passes(text: str, sign: Pattern) -> bool:
    text = without_stamps(text).casefold()
    return len(text) < _LONGEST and bool(sign.regex.search(text)) and not _LASTING.regex.search(text)
