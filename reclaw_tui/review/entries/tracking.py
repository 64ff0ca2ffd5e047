"""One document as it is now, set against its history: which entries are new, edited or removed."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from reclaw_tui.model.entries import Content, Document, Entry, Lines, Role
from reclaw_tui.review.entries.alignment import Alignment
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.ids import entry_id
from reclaw_tui.review.entries.known import Known, subject_of
from reclaw_tui.storage.entry_history import Reviewed, Version
from reclaw_tui.text.safe import collapse

ADDED, EDITED, REMOVED = "added", "edited", "removed"
_FENCE = re.compile(r"^\s*(?:```|~~~)", re.MULTILINE)
_NUMBERED = re.compile(r"\s*(\d{1,9})[.)]\s")


def _meaning(text: str) -> str:
    """In code, the spacing is part of it."""
    return text if _FENCE.search(text) else collapse(text)


def _number(lines: Lines) -> int | None:
    return int(found[1]) if (found := _NUMBERED.match(lines[0])) else None


def identified(
    store: DocumentStore, document: Document, content: Content, known: dict[str, Known]
) -> tuple[list[str], dict[str, str]]:
    """The id of each entry; and for those that were merged, the id of what they are now part of."""
    if document.is_one_entry:
        return [entry_id(store.key, content.path, "", 1)] * len(content.entries), {}
    alignment = Alignment(known, content.entries, store.words)
    copies: Counter[str] = Counter()
    ids = []
    for place, entry in enumerate(content.entries):
        name = alignment.ids.get(place)
        while name is None or (name in known and place not in alignment.ids):
            copies[entry.text] += 1
            name = entry_id(store.key, content.path, entry.text, copies[entry.text])
        ids.append(name)
    return ids, {name: ids[place] for name, place in alignment.merged.items()}


@dataclass(frozen=True)
class Tracked:
    store: DocumentStore
    document: Document
    content: Content
    # Of the content's entries.
    ids: Sequence[str]
    # Every entry that it has had, in the order of the file.
    known: dict[str, Known]

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.ids)}

    def entry(self, name: str) -> Entry | None:
        return self.content.entries[self.places[name]] if name in self.places else None

    @cached_property
    def _parts(self) -> dict[str, list[Known]]:
        parts: dict[str, list[Known]] = {}
        for one in self.known.values():
            if one.merged_into and one.missed:
                parts.setdefault(one.merged_into, []).append(one)
        return parts

    @cached_property
    def reordered(self) -> set[str]:
        """The numbered steps that have changed places. One that is only renumbered has not."""
        lists: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for one in map(self.known.__getitem__, self.ids):
            if one.reviewed and _number(one.lines) and (former := _number(one.reviewed.lines)):
                lists[one.parent].append((former, one.id))
        ordered = (
            zip(steps, sorted(steps, key=lambda step: step[0]), strict=True) for steps in lists.values()
        )
        return {step[1] for steps in ordered for step, expected in steps if step != expected}

    def parts_of(self, name: str) -> list[Known]:
        """The entries whose words it has taken in."""
        return self._parts.get(name, [])

    def under(self, name: str) -> list[str]:
        """The entries that would go with it."""
        places, entries = {self.places[name]}, self.content.entries
        for place in range(self.places[name] + 1, len(entries)):
            if entries[place].parent not in places:
                break
            places.add(place)
        return [self.ids[place] for place in sorted(places)[1:]]

    def has_moved(self, one: Known) -> bool:
        """To another subject. A section takes its subject with it."""
        if one.reviewed is None or one.reviewed.parent == one.parent or not one.role.is_content:
            return False
        if (former := self.known.get(one.reviewed.parent)) and former.merged_into == one.parent != "":
            return False
        before, now = (subject_of(parent, self.known) for parent in (one.reviewed.parent, one.parent))
        return [above.text for above in before] != [above.text for above in now]

    def change_of(self, one: Known, is_dangerous: Callable[[Sequence[str]], bool]) -> str:
        """`is_dangerous` judges lines that would otherwise pass unseen."""
        if one.role is Role.PART:
            return ""
        if not one.present:
            into = self.known.get(one.merged_into)
            is_shown = into is not None and into.present and bool(self.change_of(into, is_dangerous))
            return REMOVED if one.missed and one.role.is_content and not is_shown else ""
        if one.reviewed is None or one.gone:
            return ADDED if one.role.is_content or is_dangerous(one.lines) else ""
        if one.reviewed.lines == one.lines:
            return EDITED if self.has_moved(one) else ""
        reworded = _meaning(self.store.words(one.reviewed.lines)) != _meaning(one.text)
        reworded = reworded or one.id in self.reordered
        reworded = reworded or self.store.fields(one.reviewed.lines) != self.store.fields(one.lines)
        if reworded and one.role is not Role.GENERATED:
            return EDITED
        worse = is_dangerous(one.lines) and (reworded or not is_dangerous(one.reviewed.lines))
        return EDITED if worse or self.has_moved(one) else ""


def observe(
    store: DocumentStore,
    document: Document,
    content: Content,
    known: dict[str, Known],
    moment: float,
    first_look: bool,
    is_baseline: Callable[[int], bool],
) -> tuple[Tracked, list[Version]]:
    """With the versions that are new. `is_baseline` says of a new entry whether it needs no review."""
    ids, merged = identified(store, document, content, known)
    versions: list[Version] = []
    current: dict[str, Known] = {}
    for place, (name, entry) in enumerate(zip(ids, content.entries, strict=True)):
        parent, before = "" if entry.parent is None else ids[entry.parent], known.get(name)
        one = current[name] = Known(
            name, entry.lines, entry.text, entry.role, parent, entry.gap, moment, first_look
        )
        baseline = before is None and is_baseline(place)
        if before is None:
            one.inherited, one.reviewed = first_look, Reviewed(entry.lines, parent) if baseline else None
        else:
            one.inherited, one.reviewed, one.earlier = before.inherited, before.reviewed, before.earlier
            if not before.gone and (before.text == one.text or collapse(before.text) == collapse(one.text)):
                one.at, one.first_look = before.at, before.first_look
            if before.present and (before.lines, before.role, before.parent) == (one.lines, one.role, parent):
                one.at, one.first_look = before.at, before.first_look
                continue
            one.earlier = [*before.earlier, before.lines]
        versions.append(Version(name, one.at, one.lines, one.role, parent, "", one.first_look, baseline))
    # What is gone keeps its place, below the entry that it last followed.
    following: dict[str, list[Known]] = {}
    above = ""
    for name, one in known.items():
        if name in current:
            above = name
            continue
        if one.present or name in merged:
            one = replace(one, left_at=moment, merged_into=merged.get(name, ""))
            versions.append(Version(name, moment, (), one.role, merged_into=one.merged_into))
        following.setdefault(above, []).append(one)
    order = [*following.get("", ())]
    for name, one in current.items():
        order += (one, *following.get(name, ()))
    return Tracked(store, document, content, ids, {one.id: one for one in order}), versions
