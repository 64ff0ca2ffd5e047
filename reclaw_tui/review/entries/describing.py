"""What is said of each entry of a tracked document: its flags, its age, and the row that it folds into."""

from collections.abc import Iterator, Mapping, Sequence

from reclaw_tui.model.clock import now
from reclaw_tui.model.entries import Content, Document, Entry, PromptUse, Role
from reclaw_tui.model.flags import DANGEROUS, HINTS
from reclaw_tui.model.items import CHANGES
from reclaw_tui.model.statements import APART, PROJECT, Origin
from reclaw_tui.review.entries.known import Known, subject_of
from reclaw_tui.review.entries.rows import ACCEPTED, FORGOTTEN, GENERATED, LEFT, EntryRow
from reclaw_tui.review.entries.tracking import ADDED, EDITED, Tracked
from reclaw_tui.review.flagging import Concern, Flagger, flags_of, in_order
from reclaw_tui.review.shapes import log_key
from reclaw_tui.signals.likeness import is_reading
from reclaw_tui.signals.moments import is_momentary
from reclaw_tui.storage.folder import version_of
from reclaw_tui.text.shapes import shape_of
from reclaw_tui.text.statements import digests_of
from reclaw_tui.text.union import wording_of

_DAY = 86_400


def _digest(*parts: object) -> str:
    return version_of(repr(parts).encode(errors="replace"))


def concerns_of(flagger: Flagger, lines: Sequence[str], text: str, role: Role, loaded: bool) -> list[Concern]:
    """The agent reads every line, so what is dangerous is sought in the markers too."""
    concerns = flagger.of_text(text)
    if len(whole := "\n".join(lines)) > len(text) + 8 and any(
        mark in whole for mark in ("<!--", "]", "\n---")
    ):
        found = {concern.flag for concern in concerns}
        concerns += (one for one in flagger.of_text(whole) if one.flag in DANGEROUS and one.flag not in found)
    if not role.is_content:
        return [concern for concern in concerns if concern.flag in DANGEROUS]
    # USER.md is itself one of the files that an echo repeats.
    return [concern for concern in concerns if not (loaded and concern.flag == "echo")]


class Flags:
    """Of the entries of one document."""

    def __init__(
        self, flagger: Flagger, document: Document, content: Content, cached: Mapping[str, str]
    ) -> None:
        """`cached` has the own flags of lines that were judged before, by their digest."""
        self._flagger, self._loaded, self._cached = flagger, document.loaded, dict(cached)
        self._entries = content.entries
        self._parents = {entry.parent for entry in content.entries}
        self._logs = {entry.heading for entry in content.entries if entry.shape}
        self._is_daily = document.day is not None
        self._repeats: set[int] = set()
        said = set()
        for place, entry in enumerate(content.entries):
            if entry.role.is_content and not self.introduces(place):
                # The lines of a log repeat one another by design.
                key = (wording_of(entry.text), entry.subject if entry.shape else entry.topic)
                if key in said:
                    self._repeats.add(place)
                said.add(key)

    def introduces(self, place: int) -> bool:
        """Whether it says nothing without the entries that follow."""
        entry, following = self._entries[place], self._entries[place + 1 : place + 2]
        siblings = (other for other in following if other.parent == entry.parent)
        return place in self._parents or any(
            other.topic[:-1] == entry.topic != other.topic for other in siblings
        )

    def is_among_logs(self, entry: Entry) -> bool:
        """A log's lines fold by their shape, and the odd one out must not fold with its neighbours."""
        return entry.heading in self._logs

    def own(self, lines: Sequence[str], text: str, role: Role) -> tuple[str, str]:
        digest = _digest(lines, role.is_content)
        if digest not in self._cached:
            self._cached[digest] = " ".join(
                flags_of(concerns_of(self._flagger, lines, text, role, self._loaded))
            )
        return digest, self._cached[digest]

    def of(self, place: int) -> tuple[str, ...]:
        entry = self._entries[place]
        if entry.role is Role.PART:
            return ()
        flags = set(self.own(entry.lines, entry.text, entry.role)[1].split())
        if self.introduces(place):
            flags.discard("noise")
        found = {
            "duplicate": place in self._repeats,
            "wrapper": entry.role is Role.TURN,
            # A daily note is the very place for the state of a moment.
            "transient": not (self._is_daily or flags)
            and entry.role is Role.STATEMENT
            and is_momentary(entry.text),
            **{flag: True for flag, _ in entry.remarks},
        }
        flags.update(flag for flag, holds in found.items() if holds and flag not in self._flagger.rules.off)
        return in_order(flags) if flags else ()

    def is_dangerous(self, lines: Sequence[str]) -> bool:
        return bool(self.own(lines, "\n".join(lines), Role.STRUCTURE)[1])


def rows_of(tracked: Tracked, flags: Flags, use: PromptUse | None) -> Iterator[EntryRow]:
    """For what is in the file and worth listing, and for what has left it and can come back."""
    line = 0
    for one in tracked.known.values():
        if one.role is Role.PART:
            continue
        change = tracked.change_of(one, flags.is_dangerous)
        if (entry := tracked.entry(one.id)) is not None:
            line = entry.end
            row = _present(tracked, one, entry, change, flags)
            if entry.role.is_content or row.flags or change:
                is_cut = use is not None and entry.start < use.cut.stop and entry.end > use.cut.start
                yield row._replace(cut=True) if is_cut else row
            elif entry.role is Role.GENERATED:
                yield row._replace(status=GENERATED)
        elif change or (one.gone and (one.role.is_content or flags.is_dangerous(one.lines))):
            yield _absent(tracked, one, change, line + 1, flags)


