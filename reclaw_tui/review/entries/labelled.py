"""Passwords that only the lines above them name as such, and keeping a decision from parting the two."""

from collections import Counter
from collections.abc import Collection, Iterable

from reclaw_tui.model.entries import Entry, Lines
from reclaw_tui.model.errors import Refused
from reclaw_tui.review.entries.texts.editing import FileEdit
from reclaw_tui.review.entries.texts.parsed import Parsed
from reclaw_tui.review.judging.flagging import Flagger
from reclaw_tui.text.secrets.finding import redact
from reclaw_tui.text.secrets.lists import label_of


def named_above(flagger: Flagger, entry: Entry) -> list[str]:
    label = label_of(entry.titles)
    found = flagger.secrets_under(label, "\n".join(entry.lines)) if label else ()
    return [one.marked for one in found if one.marked]


def redacted(flagger: Flagger, entry: Entry) -> Lines:
    label = label_of(entry.titles)
    return tuple(
        redact(label + "\n".join(entry.lines), flagger.rules.secret).split("\n")[label.count("\n") :]
    )


def _unflagged(flagger: Flagger, texts: Iterable[Parsed], values: Collection[str]) -> Counter[str]:
    """By a value, how many entries have it and hold no secret for all that."""
    holders = (
        (entry, value) for text in texts for entry in text.entries for value in values if value in entry.text
    )
    return Counter(
        value
        for entry, value in holders
        if not named_above(flagger, entry)
        and all(one.flag != "secret" for one in flagger.dangers(entry.text))
    )


def require_labels(flagger: Flagger, edits: Collection[FileEdit]) -> None:
    """Without its label a password is no longer flagged, and agents would be given it. Raises Refused."""
    edits = [edit for edit in edits if edit.is_partial]
    before = [edit.tracked.current for edit in edits]
    if values := {
        value for text in before for entry in text.entries for value in named_above(flagger, entry)
    }:
        # To go back to what was reviewed is always allowed.
        known = _unflagged(flagger, before, values)
        known |= _unflagged(flagger, (edit.tracked.reviewed for edit in edits), values)
        if _unflagged(flagger, (edit.texts()[0] for edit in edits), values) - known:
            raise Refused(
                "That would part a password from the line that says it is one. Tidy the password first."
            )
