"""`lessons.jsonl`, the store of the plugin's first versions, and the mark of its one import."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reclaw_tui.model.changes import RowChange
from reclaw_tui.model.errors import StoreError, Unreadable
from reclaw_tui.model.records import Record
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.json_files import JsonObject, text_of
from reclaw_tui.storage.disk.json_lines import lines_of, parse_line
from reclaw_tui.storage.history.database import ENTRIES
from reclaw_tui.storage.sqlite.database import Database
from reclaw_tui.storage.sqlite.schema import META
from reclaw_tui.storage.totalreclaw import shapes

_MARK = "legacy_import:"
_TOLD = {"failure_symptom": "Failure symptom", "root_cause": "Root cause", "fix": "Fix"}


def record_of(lesson: JsonObject, at: str, clean: Callable[[str], str]) -> Record | None:
    """None for a lesson that is not OpenClaw's. `clean` is applied to each text."""
    if (lesson.get("scope"), lesson.get("source_type")) != ("openclaw", "openclaw_session"):
        return None
    if missing := [key for key in ("lesson_id", "task_summary") if not text_of(lesson.get(key)).strip()]:
        raise Unreadable(f"it has no {missing[0]}")
    record = shapes.RECORD.read(lesson)
    told = ((label, text_of(lesson.get(key)).strip()) for key, label in _TOLD.items())
    return replace(
        record,
        id=text_of(lesson["lesson_id"]).strip(),
        category="failure_fix",
        summary=clean(text_of(lesson["task_summary"]).strip()),
        details=clean("\n".join(f"{label}: {value}" for label, value in told if value)),
        commands=tuple(map(clean, record.commands)),
        files=tuple(map(clean, record.files)),
        tools=tuple(map(clean, record.tools)),
        source=clean(record.source),
        created_at=record.created_at or at,
        validated_at=record.validated_at or record.created_at or at,
    )


class Lessons:
    def __init__(self, path: Path, database: Database) -> None:
        self.path = path
        self._database = database
        self._copies = path.parent / "legacy"
        self._key = text_of(f"{_MARK}{path.absolute()}")

    def marks(self) -> dict[str, str]:
        """Each import so far, with the copy that it made. A store that was moved has its old path here."""
        rows = self._database.select(META, f"SELECT key, value FROM {META} WHERE key GLOB ?", [f"{_MARK}*"])
        return {key: text_of(copy) for key, copy in rows}

    def is_marked(self) -> bool:
        return self._key in self.marks()

    def was_undone(self, history: Database, scope: str) -> bool:
        """Whether the journal holds a mark that an operator has taken back."""
        undone = "state = 'undone' AND action = 'import' AND scope = ? AND instr(changes, ?)"
        return bool(
            history.select(ENTRIES, f"SELECT 1 FROM {ENTRIES} WHERE {undone}", [scope, f'"key": "{_MARK}'])
        )

    def imported_before(self, content: bytes) -> set[str]:
        """The ids that earlier imports saw. Where a copy is lost, any in `content` may be among them."""
        ids = set()
        for copy in self.marks().values():
            try:
                lines = lines_of(files.read(self._copies / Path(copy).name) or content)
            except Unreadable:
                lines = lines_of(content)
            for line in lines:
                with suppress(Unreadable):
                    ids.add(text_of(parse_line(line).get("lesson_id")).strip())
        return ids

    def marking(self, content: bytes, at: str) -> RowChange:
        """Keep a copy, as the plugin does, and give the change that stops it from importing again."""
        copy = self._copies / f"lessons-{at.replace(':', '-').replace('.', '-')}.jsonl"
        try:
            files.write_atomically(copy, content)
        except OSError as error:
            raise StoreError(f"Cannot write {copy}: {files.cause_of(error)}.") from None
        after = {"key": self._key, "value": text_of(str(copy)), "updated_at": at}
        current = self._database.row(META, self._key)
        return RowChange(META, self._key, current and {name: current[name] for name in after}, after)
