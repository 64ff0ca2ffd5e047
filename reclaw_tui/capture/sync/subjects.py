"""Whether a statement says what it is about, so that it means something outside its chat."""

import re

from reclaw_tui.capture.sync.classify import plain
from reclaw_tui.capture.sync.dedupe import gist_of
from reclaw_tui.text.word_lists import WordLists

# These point at something that was said before.
_POINTING = (
    r"\b(?:the|that|this|those|these|your) (?:\w+ ){0,2}ones?\b"
    r"(?![- ](?!\b(?:for|then|please|better|more|too)\b)\w)"
    r"|\bgo (?:ahead|for it)\b|\b(?:option|number|plan|choice) #?(?:\d|[a-d]|one|two|three)\b"
    r"|\b(?:first|second|third|last|other|same|new|old|previous)"
    r" (?:option|way|approach|version|idea|choice)\b"
)
_EMPTY = frozenset(gist_of(WordLists("capture").text("no-subject")).terms)
# What people say as they step away.
_STEPPING_AWAY = (
    r"\b(?:need|needs|have|has|got|must)(?: to)? (?:go |quickly |just )*(?:(?:grab|get|have|make|take|eat|do)"
    r" (?:a |an |some |my |the )?(?:quick |little )?"
    r"(?:lunch|dinner|breakfast|coffee|tea|food|bite|snack"
    r"|drink|water|break|nap|shower|rest|sleep|air|walk|call|going|back to work)"
    r"|(?:step|pop|nip) (?:out|away)"
    r"|(?:log|sign|hop|jump|drop|dash|shoot) off|dash|pee|rest|relax|walk the dog|(?:hop|jump) on a call)"
    r"(?: (?:now|first|soon|real quick|for a (?:bit|while|sec|minute)))*"
    r"(?:\W+(?:brb|bbl|back \w+.{0,20}))?\W*$"
)


def has_subject(text: str) -> bool:
    said = re.sub(_POINTING, "", plain(text))
    if stepping := re.search(_STEPPING_AWAY, said):
        said = re.sub(r"\b(?:brb|sorry)\b", "", said[: stepping.start()])
    return not _EMPTY.issuperset(gist_of(said).terms)