def _before(tracked: Tracked, one: Known) -> str:
    parts = (one, *tracked.parts_of(one.id))
    return "\n".join(tracked.store.words(part.reviewed.lines) for part in parts if part.reviewed)


def _present(tracked: Tracked, one: Known, entry: Entry, change: str, judge: Flags) -> EntryRow:
    place, document = tracked.places[one.id], tracked.document
    flags = judge.of(place)
    if change and _has_come_back(tracked, one):
        flags = in_order({*flags, "forgotten-before"})
    # What is added under an old date is new all the same, and a day to come is one that it speaks of.
    stated = entry.time if one.first_look or document.day or entry.shape or entry.promoted else None
    created = stated if stated and stated < now() + _DAY else one.at
    if not (one.first_look or entry.timed) and created <= one.at < created + _DAY:
        created = one.at
    remarked = {flag for flag, _ in entry.remarks}
    # Orphans come by the folder.
    folds = change == ADDED and DANGEROUS.isdisjoint(flags) and remarked <= {"orphaned"}
    is_statement = entry.role is Role.STATEMENT and not judge.introduces(place)
    is_compared = is_statement and not entry.shape and HINTS.union(remarked).issuperset(flags)
    scope = PROJECT + entry.project if entry.project else tracked.store.scope
    shape = _shape_in(scope, tracked, entry.text) if entry.role.is_content else ""
    if entry.shape and shape:
        group = log_key(CHANGES, shape)
    else:
        group = "" if judge.is_among_logs(entry) or not folds else _group(tracked, one)
    before = _before(tracked, one) if change == EDITED else ""
    digest, own_flags = judge.own(entry.lines, entry.text, entry.role)
    return EntryRow(
        id=one.id,
        source=tracked.store.name,
        folder=tracked.store.key,
        path=document.path,
        line=entry.start + 1,
        end_line=min(entry.end, len(tracked.content.lines)),
        role=entry.role.value,
        status=ACCEPTED,
        text=entry.text,
        heading=entry.heading,
        subject=APART.join(entry.subject),
        topic=APART.join(entry.topic),
        channel=entry.channel,
        derived=entry.promoted or entry.role is Role.GENERATED,
        digest=digest,
        own_flags=own_flags,
        flags=" ".join(flags),
        created=created,
        change=change,
        # Only in a daily note does the time in the file say since when it waits.
        changed_at=created if change == ADDED and document.day else one.at,
        before=before,
        group_key=group if folds else "",
        grounds=next((flag for flag in ("noise", "duplicate") if flag in flags), "") if folds else "",
        cut=False,
        origin=_origin(entry, document) if is_compared else "",
        shape=shape,
        standing=not (document.day and is_reading(entry.text)),
        dated=bool(stated) and not document.loaded,
        version=_digest(digest, one.parent),
        statements=digests_of([entry.text], APART.join(entry.topic)) if change else "",
        project=entry.project or tracked.store.project,
        scope=scope,
        claim=entry.claim,
    )


def _has_come_back(tracked: Tracked, one: Known) -> bool:
    """A file that is one entry may have been written anew, under a name that was once forgotten."""
    if not (one.reviewed and one.gone):
        return False
    former = tracked.store.words(one.reviewed.lines)
    return not tracked.document.is_one_entry or wording_of(former) == wording_of(one.text)


def _shape_in(scope: str, tracked: Tracked, text: str) -> str:
    """What several projects or agents each say once is no log."""
    return shape_of(text) + (_digest(scope)[:6] if tracked.store.is_found else "")


def _origin(entry: Entry, document: Document) -> Origin:
    if entry.channel:
        return Origin.SYNCED
    return Origin.LOADED if document.loaded else Origin.DAILY if document.day else Origin.NOTE


def _group(tracked: Tracked, one: Known) -> str:
    headings = [above.id for above in subject_of(one.parent, tracked.known) if above.role is Role.HEADING]
    path = "" if tracked.document.is_one_entry else tracked.document.path
    return "section-" + _digest(tracked.store.key, path, headings[-1:])[:12]


def _absent(tracked: Tracked, one: Known, change: str, line: int, judge: Flags) -> EntryRow:
    lines, parent = one.reviewed[:2] if one.reviewed else (one.lines, one.parent)
    text, subject = tracked.store.words(lines), subject_of(parent, tracked.known)
    digest, flags = judge.own(lines, text, one.role)
    return EntryRow(
        id=one.id,
        source=tracked.store.name,
        folder=tracked.store.key,
        path=tracked.document.path,
        line=line,
        end_line=line,
        role=one.role.value,
        status=LEFT if change else FORGOTTEN,
        text=text,
        heading=next((above.text for above in reversed(subject) if above.role is Role.HEADING), ""),
        subject=APART.join(above.text.partition("\n")[0] for above in subject),
        topic="",
        channel="",
        derived=False,
        digest=digest,
        own_flags=flags,
        flags=flags,
        created=one.left_at or one.at,
        change=change,
        changed_at=one.left_at or one.at,
        before=text if change else "",
        group_key="",
        grounds="",
        cut=False,
        origin="",
        shape=_shape_in(tracked.store.scope, tracked, text),
        project=tracked.store.project,
        version=_digest(digest, None),
    )
