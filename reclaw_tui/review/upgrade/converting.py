"""Giving the files of one store the history that an earlier format kept for their entries."""

import json
import sqlite3
from collections.abc import Mapping
from typing import Any

from reclaw_tui.journal.encoding import StoredText
from reclaw_tui.model.texts import ABSENT, Block, Text
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.texts.form import Form
from reclaw_tui.review.entries.texts.ids import NewIds, key_of
from reclaw_tui.review.entries.texts.merging import merged
from reclaw_tui.review.entries.texts.parsed import Parsed
from reclaw_tui.review.entries.tracker import departure
from reclaw_tui.review.judging.verdicts import digest_of
from reclaw_tui.review.upgrade.entries import FormerFile, index_line_of
from reclaw_tui.review.upgrade.hunks import sides_of
from reclaw_tui.review.upgrade.moving_in import placeholder
from reclaw_tui.storage.history.database import ENTRIES, FILES, FORMER
from reclaw_tui.storage.history.files import Files
from reclaw_tui.storage.sqlite.schema import DEFERRALS

Json = dict[str, Any]


class Converting:
    """Inside one transaction of the history."""

    def __init__(
        self,
        db: sqlite3.Connection,
        files: Files,
        store: DocumentStore,
        key: str,
        data: Mapping[str, Json],
    ) -> None:
        self._db, self._files, self._store, self._key, self._data = db, files, store, key, data
        self._known = {path: files.enter(db, store.folder.address(path)) for path in data}
        self._former: dict[str, FormerFile] = {}
        for path, file in self._known.items():
            seed = json.dumps([key, path])
            db.execute(f"UPDATE OR IGNORE {FILES} SET seed = ? WHERE id = ? AND stamp = ''", [seed, file.id])
            document = store.document(path) or store.absent(path)
            form = Form(store, document, NewIds(files.at(store.folder.address(path)).seed))
            self._former[path] = FormerFile(form, data[path])

    def run(self) -> None:
        reviewed = {path: self._reviewed(path) for path in self._former}
        current = {path: self._record(path, reviewed[path]) for path in self._former}
        self._convert_decisions(current, reviewed)

    def _reviewed(self, path: str) -> Text:
        lines: dict[str, str | None] = {}
        for topic in (one for other, one in self._former.items() if self._store.index_of(other) == path):
            for name, last in topic.last.items():
                row = topic.reviewed_row(name)
                lines[index_line_of(last["lines"]) or name] = index_line_of(row["lines"]) if row else None
        return self._former[path].reviewed(lines)

    def _stored(self, path: str, text: Text, base: Text = ABSENT) -> Text:
        return self._files.texts.store(self._db, self._known[path].id, text, base)

    def _record(self, path: str, reviewed: Text) -> Parsed:
        """Returns the file as it is now."""
        former, file, files = self._former[path], self._known[path], self._files
        form, seen, last_with = former.form, ABSENT, dict[str, Text]()
        for at, text in former.seen():
            seen = text if file.stamp else files.add_version(self._db, file.id, text, at, seen)
            last_with |= {block.id: seen for block in text.blocks if block.id in former.left}
        if file.stamp and former.last:
            # It had two histories. Whatever waited in either still waits.
            own = form.parsed(files.texts.load(file.reviewed))
            both = merged(form, form.parsed(seen), form.parsed(reviewed), own, lenient=True)
            files.update(self._db, file.id, reviewed=self._stored(path, both.text, own.text).number)
        elif former.last:
            files.update(
                self._db, file.id, seen=seen.number, reviewed=self._stored(path, reviewed, seen).number
            )
        parsed: dict[int, Parsed] = {}
        for name, text in last_with.items():
            if former.last[name]["role"] in ("statement", "turn", "part") or name in former.decided:
                old = parsed[id(text)] = parsed.get(id(text)) or form.parsed(self._stored(path, text))
                if name in old.places:
                    files.add_departed(
                        self._db, file.id, [departure(old, old.places[name], former.left[name]["at"])]
                    )
        self._keep_deferrals(former)
        return form.identified(former.current, [form.parsed(seen)], Block("", ""))

    def _keep_deferrals(self, former: FormerFile) -> None:
        """A topic file's was stored under a digest that covered its line of the index."""
        for name, last in former.last.items():
            if index_line_of(last["lines"]) is not None:
                lines, parent = tuple(last["lines"].split("\n")), None if name in former.left else ""
                old, new = (
                    f"{key_of(name)}@{digest_of(digest_of(own, True), parent)}" for own in (lines, lines[2:])
                )
                if self._db.execute(f"UPDATE {DEFERRALS} SET item = ? WHERE item = ?", [new, old]).rowcount:
                    sql = f"UPDATE {ENTRIES} SET changes = replace(changes, ?1, ?2) WHERE instr(changes, ?1)"
                    self._db.execute(sql, [old, new])

    def _convert_decisions(self, current: dict[str, Parsed], reviewed: dict[str, Text]) -> None:
        """From the newest back, since each leaves the texts as the next one found them."""
        decisions: dict[int, dict[str, list[Json]]] = {}
        forgets: set[int] = set()
        for path, data in self._data.items():
            for entry, action, changes in data.get("decisions", ()):
                decisions.setdefault(entry, {})[path] = changes
                forgets.update([entry] * (action == "forget"))
        for entry, by_path in sorted(decisions.items(), reverse=True):
            for path, changes in by_path.items():
                for change in (change for change in changes if "table" in change):
                    self._former[path].decided.pop(change["key"], None)
                    self._former[path].decided |= (
                        {change["key"]: change["before"]} if change["before"] else {}
                    )
            made = []
            for path in self._former.keys() & {*by_path, *map(self._store.index_of, by_path)}:
                later = self._stored(path, reviewed[path])
                reviewed[path] = self._stored(path, self._reviewed(path), later)
                seen = (reviewed[path].number, later.number) if reviewed[path] != later else ()
                file: tuple[int, ...] = ()
                for change in (change for change in by_path.get(path, ()) if "table" not in change):
                    current[path], after = self._sides(path, change, current[path])
                    file = current[path].text.number, after.text.number
                    if "hunks" not in change:
                        # The first format reviewed nothing, and its edits must not come to wait.
                        seen = file
                        self._note_forgotten(path, current[path], after, entry in forgets)
                is_optional = any(
                    change.get("optional", "hunks" not in change and entry not in forgets)
                    for change in by_path.get(path, ())
                    if "table" not in change
                )
                made.append(StoredText(self._known[path].id, file, seen, is_optional))
            self._replace(entry, list(by_path), made)

    def _sides(self, path: str, change: Json, later: Parsed) -> tuple[Parsed, Parsed]:
        form = self._former[path].form
        old, new = sides_of(form, change, later.content.data)
        after = form.identified(new, [later], Block("", ""))
        gone = self._files.departed(self._known[path].id).values()
        before = form.identified(old, [after, later], Block("", ""), gone)
        after = Parsed(after.content, self._stored(path, after.text, later.text))
        return Parsed(before.content, self._stored(path, before.text, after.text)), after

    def _note_forgotten(self, path: str, before: Parsed, after: Parsed, is_forgetting: bool) -> None:
        gone = (
            n
            for n, name in enumerate(before.ids)
            if name not in after.places and before.entries[n].role.is_content
        )
        self._files.add_departed(
            self._db, self._known[path].id, [departure(before, n, 0.0) for n in gone if is_forgetting]
        )

    def _replace(self, entry: int, paths: list[str], made: list[StoredText]) -> None:
        sql = f"SELECT changes, scope FROM {ENTRIES} WHERE id = ?"
        for stored, scope in self._db.execute(sql, [entry]).fetchall():
            waiting = [placeholder(self._key, path) for path in paths]
            changes = [
                *(one for one in json.loads(stored) if one not in waiting),
                *(one._asdict() for one in made),
            ]
            scope = f"file:{made[0].of}" if scope == FORMER else scope
            self._db.execute(
                f"UPDATE {ENTRIES} SET changes = ?, scope = ? WHERE id = ?",
                [json.dumps(changes), scope, entry],
            )
