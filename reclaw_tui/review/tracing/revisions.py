"""From two states of a file to what became of each of its entries."""

from collections.abc import Iterator

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.recall.index import fts
from reclaw_tui.recall.index.trace_index import Revision, wording
from reclaw_tui.review.entries.documents import DocumentStore

# How much of the shorter of two entries must be in the other, for one to be a rewording.
_ALIKE = 0.6
_MOST_COMPARED = 2500


def texts_in(store: DocumentStore, path: str, text: str) -> dict[str, str]:
    """By its wording."""
    try:
        entries = store.content_of(path, text.encode(errors="replace")).entries if text.strip() else ()
    except Unreadable:
        return {}
    return {wording(entry.text): entry.text for entry in entries if entry.role.is_content or entry.about}


def revisions(store: DocumentStore, path: str, before: str | None, after: str) -> Iterator[Revision]:
    old, new = texts_in(store, path, before or ""), texts_in(store, path, after)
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
