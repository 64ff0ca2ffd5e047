"""From a statement to a draft, word for word."""

import re
import textwrap
from collections.abc import Sequence

from reclaw_tui.capture.dating import SAID, dated_draft, stamp_at, zone_of
from reclaw_tui.capture.keywords import infer_category
from reclaw_tui.capture.note_bytes import require_note_size
from reclaw_tui.capture.shell import fenced_commands
from reclaw_tui.capture.sync.credentials import redact_chat
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.records import Draft, Record
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.totalreclaw.drafts import new_draft_id
from reclaw_tui.text.safe import shorten, well_formed
from reclaw_tui.text.secrets.finding import redact
from reclaw_tui.text.union import distinct


def said_at(places: Places, draft: Draft, moment: float | None) -> Draft:
    """The draft, with that day beside its relative dates."""
    return dated_draft(draft, stamp_at(SAID, zone_of(places), moment))


def statement_draft(text: str, source: str, secrets: Sequence[re.Pattern[str]]) -> Draft:
    """The words are kept as they are, but for secrets. Unlike a note's, no line of them is a field."""
    try:
        require_note_size(len(text))
    except Unreadable as error:
        raise Refused(f"Cannot remember that: {error}.") from None
    said = re.sub(r"\r\n?", "\n", well_formed(text)).replace("\ufeff", "").rstrip()
    # The first line of an indented block must stay in line with the others.
    said = textwrap.dedent(said).lstrip("\n") if "\n " in said or "\n\t" in said else said.lstrip()
    if not said:
        raise Refused("There is nothing to remember: the text is empty.")
    kept = redact_chat(said, secrets)
    record = Record(
        category=infer_category(kept),
        summary=shorten(kept.partition("\n\n")[0], 180),
        details=kept,
        commands=distinct(fenced_commands(kept)),
        source=redact(well_formed(source), secrets),
    )
    notes = ("Secrets were redacted.",) if kept != said else ()
    return Draft(new_draft_id(), record, created_at=iso(now()), excerpt=shorten(kept, 500), notes=notes)
