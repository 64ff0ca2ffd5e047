"""The one-time import of the plugin's old `lessons.jsonl`."""

from collections.abc import Iterator
from functools import partial

from reclaw_tui.model.changes import Decision
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import ReclawError, Refused, Unreadable
from reclaw_tui.model.items import Progress
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.deciding.decisions import Plan
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.json_files import JsonObject
from reclaw_tui.storage.disk.json_lines import lines_of
from reclaw_tui.storage.totalreclaw.lessons import Lessons, record_of
from reclaw_tui.storage.totalreclaw.transfer import Arrival
from reclaw_tui.text.phrases import counted
from reclaw_tui.text.secrets.finding import redact
from reclaw_tui.workflows.recalling.recaller import lessons_waiting
from reclaw_tui.workflows.transfer import Loading, NothingNew

# An automatic import is nobody's last decision, so a plain undo passes it by.
_AUTOMATIC = "reclaw"


def _lessons(backend: Backend) -> Lessons:
    return Lessons(backend.places.lessons.path, backend.stores.database)


def import_pending_lessons(backend: Backend) -> list[str]:
    """Import them if that is still to do. Returns what the operator should be told."""
    if not lessons_waiting(backend.stores):
        return []
    loading = Loading(backend, backend.places.lessons.path.name)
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
    backend, at = loading.backend, iso(now())
    lessons, records = _lessons(backend), backend.stores.records
    try:
        if (content := files.read(lessons.path)) is None:
            raise Unreadable("there is no such file")
        lines = lines_of(content)
    except Unreadable as error:
        raise Refused(f"Cannot import {lessons.path}: {error}.") from None
    with backend.lock:
        seen = lessons.imported_before(content)
    wanted: list[str] = []

    def take(lesson: JsonObject) -> Arrival | None:
        if (record := record_of(lesson, at, partial(redact, extra=backend.rules.secret))) is None:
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
