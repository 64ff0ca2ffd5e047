"""Capturing a note as a pending draft."""

from dataclasses import replace

from reclaw_tui.capture.note import Note, parse_note
from reclaw_tui.capture.note_bytes import require_note_size
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.items import Item
from reclaw_tui.procedures.judge import judge
from reclaw_tui.review.desk import Desk


class ThinProcedure(Refused):
    """The note calls itself a procedure, and fails the judge."""


def capture_note(desk: Desk, text: str, source: str, *, force: bool = False) -> Item:
    """Raises Refused with the cause, and then nothing is written. `force` keeps a thin procedure."""
    try:
        require_note_size(len(text))
        note = parse_note(text, source, desk.rules.secret)
    except Unreadable as error:
        raise Refused(f"Cannot capture the note from {source}: {error}.") from None
    draft = note.draft
    if reason := _thinness(note):
        # In the plugin's own form of a procedure, the commands are the steps.
        if not force and len(note.record.commands) < 2:
            raise ThinProcedure(f"Cannot capture the note from {source}. {reason}.")
        draft = replace(draft, notes=(*draft.notes, f"{reason}."))
    return desk.add_draft(draft)


def _thinness(note: Note) -> str:
    """A note that fits no category is a procedure only by default, so it is not judged as one."""
    record = note.record
    if not note.declared or record.category != "procedure":
        return ""
    return judge(f"{record.summary}\n\n{record.details}")
