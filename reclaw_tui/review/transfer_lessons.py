"""The one-time import of the plugin's old `lessons.jsonl`."""

from collections.abc import Iterator
from functools import partial

from reclaw_tui.model.changes import Decision
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import ReclawError, Refused, Unreadable
from reclaw_tui.model.items import Progress
from reclaw_tui.review.decisions import Plan
from reclaw_tui.review.desk import Desk
from reclaw_tui.review.recaller import lessons_waiting
from reclaw_tui.review.transfer import Loading, NothingNew
from reclaw_tui.stores import files
from reclaw_tui.stores.json_files import JsonObject
from reclaw_tui.stores.json_lines import lines_of
from reclaw_tui.stores.totalreclaw.lessons import Lessons, record_of
from reclaw_tui.stores.totalreclaw.transfer import Arrival
from reclaw_tui.text.phrases import counted
from reclaw_tui.text.secrets import redact

# An automatic import is nobody's last decision, so a plain undo passes it by.
_AUTOMATIC = "reclaw"


def _lessons(desk: Desk) -> Lessons:
    return Lessons(desk.places.lessons.path, desk.stores.database)


def import_pending_lessons(desk: Desk) -> list[str]:
    """Import them if that is still to do. Returns what the operator should be told."""
    if not lessons_waiting(desk.stores):
        return []
    loading = Loading(desk, desk.places.lessons.path.name)
    try:
        for _ in import_lessons(loading, _AUTOMATIC):
            pass
    except ReclawError as error:
        return [str(error)]
    added = loading.added.total()
    told = [f"Imported {counted(added, 'lesson')} from {loading.name}."] if added else []
    told += (f"{loading.name}, line {number}: {cause}." for number, cause in loading.bad.items())
    return told + [f"{loading.name}, {error}" for error in loading.errors]


def import_lessons(loading: Loading, actor: str = "") -> Iterator[Progress]:
    """A lesson that was ever imported is left alone, whatever has become of its record since."""
    desk, at = loading.desk, iso(now())
    lessons, records = _lessons(desk), desk.stores.records
    try:
        if (content := files.read(lessons.path)) is None:
            raise Unreadable("there is no such file")
        lines = lines_of(content)
    except Unreadable as error:
        raise Refused(f"Cannot import {lessons.path}: {error}.") from None
    with desk.lock:
        seen = lessons.imported_before(content)
    wanted: list[str] = []

    def take(lesson: JsonObject) -> Arrival | None:
        if (record := record_of(lesson, at, partial(redact, extra=desk.rules.secret))) is None:
            return None
        if record.id in seen or records.get(record.id) or records.archived(record.id):
            return Arrival("record", record.id)
        seen.add(record.id)
        wanted.append(record.id)
        return Arrival("record", record.id, (records.insertion(record),))

    def mark() -> Decision:
        # Without the mark, the next run takes up the lessons that failed to be stored.
        if (lessons.is_marked() and not wanted) or not all(map(records.get, wanted)):
            raise NothingNew
        return Decision("import", loading.name, (), (lessons.marking(content, at),))

    yield from loading.load(lines, lambda: take, [Plan("its mark", loading.name, mark)], actor)
