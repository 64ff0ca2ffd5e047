"""Looking at one file: reading it, setting it against its history, and recording what is new."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from reclaw_tui.journal.history import History
from reclaw_tui.model.clock import now
from reclaw_tui.model.entries import Document, Role
from reclaw_tui.model.errors import Stale, StoreError
from reclaw_tui.model.statements import APART
from reclaw_tui.model.texts import Block
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.flags import Flags
from reclaw_tui.review.entries.texts.difference import OLD, Difference
from reclaw_tui.review.entries.texts.form import Form, piece_of
from reclaw_tui.review.entries.texts.ids import NewIds, key_of
from reclaw_tui.review.entries.texts.parsed import Parsed
from reclaw_tui.storage.disk.access import Access
from reclaw_tui.storage.history.files import Departed, File
from reclaw_tui.storage.stores import Stores

T = TypeVar("T")
_ATTEMPTS = 5


@dataclass(frozen=True, eq=False)
class Tracked:
    """A file as it is now, with its history."""

    form: Form
    file: File
    current: Parsed
    reviewed: Parsed
    # What has left it and can be restored or scrubbed. One that is in either text again does not count.
    departed: dict[str, Departed]
    # Whether the history has all of this.
    is_recorded: bool = True

    @property
    def store(self) -> DocumentStore:
        return self.form.store

    @property
    def document(self) -> Document:
        return self.form.document

    @cached_property
    def difference(self) -> Difference:
        return Difference(self.form, self.reviewed, self.current)


def departure(text: Parsed, place: int, at: float) -> Departed:
    entry = text.entries[place]
    said = "\n".join(entry.lines), entry.text, entry.heading, APART.join(entry.subject), entry.about
    return Departed(text.ids[place], at, text.text.number, entry.role.value, *said)


class Tracker:
    def __init__(self, stores: Stores) -> None:
        self._files, self._database = stores.files, stores.history
        self._history = History(stores)
        # Why nothing can be recorded, once that has failed.
        self.problem = ""

    @property
    def records(self) -> bool:
        return not (self._database.read_only or self.problem)

    def record(self, write: Callable[[], T]) -> T | None:
        try:
            return write() if self.records else None
        except StoreError as error:
            self.problem = f"Changes are shown, but what was seen cannot be recorded. {error}"
            return None

    def glance(self, store: DocumentStore, document: Document, is_due: Callable[[], bool]) -> Parsed:
        """Its entries, with the ids that a look will give them. Nothing is judged or recorded."""
        file = self._files.at(store.folder.address(document.path))
        departed = self._files.departed(file.id) if file.id else {}
        form = Form(store, document, NewIds(file.seed, departed))
        numbers = dict.fromkeys((file.written if file.writer else file.seen, file.reviewed))
        earlier = [form.parsed(self._files.texts.load(number)) for number in numbers]
        fresh = Block("", "", min(document.modified or now(), now()), not file.stamp and is_due())
        return form.identified(store.folder.read(document.path), earlier, fresh, departed.values())

    def look(
        self, store: DocumentStore, document: Document, flags: Flags, is_due: Callable[[], bool]
    ) -> Tracked:
        """`is_due` says whether its first look is. Raises Unreadable with the cause."""
        for _ in range(_ATTEMPTS):
            if tracked := self._look(store, document, flags, is_due):
                return tracked
        raise Stale(f"{document.path} keeps changing; try again.")

    def _look(
        self, store: DocumentStore, document: Document, flags: Flags, is_due: Callable[[], bool]
    ) -> Tracked | None:
        """The history is read before the file, so that an old content is never recorded over a newer."""
        file = self._files.at(store.folder.address(document.path))
        departed = self._files.departed(file.id) if file.id else {}
        form = Form(store, document, NewIds(file.seed, departed))
        numbers = dict.fromkeys(
            (file.seen, file.reviewed, last := file.written if file.writer else file.seen)
        )
        texts = {number: form.parsed(self._files.texts.load(number)) for number in numbers}
        seen, reviewed, latest = texts[file.seen], texts[file.reviewed], texts[last]
        is_first = not file.stamp and is_due()
        fresh = Block("", "", min(document.modified or now(), now()), is_first)
        gone = departed.values()
        current = form.identified(
            store.folder.read(document.path), [latest, reviewed][: 1 + (reviewed is not latest)], fresh, gone
        )
        if is_first:
            reviewed = _baseline(form, current, flags)
        elif missed := _missed(latest, current, reviewed):
            reviewed = Difference(form, reviewed, latest).with_entries(OLD, missed)
        left = [
            *self._leaving(seen, latest, reviewed, flags),
            *self._leaving(latest, current, reviewed, flags),
        ]
        # What we have put back ourselves has not come back.
        back = {
            name
            for name in departed.keys() & latest.places.keys() - seen.places.keys()
            if departed[name].lines == departure(latest, latest.places[name], 0).lines
        }
        away = {name: one for name, one in departed.items() if name not in back}
        tracked = Tracked(form, file, current, reviewed, away | {one.id: one for one in left})
        if reviewed is not current and not tracked.difference.changes:
            # What is no change is never reverted either.
            tracked = replace(tracked, reviewed=current)
        access = Access.of(store.folder.locate(document.path)) if current.exists else None
        stored = access.stored if access else file.access
        is_known = not file.writer and current is seen and tracked.reviewed is texts[file.reviewed]
        if is_known and stored == file.access:
            return tracked
        recorded = self.record(lambda: self._record(tracked, latest, left, back, stored))
        return recorded or (None if self.records else replace(tracked, is_recorded=False))

    def put_up_for_review(self, tracked: Tracked, name: str) -> None:
        """An entry that only the first look has taken for reviewed."""
        place, files = tracked.reviewed.places.get(name), self._files
        if place is None or not tracked.reviewed.blocks[place].first_look:
            return
        reviewed = _without(tracked.form, tracked.reviewed, set(tracked.reviewed.family(place)))
        with self._database.transaction(durable=False) as db:
            if files.at(tracked.store.folder.address(tracked.document.path)) == tracked.file:
                text = files.texts.store(db, tracked.file.id, reviewed.text, tracked.current.text)
                files.update(db, tracked.file.id, reviewed=text.number)

    def _leaving(self, old: Parsed, new: Parsed, reviewed: Parsed, flags: Flags) -> Iterator[Departed]:
        """What came and went unseen is not worth listing, unless it may have to be scrubbed."""
        for place, name in enumerate(old.ids if old is not new else ()):
            if name in new.places and old.entries[place].lines == new.entries[new.places[name]].lines:
                continue
            entry = old.entries[place]
            is_known = (
                name not in new.places and not entry.role.is_structure and entry.role is not Role.GENERATED
            )
            # A heading's secret is shown with the entries under it, and is scrubbed by their ids.
            said = (entry, *(old.entries[n] for n in old.above(place) if name not in new.places))
            if (
                is_known and (name in reviewed.places or entry.about or self._history.about(key_of(name)))
            ) or any("secret" in flags.own(one)[1] for one in said):
                yield departure(old, place, now())

    def _record(
        self, tracked: Tracked, latest: Parsed, left: list[Departed], back: set[str], access: str
    ) -> Tracked | None:
        """None if someone else has recorded the file meanwhile."""
        files, known = self._files, tracked.file
        address = tracked.store.folder.address(tracked.document.path)
        with self._database.transaction(durable=False) as db:
            if files.at(address) != known:
                return None
            number, current = files.enter(db, address).id, tracked.current
            if known.writer:
                files.add_version(
                    db, number, latest.text, self._history.time_of(known.writer), writer=known.writer
                )
            if current is not latest or not known.stamp:
                current = Parsed(
                    current.content, files.add_version(db, number, current.text, now(), latest.text)
                )
            reviewed = current if tracked.reviewed is tracked.current else tracked.reviewed
            if not reviewed.text.number and reviewed.exists:
                reviewed = Parsed(
                    reviewed.content, files.texts.store(db, number, reviewed.text, current.text)
                )
            files.add_departed(db, number, left, back)
            files.update(
                db, number, seen=current.text.number, reviewed=reviewed.text.number, writer=0, access=access
            )
            return replace(tracked, file=files.at(address), current=current, reviewed=reviewed)


def _baseline(form: Form, current: Parsed, flags: Flags) -> Parsed:
    """What needs no review at the first look: all but what is flagged, or is in every prompt."""
    document, flagged = form.document, flags.of_content(current.content)
    is_quiet = document.authored or not document.loaded
    waiting = {
        n
        for n, entry in enumerate(current.entries)
        if flagged.of(n) or (entry.role.is_content and not is_quiet)
    }
    return _without(form, current, waiting)


def _without(form: Form, current: Parsed, waiting: set[int]) -> Parsed:
    """A heading goes with the last of its entries."""
    for place in reversed(range(len(current.entries)) if waiting else ()):
        if (
            current.entries[place].role.is_structure
            and (under := current.under(place))
            and waiting.issuperset(under)
        ):
            waiting.update((place, *current.fillers_under(place)))
    if form.document.is_one_entry and waiting:
        return form.absent
    pieces = [piece_of(current, place) for place in range(len(current.entries)) if place not in waiting]
    return form.assembled(pieces, current) if waiting else current


def _missed(old: Parsed, new: Parsed, reviewed: Parsed) -> list[str]:
    """What has waited since the first look, and has now gone. It was memory, so its going must be seen."""
    return [
        one.id
        for one in old.blocks
        if one.first_look and one.id not in new.places and one.id not in reviewed.places
    ]
