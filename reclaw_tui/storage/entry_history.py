"""What we have seen of the entries in agents' files, and which text of each was last reviewed.

`reclaw_versions` is only ever added to, by looking. `reclaw_reviewed` changes only by a decision, so undo
covers it. Until an entry has a row there, its reviewed text is its `baseline` version, if it has one.
"""

import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

from reclaw_tui.model.changes import Row, RowChange
from reclaw_tui.model.entries import Lines, Role
from reclaw_tui.storage.database import Database
from reclaw_tui.storage.schema import DOCUMENTS, REVIEWED, VERSIONS

# The row of a folder that has this path says that its first look is over.
_LOOKED = ""


class Version(NamedTuple):
    entry: str
    at: float
    # Empty if it has left its file.
    lines: Lines
    role: Role
    # The id of its parent bullet or heading.
    parent: str = ""
    # The id of the entry that has taken in its words.
    merged_into: str = ""
    first_look: bool = False
    baseline: bool = False


class Reviewed(NamedTuple):
    lines: Lines
    parent: str
    # It was decided that it stays out of its file.
    gone: bool = False


class DocumentHistory(NamedTuple):
    revision: int
    # Every entry that it has had, in the order of the file, each with the blank lines that were above it.
    gaps: dict[str, int]
    # The oldest first.
    versions: list[Version]
    reviewed: dict[str, Reviewed]


def _lines(stored: object) -> Lines:
    return tuple(str(stored).split("\n")) if stored else ()


class EntryHistory:
    def __init__(self, database: Database) -> None:
        self._database = database

    def has_looked(self, folder: str) -> bool:
        sql = f"SELECT 1 FROM {DOCUMENTS} WHERE folder = ? AND path = ?"
        return bool(self._database.select(DOCUMENTS, sql, [folder, _LOOKED]))

    def end_first_look(self, folder: str) -> bool:
        return self.record(folder, _LOOKED, 0, {}, [])

    def baseline(self, source: str) -> set[str] | None:
        """The ids that a source of whole items had at the first look, if that is over."""
        sql = f"SELECT entries FROM {DOCUMENTS} WHERE folder = ? AND path = ?"
        rows = self._database.select(DOCUMENTS, sql, [source, _LOOKED])
        return {unquote(name) for name in rows[0][0].split()} if rows else None

    def set_baseline(self, source: str, ids: Iterable[str]) -> None:
        self.record(source, _LOOKED, 0, dict.fromkeys(map(quote, ids), 0), [])

    def stamps(self, folder: str, path: str | None = None) -> dict[str, str]:
        """For each document, what changes whenever its history does."""
        where, parameters = ("path > ?", [folder, _LOOKED]) if path is None else ("path = ?", [folder, path])
        sql = (
            f"SELECT path, count(*), sum(checksum) FROM {REVIEWED} WHERE folder = ? AND {where} GROUP BY path"
        )
        decided = {row[0]: tuple(row)[1:] for row in self._database.select(REVIEWED, sql, parameters)}
        sql = f"SELECT path, revision FROM {DOCUMENTS} WHERE folder = ? AND {where}"
        rows = self._database.select(DOCUMENTS, sql, parameters)
        return {name: f"{revision} {decided.get(name)}" for name, revision in rows}

    @staticmethod
    def following(stamp: str) -> str:
        """What a stamp becomes by one `record`."""
        revision, _, decided = stamp.partition(" ")
        return f"{int(revision or 0) + 1} {decided or None}"

    def of_document(self, folder: str, path: str) -> DocumentHistory:
        select, place = self._database.select, [folder, path]
        sql = f"SELECT entry, lines, parent, gone FROM {REVIEWED} WHERE folder = ? AND path = ?"
        reviewed = {
            row[0]: Reviewed(_lines(row[1]), row[2], bool(row[3])) for row in select(REVIEWED, sql, place)
        }
        sql = f"SELECT id, entries, revision FROM {DOCUMENTS} WHERE folder = ? AND path = ?"
        for document, entries, revision in select(DOCUMENTS, sql, place):
            gaps = {name: int(gap or 0) for name, _, gap in (one.partition(":") for one in entries.split())}
            sql = f"SELECT {', '.join(Version._fields)} FROM {VERSIONS} WHERE document = ? ORDER BY id"
            versions = [
                Version(entry, at, _lines(lines), Role(role), *rest)
                for entry, at, lines, role, *rest in select(VERSIONS, sql, [document])
            ]
            return DocumentHistory(revision, gaps, versions, reviewed)
        return DocumentHistory(0, {}, [], reviewed)

    def versions_of(self, folder: str, path: str, entry: str) -> list[Version]:
        """The oldest first."""
        sql = f"""SELECT at, lines, role FROM {VERSIONS} WHERE entry = ? AND document =
            (SELECT id FROM {DOCUMENTS} WHERE folder = ? AND path = ?) ORDER BY id"""
        rows = self._database.select(VERSIONS, sql, [entry, folder, path])
        return [Version(entry, at, _lines(lines), Role(role)) for at, lines, role in rows]

    def record(
        self, folder: str, path: str, revision: int, gaps: dict[str, int], versions: Sequence[Version]
    ) -> bool:
        """False if someone else has recorded the document since `revision`."""
        entries = " ".join(f"{name}:{gap}" if gap else name for name, gap in gaps.items())
        rows = [(one.entry, one.at, "\n".join(one.lines), one.role.value, *one[4:]) for one in versions]
        with self._database.transaction(durable=False) as db:
            db.execute(f"INSERT OR IGNORE INTO {DOCUMENTS} VALUES (NULL, ?, ?, '', 0)", [folder, path])
            sql = f"SELECT id, revision FROM {DOCUMENTS} WHERE folder = ? AND path = ?"
            document, found = db.execute(sql, [folder, path]).fetchone()
            if found != revision:
                return False
            db.execute(
                f"UPDATE {DOCUMENTS} SET entries = ?, revision = ? WHERE id = ?",
                [entries, found + 1, document],
            )
            db.conn.executemany(
                f"INSERT INTO {VERSIONS} VALUES (NULL, {int(document)}, ?, ?, ?, ?, ?, ?, ?, ?)", rows
            )
        return True

    def reviewing(self, folder: str, path: str, texts: Iterable[tuple[str, Reviewed]]) -> list[RowChange]:
        """The changes that make these the reviewed texts of their entries."""
        changes = []
        for entry, text in texts:
            decided: Row = {"lines": "\n".join(text.lines), "parent": text.parent, "gone": int(text.gone)}
            checksum = zlib.crc32(ascii((entry, decided)).encode())
            row: Row = {"entry": entry, "folder": folder, "path": path, **decided, "checksum": checksum}
            if current := self._database.row(REVIEWED, entry):
                del current["rowid"]
            if current != row:
                changes.append(RowChange(REVIEWED, entry, current, row))
        return changes
