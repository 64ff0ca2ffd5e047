"""From two states of a file to what became of each of its entries."""

from collections.abc import Iterator, Sequence

from reclaw_tui.model.entries import Entry, Role
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.recall.index import fts
from reclaw_tui.recall.index.trace_index import Revision, wording
from reclaw_tui.review.entries.documents import DocumentStore

# How much of the shorter of two entries must be in the other, for one to be a rewording.
_ALIKE = 0.6
_MOST_COMPARED = 2500


def _entries_in(store: DocumentStore, path: str, text: str) -> Sequence[Entry]:
    try:
        return store.content_of(path, text.encode(errors="replace")).entries if text.strip() else ()
    except Unreadable:
        return ()


def _texts_in(entries: Sequence[Entry]) -> dict[str, str]:
    """By its wording."""
    return {wording(entry.text): entry.text for entry in entries if entry.role.is_content or entry.about}


def _around(entries: Sequence[Entry]) -> list[str]:
    """What the agent reads with them: their headings, and a topic's description."""
    found = (one.text if one.role is Role.HEADING else one.aside.partition("\n")[2] for one in entries)
    return list(filter(None, found))


def revisions(store: DocumentStore, path: str, before: str | None, after: str) -> Iterator[Revision]:
    sides = _entries_in(store, path, before or ""), _entries_in(store, path, after)
    old, new = map(_texts_in, sides)
    known = {*_around(sides[0]), *new.values()}
    yield from (Revision(text, "", before is not None) for text in _around(sides[1]) if text not in known)
    gone = [text for key, text in old.items() if key not in new]
    come = [text for key, text in new.items() if key not in old]
    # The only entry of a file, or of a replaced stretch, is what it was before, whatever its words.
    is_alone = len(old) == len(new) == 1
    terms = (
        {text: fts.sought(text) for text in (*gone, *come)} if len(gone) * len(come) <= _MOST_COMPARED else {}
    )

    def likeness(one: str, other: str) -> float:
        ours, theirs = terms[one], terms[other]
        return len(ours & theirs) / (min(len(ours), len(theirs)) or 1)

    for text in come:
        former = max(gone, key=lambda other: likeness(text, other), default="") if terms else ""
        if former and (is_alone or likeness(text, former) >= _ALIKE):
            gone.remove(former)
            yield Revision(text, former, True)
        else:
            yield Revision(text, "", before is not None)
    yield from (Revision("", text, True) for text in gone)
