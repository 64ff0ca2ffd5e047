"""Telling from a decision's changes which statements it takes out of memory."""

from collections.abc import Iterator
from dataclasses import replace

from reclaw_tui.model.changes import Decision, FileChange, RemoteChange, Removal, RowChange, TextChange
from reclaw_tui.model.records import Record, Summary
from reclaw_tui.review.entries.rows import ACCEPTED, EntryRow
from reclaw_tui.review.entries.texts.ids import key_of, name_in
from reclaw_tui.review.queues import Queues
from reclaw_tui.storage.sqlite import schema
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.statements import words_in

# Accepting covers an agent's request to forget. A merge keeps its sources' words.
_REMOVING = ("forget", "reject", "accept", "keep-newer", "keep-older", "keep-side", "edit")


def of_stored(value: Record | Summary) -> list[Removal]:
    if isinstance(value, Record):
        return [Removal(f"record:{value.id}", value.details or value.summary, session=value.session_id)]
    texts = list(dict.fromkeys(filter(None, value.statements))) or [value.goal]
    return [
        Removal(f"summary:{value.session_id}", t, session=value.session_id, linked=value.linked_ids)
        for t in texts
    ]


def of_entry(row: EntryRow) -> Removal:
    return Removal(key_of(row.id), row.text, False, row.topic, row.folder, row.path, row.channel)


def removals_of(decision: Decision, stores: Stores, queues: Queues) -> list[Removal]:
    """Call it before the decision is applied."""
    if decision.action not in _REMOVING:
        return []
    return [*_of_rows(decision, stores), *_of_lines(decision, queues), *_of_others(decision, stores)]


def _of_rows(decision: Decision, stores: Stores) -> Iterator[Removal]:
    rows = [change for change in decision.changes if isinstance(change, RowChange)]
    is_forgetting = any(row.after and row.after.get("cause") == "forgotten" for row in rows)
    for row in rows:
        value = stores.records.get(row.key) if row.table == schema.RECORDS else None
        if row.after is None and (is_forgetting or decision.action.startswith("keep-")):
            summary = stores.summaries.get(row.key) if row.table == schema.SUMMARIES else None
            yield from (removal for one in (value, summary) if one for removal in of_stored(one))
        elif value and row.after and decision.action == "edit":
            details = str(row.after.get("details", value.details))
            if words_in(value.details) not in words_in(details):
                yield replace(of_stored(value)[0], reworded=True)


def _of_lines(decision: Decision, queues: Queues) -> Iterator[Removal]:
    """Words that the same decision puts elsewhere are not removed."""
    files = [change.file for change in decision.changes if isinstance(change, TextChange) and change.file]
    before, after = (
        {(one.id, one.text.strip()) for file in files for one in file[side].blocks} for side in (0, 1)
    )
    names, added = {name for name, _ in before - after}, "".join(words_in(text) for _, text in after - before)
    for name in (name for name in map(name_in, decision.subjects) if name in names):
        row = queues.entries.table.get(name)
        if row and row.status == ACCEPTED and words_in(row.text) not in added:
            yield replace(of_entry(row), reworded=decision.action in ("edit", "accept"))


def _of_others(decision: Decision, stores: Stores) -> Iterator[Removal]:
    for change in decision.changes:
        if isinstance(change, RemoteChange) and change.before and not change.after:
            yield Removal(decision.subjects[0], str(change.before["content"]))
        elif isinstance(change, FileChange) and (folder := stores.folders.get(change.folder)):
            key = folder.key(change.path)
            if key in decision.subjects and (text := folder.retracted(change)):
                yield Removal(key, text)
