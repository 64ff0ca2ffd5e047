"""The rows of a tracked file: what is said of each entry, and of each change that waits."""

from collections.abc import Iterator
from functools import cached_property

from reclaw_tui.model.clock import DAY, now
from reclaw_tui.model.entries import Document, Entry, PromptUse, Role
from reclaw_tui.model.flags import DANGEROUS, HINTS, UNCHECKED
from reclaw_tui.model.guard import Guard
from reclaw_tui.model.items import ADDED, CHANGES, REMOVED
from reclaw_tui.model.statements import APART, PROJECT, Origin
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.flags import Flags
from reclaw_tui.review.entries.rows import ACCEPTED, FORGOTTEN, LEFT, UNLISTED, EntryRow
from reclaw_tui.review.entries.texts.difference import NEW, OLD, Change
from reclaw_tui.review.entries.texts.parsed import Parsed
from reclaw_tui.review.entries.tracker import Tracked, departure
from reclaw_tui.review.judging.flagging import in_order
from reclaw_tui.review.judging.shapes import log_key
from reclaw_tui.review.judging.verdicts import digest_of
from reclaw_tui.review.tree import FIRST_LOOK
from reclaw_tui.storage.history.files import Departed
from reclaw_tui.text.lines import MARK
from reclaw_tui.text.shapes import shape_of
from reclaw_tui.text.statements import digests_of
from reclaw_tui.text.union import wording_of

# A shorter line is the same as another only under the same heading.
_FEWEST_WORDS = 4
# How the group of the additions under one heading starts.
SECTION = "section-"
# The flags that a store tells. They say nothing against an entry's own words.
_REMARKS = frozenset({"orphaned", "unindexed", "conflict"})
_EMPTY = "(an empty file)"


def fate_of(tracked: Tracked) -> str:
    """What has become of the file as a whole, if that is worth saying."""
    old, new = (len(text.content.data or b"") for text in (tracked.reviewed, tracked.current))
    if not tracked.difference.changes:
        return ""
    if not tracked.current.exists:
        return "deleted"
    blocks = tracked.current.blocks
    changes = tracked.difference.changes.values()
    unseen = (
        [block for one in changes if one.kind == ADDED and (block := blocks[one.places[NEW][0]]).first_look]
        if blocks
        else []
    )
    if len(unseen) == len(changes):
        return FIRST_LOOK
    # What has waited since the first look is in no reviewed text, but the file had it.
    old += sum(len(block.text) for block in unseen)
    if not (tracked.reviewed.exists or unseen):
        return "created"
    if tracked.reviewed.is_marked != tracked.current.is_marked and abs(old - new) == len(MARK.encode()):
        return f"{'gained a' if new > old else 'lost its'} byte order mark"
    if tracked.document.is_one_entry:
        lost = old - new
    else:
        removals = (change for change in changes if change.side == OLD)
        lost = max(
            old - new, sum(len(tracked.reviewed.blocks[n].text) for one in removals for n in one.places[OLD])
        )
    return f"lost {min(lost / old, 0.99 if new else 1):.0%} of its text" if lost * 2 > old else ""


def _moment_of(document: Document) -> float:
    return min(document.modified or now(), now())


def _blank_row(store: DocumentStore, document: Document) -> EntryRow:
    return EntryRow("", store.name, store.key, document.path, project=store.project, owner=store.owner)


def _as_read(blank: EntryRow, document: Document, text: Parsed, place: int) -> EntryRow:
    """All that takes no rule."""
    entry, block = text.entries[place], text.blocks[place]
    # What is added under an old date is new all the same, and a day to come is one that it speaks of.
    stated = entry.time if block.first_look or document.day or entry.shape or entry.promoted else None
    at = block.at or _moment_of(document)
    created = stated if stated and stated < now() + DAY else at
    if not (block.first_look or entry.timed) and created <= at < created + DAY:
        created = at
    return blank._replace(
        id=block.id,
        line=entry.start + 1,
        end_line=min(entry.end, len(text.content.lines)),
        role=entry.role.value,
        status=ACCEPTED if entry.role.is_content else UNLISTED,
        text=entry.text,
        heading=entry.heading,
        subject=APART.join(entry.subject),
        topic=APART.join(entry.topic),
        channel=entry.channel,
        derived=entry.promoted or entry.role is Role.GENERATED,
        created=created,
        changed_at=at,
        guessed=block.first_look and created != stated,
        dated=bool(stated) and not document.loaded,
        project=entry.project or blank.project,
        claim=entry.claim,
        about=entry.about,
        aside=entry.aside,
        is_file=document.is_one_entry,
    )


