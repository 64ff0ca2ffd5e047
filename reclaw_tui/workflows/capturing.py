"""Capturing a note as a pending draft."""

from dataclasses import replace

from reclaw_tui.capture.dating import CAPTURED, dated_draft, stamp_at, zone_of
from reclaw_tui.capture.note import parse_note
from reclaw_tui.capture.note_bytes import require_note_size
from reclaw_tui.capture.procedures.judge import judge
from reclaw_tui.capture.statement import said_at, statement_draft
from reclaw_tui.model.clock import now
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.items import Item
from reclaw_tui.review.backend import Backend
from reclaw_tui.storage.procedure_settings import load_procedural


class ThinProcedure(Refused):
    """The note calls itself a procedure, and fails the judge."""


def capture_note(backend: Backend, text: str, source: str, *, force: bool = False) -> Item:
    """Raises Refused with the cause, and then nothing is written. `force` keeps a thin procedure."""
    try:
        require_note_size(len(text))
        note = parse_note(text, source, backend.rules.secret)
    except Unreadable as error:
        raise Refused(f"Cannot capture the note from {source}: {error}.") from None
    draft = dated_draft(note.draft, stamp_at(CAPTURED, zone_of(backend.places), now()))
    is_procedure = note.declared and note.record.category == "procedure"
    if is_procedure and not force and not load_procedural(backend.settings, backend.places).enabled:
        raise Refused(f"Cannot capture a procedure from {source}: procedural.enabled is false.")
    # A note that fits no category is a procedure only by default, so it is not judged as one.
    if is_procedure and (reason := judge(f"{note.record.summary}\n\n{note.record.details}")):
        # In the plugin's own form of a procedure, the commands are the steps.
        if not force and len(note.record.commands) < 2:
            raise ThinProcedure(f"Cannot capture the note from {source}. {reason}.")
        draft = replace(draft, notes=(*draft.notes, f"{reason}."))
    return backend.add_draft(draft)


def remember(backend: Backend, text: str, source: str) -> Item:
    """Raises Refused with the cause, and then nothing is written."""
    return backend.add_draft(
        said_at(backend.places, statement_draft(text, source, backend.rules.secret), now())
    )
