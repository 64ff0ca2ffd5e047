"""The entries of MEMORY.md and of the daily notes."""

from collections.abc import Iterator
from datetime import timedelta
from heapq import nlargest
from weakref import WeakKeyDictionary

from reclaw_tui.journal.history import History
from reclaw_tui.model.clock import now, parse_time
from reclaw_tui.model.errors import StoreError, Unreadable
from reclaw_tui.model.items import Item, Progress, searchable
from reclaw_tui.recall import fts
from reclaw_tui.review.flagging import flags_of, in_order
from reclaw_tui.review.note_rows import PREFIX, NoteRow, forgotten_item, rows_of
from reclaw_tui.review.sources.base import Hit, Source
from reclaw_tui.signals.rivals import rivals_among
from reclaw_tui.stores.bundle import Stores
from reclaw_tui.stores.openclaw.notes import Notes, day_of
from reclaw_tui.text.phrases import first_few
from reclaw_tui.text.safe import shorten


class Notebook:
    """The rows of every note, read again only when its file has changed."""

    def __init__(self, stores: Stores) -> None:
        # Agents may share a workspace.
        self._folders = list({notes.root: notes for notes in reversed(stores.notes.values())}.values())
        self._files: dict[tuple[str, str], tuple[str, list[NoteRow]]] = {}
        self._rivals: dict[str, NoteRow] | None = None
        self.problems: dict[str, str] = {}

    def refresh(self) -> Iterator[Progress]:
        present: dict[tuple[str, str], tuple[Notes, str]] = {}
        for notes in self._folders:
            try:
                present |= {(notes.name, path): (notes, stamp) for path, stamp in notes.listing().items()}
            except StoreError as error:
                self.problems[notes.name] = str(error)
        for key in self._files.keys() - present.keys():
            self._files.pop(key, None)
            self._rivals = None
            yield Progress("Reading the notes", 0, 1)
        changed = [key for key, (_, stamp) in present.items() if self._files.get(key, ("",))[0] != stamp]
        for done, key in enumerate(changed):
            (notes, stamp), path, rows = present[key], key[1], []
            self.problems.pop(notes.key(path), None)
            try:
                rows = list(rows_of(notes, stored)) if (stored := notes.load(path)) else []
            except Unreadable as error:
                self.problems[notes.key(path)] = f"Skipped {notes.locate(path)}: {error}."
            self._files[key], self._rivals = (stamp, rows), None
            yield Progress("Reading the notes", done, len(changed))

    def rows(self) -> list[NoteRow]:
        """As they are now."""
        for _ in self.refresh():
            pass
        return [row for _, rows in self._files.values() for row in rows]

    def rivals(self) -> dict[str, NoteRow]:
        """For each entry that contradicts another of its agent's, by key, that other."""
        rows = self.rows()
        if self._rivals is None:
            self._rivals = {}
            for notes in self._folders:
                own = sorted((row for row in rows if row.notes is notes and not row.entry.raw_turn), key=_age)
                for one, other in rivals_among([row.claim for row in own]).items():
                    self._rivals[own[one].item.key] = own[other]
        return self._rivals


_notebooks: WeakKeyDictionary[Stores, Notebook] = WeakKeyDictionary()


def notebook(stores: Stores) -> Notebook:
    """The one that a desk's source and its kind share."""
    if stores not in _notebooks:
        _notebooks[stores] = Notebook(stores)
    return _notebooks[stores]


def _age(row: NoteRow) -> tuple[float, int]:
    return row.item.created, row.entry.start


class NoteSource(Source):
    name = "notes"

    @property
    def problems(self) -> list[str]:
        return list(notebook(self.stores).problems.values())

    @property
    def notice(self) -> str:
        return first_few(self.problems)

    def refresh(self) -> Iterator[Progress]:
        return notebook(self.stores).refresh()

    def _flagged(self, row: NoteRow, *more: str) -> Item:
        flags = {*row.item.flags, *more} - self.queues.flagger.rules.off
        return row.item._replace(flags=in_order(flags))

    def _hit(self, row: NoteRow, score: float) -> Hit:
        flags = flags_of(self.queues.flagger.of_text(row.entry.text))
        return Hit(self._flagged(row, *flags), score, shorten(row.entry.text, 300))

    def search(self, query: str, limit: int, channel: str = "") -> list[Hit]:
        """A blank query gives the handoff: today's notes and yesterday's."""
        rows = [row for row in notebook(self.stores).rows() if channel.lower() in ("", row.entry.channel)]
        if not query.strip():
            return [self._hit(row, 0.0) for row in nlargest(limit, _handoff(rows), key=_age)]
        terms = fts.sought(query)
        matching = (row for row in rows if not terms.isdisjoint(row.terms))
        best = nlargest(
            limit, matching, key=lambda row: (len(terms & row.terms), not row.entry.raw_turn, _age(row))
        )
        return [self._hit(row, len(terms & row.terms) / len(terms)) for row in best]

    def everything(self) -> Iterator[tuple[Item, str]]:
        book = notebook(self.stores)
        rivals = book.rivals()
        for row in sorted(book.rows(), key=_age, reverse=True):
            yield self._flagged(row, *(["conflict"] if row.item.key in rivals else [])), row.entry.text

    def archived(self) -> list[Item]:
        """Newest first. One that has been written again since is not gone."""
        history = History(self.stores.database)
        present = {row.item.key for row in notebook(self.stores).rows()}
        steps = (step for step in history.steps() if step.action == "forget")
        keys: dict[str, str] = {}
        for step in steps:
            for entry in history.entries(step.id):
                keys.setdefault(entry.subjects[0], step.at)
        gone = (key for key in keys if key.startswith(f"note:{PREFIX}") and key not in present)
        items = (forgotten_item(history, key.removeprefix("note:")) for key in gone)
        return [
            item._replace(created=parse_time(keys[item.key]) or 0.0, text=searchable(item.id, item.title))
            for item in items
            if item
        ]

    def get(self, key: str) -> Item | None:
        kind, _, name = key.partition(":")
        return next(iter(self.starting_with(name)), None) if kind == "note" else None

    def starting_with(self, prefix: str) -> list[Item]:
        """A forgotten entry is found by its whole id alone."""
        if not prefix.startswith(PREFIX):
            return []
        rows = [row for row in notebook(self.stores).rows() if row.item.id.startswith(prefix)]
        gone = None if rows else forgotten_item(History(self.stores.database), prefix)
        return [gone] if gone else [self._hit(row, 0.0).item for row in rows[:10]]


def _handoff(rows: list[NoteRow]) -> Iterator[NoteRow]:
    """Saved turns are left out: the channels have them."""
    first = {
        notes: notes.agent.local(now()).date() - timedelta(days=1) for notes in {row.notes for row in rows}
    }
    for row in rows:
        if not row.entry.raw_turn and (day := day_of(row.stored.path)) and day >= first[row.notes]:
            yield row
