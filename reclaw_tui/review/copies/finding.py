"""Finding where else memory says a statement."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from reclaw_tui.model.changes import Removal
from reclaw_tui.model.entries import Role
from reclaw_tui.model.items import Item
from reclaw_tui.model.records import Record, Summary
from reclaw_tui.review.entries.rows import UNLISTED, EntryRow
from reclaw_tui.review.entries.texts.ids import key_of
from reclaw_tui.review.queues import Queues
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.copies import copies_in
from reclaw_tui.text.statements import as_said, is_fragment, words_in


class Copy(NamedTuple):
    key: str
    # For the operator.
    name: str
    holder: EntryRow | Record | Summary | Item
    # It was made from what is removed, or the other way round, so it goes too.
    follows: bool
    # It is an ordinary item of the same kind that says just the same.
    is_twin: bool = False


def without(summary: Summary, text: str) -> dict[str, object]:
    """The fields of a summary that change when a statement leaves it."""
    words = words_in(text)

    def stays(said: str) -> bool:
        own = words_in(said)
        return (
            own != words
            and (is_fragment(own) or own not in words)
            and (is_fragment(words) or words not in own)
        )

    kept = {
        "outcome": summary.outcome * stays(summary.outcome),
        "decisions": tuple(filter(stays, summary.decisions)),
        "blockers": tuple(filter(stays, summary.blockers)),
    }
    return {name: value for name, value in kept.items() if value != getattr(summary, name)}


def _quotes(row: EntryRow, removal: Removal) -> bool:
    """Whether it has the whole statement, and under no heading but the statement's own."""
    for start, _ in copies_in(row.text, as_said(removal.text)):
        heading = row.text[:start].split(": ")[1:-1]
        if not (heading and removal.topic) or words_in(heading[-1]) in words_in(removal.topic):
            return True
    return False


class Finder:
    def __init__(self, stores: Stores, queues: Queues) -> None:
        self._stores = stores
        self._queues = queues

    def copies(self, removal: Removal, leaving: Collection[str]) -> list[Copy]:
        """`leaving` are the keys of the items that the decision covers itself."""
        if not (words := words_in(removal.text)).strip():
            return []
        found = (
            *self._entries(removal, words),
            *self._stored(removal, words),
            *self._memories(removal, words),
        )
        copies = [copy for copy in found if copy.key not in leaving]
        if any(copy.is_twin for copy in copies) and not removal.session:
            # Only a repeat is being removed, and the rest are copies of what stays.
            return [copy._replace(follows=False) for copy in copies]
        return copies

    def _entries(self, removal: Removal, words: str) -> Iterator[Copy]:
        for row in self._queues.entries.table.holding(as_said(removal.text)):
            own, is_generated = words_in(row.text), row.role == Role.GENERATED
            if (
                removal.folder not in ("", row.folder)
                or words not in own
                or (row.status == UNLISTED and not is_generated)
            ):
                continue
            is_same = own == words
            is_about_it = row.derived or row.topic == removal.topic
            if is_fragment(words) and not (own.endswith(words) if is_generated else is_same and is_about_it):
                continue
            is_synced = bool(row.channel and removal.channel) and row.path != removal.path
            is_made = bool(row.derived) or is_synced
            follows = (is_generated and _quotes(row, removal)) or (
                is_same and is_made and not removal.reworded
            )
            is_twin = is_same and bool(removal.folder) and (row.path == removal.path or not is_made)
            yield Copy(key_of(row.id), f"{row.path}:{row.line}", row, follows, is_twin and not is_generated)

    def _stored(self, removal: Removal, words: str) -> Iterator[Copy]:
        index, stores = self._queues.index, self._stores
        own_summary = stores.summaries.get(removal.session) if removal.session else None
        linked = map(stores.records.get, removal.linked)
        holding = map(index.stored, index.texts.holding(as_said(removal.text)))
        for value in dict.fromkeys(filter(None, (own_summary, *linked, *holding))):
            in_session = value.session_id == removal.session != "" and not removal.reworded
            holds = not is_fragment(words) and words in words_in(value.text)
            if isinstance(value, Summary):
                if (follows := in_session and bool(without(value, removal.text))) or holds:
                    yield Copy(
                        f"summary:{value.session_id}", f"the summary of {value.session_id}", value, follows
                    )
                continue
            is_same = words_in(value.details or value.summary) == words
            is_synced = bool(removal.channel) and not removal.reworded
            follows = value.id in removal.linked or (is_same and (in_session or is_synced))
            if follows or holds or is_same:
                is_twin = is_same and not follows and removal.key.startswith("record:")
                yield Copy(f"record:{value.id}", value.id, value, follows, is_twin)

    def _memories(self, removal: Removal, words: str) -> Iterator[Copy]:
        if not is_fragment(words):
            for item in self._queues.item_cache.active_holding(max(words.split(), key=len)):
                if words in words_in(item.text):
                    yield Copy(
                        item.key, item.id, item, False, removal.key.startswith(item.key.partition(":")[0])
                    )
