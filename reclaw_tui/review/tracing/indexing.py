"""Reading one log into the index, from where it was left."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from reclaw_tui.capture.prompts import kept_prompt
from reclaw_tui.capture.session_secrets import SessionSecrets
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.logs.traces import Log, LogLine, Shown, Written
from reclaw_tui.recall.index.trace_index import Revision, TraceIndex
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.index import EntryIndex
from reclaw_tui.review.entries.rows import ACCEPTED
from reclaw_tui.review.entries.versions import wordings_of
from reclaw_tui.review.tracing.revisions import revisions
from reclaw_tui.signals.rules import Patterns
from reclaw_tui.text.safe import well_formed
from reclaw_tui.text.statements import words_in, words_of_file

# In lines, and in characters: how much is read between two pauses.
_LINES, _CHARACTERS = 200, 2_000_000
_REMEMBERED = 64


class Indexing:
    """For one pass over the logs, during which the entries are taken not to change."""

    def __init__(self, index: TraceIndex, entries: EntryIndex, secrets: Patterns) -> None:
        self._index, self._entries, self._secrets = index, entries, secrets
        self._stores: dict[Path, list[DocumentStore]] = {}
        for store in entries.document_stores.values():
            self._stores.setdefault(store.root, []).append(store)
        self._locate = lru_cache(1024)(self._store_of)
        self._given_in = lru_cache(_REMEMBERED)(self._entries_in)
        self._wordings = lru_cache(_REMEMBERED)(self._wordings_of)

    def _store_of(self, path: str) -> tuple[DocumentStore, str] | None:
        """A path in a transcript is only ever compared."""
        named = Path(path)
        for root in named.parents if path.endswith(".md") and well_formed(path) == path else ():
            for store in self._stores.get(root, ()):
                if store.would_list(relative := named.relative_to(root).as_posix()):
                    return store, relative
        return None

    def read(self, source: str, log: Log, start: int, lines: Iterable[LogLine]) -> Iterator[None]:
        """All is written at the end, once its secrets are known. Two processes may index at once."""
        turns, secrets, size = [_Turn(start)], SessionSecrets(self._secrets), 0
        # What this session last saw of each file, for a write that does not say what it replaced.
        seen: dict[str, str] = {}
        for count, line in enumerate(lines, 1):
            if line.role == "person" or line.begins:
                if turns[-1].has_begun:
                    if not turns[-1].is_evidence:
                        turns.pop()
                    turns.append(_Turn(line.position))
                turns[-1].begin(line)
            secrets.note(line)
            self._take(line, turns[-1], seen)
            if (size := size + len(line.text)) > _CHARACTERS or count % _LINES == 0:
                size = 0
                yield
        with self._index.cache.writing():
            number = self._index.open(source, log)
            self._index.clear(number, start)
            for turn in (turn for turn in turns if turn.is_evidence):
                self._write(source, log, number, turn, secrets)
            # Later turns may repeat a secret, and only reading all again tells what it is.
            self._index.reach(number, log, 0 if secrets.has_any else turns[-1].start)

    def _take(self, line: LogLine, turn: "_Turn", seen: dict[str, str]) -> None:
        for shown in line.shown:
            if shown.whole and self._locate(shown.path):
                seen[shown.path] = shown.text
            if items := self._given(shown, line.at):
                turn.given |= items
                turn.shown_by = turn.shown_by or line._replace(shown=(), text=line.text * line.alone)
        for written in (one for one in line.wrote if self._locate(one.path)):
            if written.whole:
                before = seen.get(written.path) if written.before is None else written.before
                seen[written.path], written = written.after, written._replace(before=before)
            else:
                seen.pop(written.path, None)
            turn.writes += ((line.position, line.at, *found) for found in self._revised(written))

    def _revised(self, written: Written) -> Iterator[tuple[str, str, Revision]]:
        found = self._locate(written.path)
        assert found
        before = written.before if written.whole else written.before or ""
        return ((found[0].key, found[1], one) for one in revisions(*found, before, written.after))

    def _write(self, source: str, log: Log, number: int, turn: "_Turn", secrets: SessionSecrets) -> None:
        prompt = kept_prompt(secrets.redacted(turn.prompt), self._secrets)
        for position, at, folder, path, one in turn.writes:
            text, former = (well_formed(secrets.redacted(text)) for text in one[:2])
            revision = Revision(text, former, one.sure)
            self._index.add_write((number, position, at, prompt), folder, path, revision)
        if line := turn.shown_by:
            by, session = (line.tool, line.session) if line.alone else (source, log.session)
            row = (number, line.position, line.at or turn.at, by, session, prompt)
            self._index.add_recall(row, turn.given, line.text)

    def _given(self, shown: Shown, at: float) -> dict[str, str]:
        """By the id of each item, what holds it."""
        if shown.items:
            rows = ((source, name, self._entries.table.get(name)) for source, name in shown.items)
            return {name: row.folder if row else source for source, name, row in rows}
        if (found := self._locate(shown.path)) is None:
            return {}
        store, path = found
        if not shown.lines:
            return self._given_in(store, path, shown.text)
        # Line numbers hold only until the file is next written.
        if (document := store.document(path)) is None or document.modified > at:
            return {}
        present = (row for row in self._entries.table.of_document(store.key, path) if row.status == ACCEPTED)
        return {
            r.id: store.key for r in present if r.line < shown.lines.stop and r.end_line >= shown.lines.start
        }

    def _entries_in(self, store: DocumentStore, path: str, text: str) -> dict[str, str]:
        words = words_of_file(text)
        names = [
            name for name, wordings in self._wordings(store, path) if any(one in words for one in wordings)
        ]
        rows = (
            row
            for other in store.given_with(path, text)
            for row in self._entries.table.of_document(store.key, other)
        )
        return dict.fromkeys((*names, *(row.id for row in rows)), store.key)

    def _wordings_of(self, store: DocumentStore, path: str) -> list[tuple[str, list[str]]]:
        """Of every entry that the document has had, every wording."""
        try:
            said = wordings_of(self._entries, store.key, path) if store.document(path) else {}
        except (Refused, Unreadable):
            return []
        return [
            (name, [words for words in map(words_in, texts) if words.strip()]) for name, texts in said.items()
        ]


class _Turn:
    """From one prompt to the next. Whatever a session is given before its first belongs to that."""

    def __init__(self, start: int) -> None:
        self.start, self.at, self.prompt, self.has_begun = start, 0.0, "", False
        self.writes: list[tuple[int, float, str, str, Revision]] = []
        self.given: dict[str, str] = {}
        self.shown_by: LogLine | None = None

    @property
    def is_evidence(self) -> bool:
        return bool(self.writes or self.shown_by)

    def begin(self, line: LogLine) -> None:
        prompt = line.text if line.role == "person" else line.prompt
        self.at, self.prompt, self.has_begun = line.at, prompt[:8000], True