def unjudged_rows(store: DocumentStore, document: Document, text: Parsed) -> Iterator[EntryRow]:
    """Enough to search. They are flagged, so that none is ever taken for clean."""
    blank = _blank_row(store, document)._replace(flags=UNCHECKED)
    places = (place for place, entry in enumerate(text.entries) if entry.role.is_content)
    return (_as_read(blank, document, text, place) for place in places)


class Rows:
    def __init__(self, tracked: Tracked, flags: Flags, use: PromptUse | None) -> None:
        self._tracked, self._flags, self._use = tracked, flags, use
        self._store, self._document, self._difference = tracked.store, tracked.document, tracked.difference
        self._judge = flags.of_content(tracked.current.content)
        paths = load.paths if (load := self._store.load_of(self._document.path)) else ""
        self._blank = _blank_row(self._store, self._document)._replace(paths=paths)
        self._moment = _moment_of(self._document)

    def __iter__(self) -> Iterator[EntryRow]:
        """For what is in the file and worth listing, what waits, and what has left and can come back."""
        tracked, changes = self._tracked, self._difference.changes
        for place, (name, entry) in enumerate(zip(tracked.current.ids, tracked.current.entries, strict=True)):
            change = changes.get(name)
            if entry.role.is_content or entry.role is Role.GENERATED or change or self._judge.of(place):
                row = self._present(place, change)
                yield self._waiting(row, change) if change else row
        for change in changes.values():
            if not any(change.places):
                yield self._waiting(self._of_empty_file(change), change)
            elif change.kind == REMOVED:
                left = tracked.departed.get(change.id)
                gone = departure(tracked.reviewed, change.places[OLD][0], left.at if left else self._moment)
                yield self._waiting(self._absent(gone)._replace(id=change.id, status=LEFT), change)
        known = {*tracked.current.ids, *self._difference.ids[OLD], *changes}
        for gone in (gone for name, gone in tracked.departed.items() if name not in known):
            if (row := self._absent(gone)).flags or not gone.about:
                yield row

    @cached_property
    def _positions(self) -> dict[tuple[int, int], tuple[int, int]]:
        """For a block that differs: its place among all, and the line at which it is or would be."""
        found, line = {}, 0
        for number, (old, new) in enumerate(self._difference.slots):
            if new is None and old is not None:
                found[OLD, old] = number, line + 1
            elif new is not None:
                found[NEW, new], line = (
                    (number, self._tracked.current.entries[new].start + 1),
                    self._tracked.current.entries[new].end,
                )
        return found

    def _waiting(self, row: EntryRow, change: Change) -> EntryRow:
        difference, side = self._difference, change.side
        olds, news = (
            [
                difference.texts[one].entries[n]
                for n in (*change.places[one], *difference.carried_by(change, one))
            ]
            for one in (OLD, NEW)
        )
        # What comes with it counts for it.
        others = {flag for entry in news[1:] for flag in self._flags.own(entry)[1].split()}
        has_returned = (
            change.kind == ADDED
            and (left := self._tracked.departed.get(row.id))
            and wording_of(left.words) == wording_of(row.text)
        )
        flags = in_order(
            {*row.flags.split(), *(others & DANGEROUS), *["forgotten-before"] * bool(has_returned)}
        )
        place, line = self._positions[side, change.places[side][0]] if any(change.places) else (0, 1)
        formers = [one for one in olds[: len(change.places[OLD])] if one is olds[0] or one.role.is_content]
        before = "\n".join(entry.text for entry in formers) if change.kind != ADDED else ""
        folds = DANGEROUS.isdisjoint(flags)
        is_short = len(row.text.split()) < _FEWEST_WORDS
        can_move = (
            change.kind in (ADDED, REMOVED) and row.role == Role.STATEMENT and not (olds + news)[0].shape
        )
        return row._replace(
            line=line,
            end_line=max(row.end_line, line),
            flags=" ".join(flags),
            change=change.kind,
            # Only in a daily note does the time in the file say since when it waits.
            changed_at=row.created if change.kind == ADDED and self._document.day else row.changed_at,
            before=before,
            group_key=row.group_key * folds,
            grounds=row.grounds * folds,
            statements=digests_of([row.text], row.topic) if side == NEW else "",
            shown=digest_of(change.kind, *([entry.lines for entry in some] for some in (olds, news))),
            place=place,
            link=digest_of(row.text.split(), is_short and row.heading) if can_move else "",
        )

    def _present(self, place: int, change: Change | None) -> EntryRow:
        from reclaw_tui.signals.pairs.likeness import is_reading

        current, document, judge = self._tracked.current, self._document, self._judge
        entry, flags = current.entries[place], judge.of(place)
        remarked = _REMARKS.intersection(flags)
        # The memory of a project that is gone is decided by the folder, so that flag prevents no fold.
        folds = change is not None and change.kind == ADDED and remarked <= {"orphaned"}
        is_statement = entry.role is Role.STATEMENT and not judge.introduces(place)
        scope = PROJECT + entry.project if entry.project else self._store.scope
        shape, is_standing = "", False
        with Guard() as guard:
            shape = self._shape(scope, entry.text) if entry.role.is_content else ""
            is_standing = not (document.day and is_reading(entry.text))
        flags = in_order({*flags, UNCHECKED}) if guard.failure else flags
        is_compared = is_statement and not entry.shape and HINTS.union(remarked, ["risky"]).issuperset(flags)
        if entry.shape and shape:
            group = log_key(CHANGES, shape)
        else:
            group = "" if judge.is_among_logs(entry) or not folds else self._group(place)
        digest = self._flags.own(entry)[0]
        is_suggested = folds and not judge.is_step(place)
        return _as_read(self._blank, document, current, place)._replace(
            status=ACCEPTED if entry.role.is_content or flags else UNLISTED,
            flags=" ".join(flags),
            group_key=group if folds else "",
            grounds=next((flag for flag in ("noise", "duplicate") if flag in flags), "") * is_suggested,
            cut=self._use is not None and self._use.lacks(range(entry.start, entry.end)),
            origin=self._origin(entry) if is_compared else "",
            shape=shape,
            standing=is_standing,
            version=digest_of(digest, "" if entry.parent is None else current.ids[entry.parent]),
            scope=scope,
        )

    def _shape(self, scope: str, text: str) -> str:
        """What several projects or agents each say once is no log."""
        return shape_of(text) + (digest_of(scope)[:6] if self._store.is_found else "")

    def _origin(self, entry: Entry) -> Origin:
        if entry.channel:
            return Origin.SYNCED
        return Origin.LOADED if self._document.loaded else Origin.DAILY if self._document.day else Origin.NOTE

    def _group(self, place: int) -> str:
        current = self._tracked.current
        headings = [current.ids[n] for n in current.above(place) if current.entries[n].role is Role.HEADING]
        path = "" if self._document.is_one_entry else self._document.path
        return SECTION + digest_of(self._store.key, path, headings[:1])[:12]

    def _absent(self, gone: Departed) -> EntryRow:
        lines, subject = tuple(gone.lines.split("\n")), tuple(gone.subject.split(APART))
        entry = Entry(gone.words, lines, 0, Role(gone.role), subject=subject)
        digest, flags = self._flags.own(entry)
        shape = ""
        with Guard():
            shape = self._shape(self._store.scope, gone.words)
        return self._blank._replace(
            id=gone.id,
            role=gone.role,
            status=FORGOTTEN,
            text=gone.words,
            heading=gone.heading,
            subject=gone.subject,
            flags=flags,
            created=gone.at,
            changed_at=gone.at,
            shape=shape,
            version=digest_of(digest, None),
            about=gone.about,
        )

    def _of_empty_file(self, change: Change) -> EntryRow:
        status = UNLISTED if change.kind == ADDED else LEFT
        return self._blank._replace(
            id=change.id,
            role=Role.STRUCTURE.value,
            status=status,
            text=_EMPTY,
            created=self._moment,
            changed_at=self._moment,
            version=change.kind,
        )
