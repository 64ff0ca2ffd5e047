"""Giving an outdated name its new one, in every entry of the project that has it."""

from collections.abc import Iterator
from typing import NamedTuple

from reclaw_tui.model.changes import Decision
from reclaw_tui.model.detail import Block, section
from reclaw_tui.model.entries import Lines, Role
from reclaw_tui.model.errors import Refused, Stale
from reclaw_tui.model.items import Item
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.deciding.decisions import Plan
from reclaw_tui.review.deciding.outcome import Job
from reclaw_tui.review.entries.texts.ids import key_of
from reclaw_tui.review.kinds.blocks import difference
from reclaw_tui.signals.code_names import Name, Sort, current_uses
from reclaw_tui.text.phrases import counted, listed, quoted


class _Edit(NamedTuple):
    folder: str
    path: str
    id: str
    before: Lines
    after: Lines


class Renaming:
    """Of the names in one entry whose new names git knows. Raises Refused if there is none."""

    def __init__(self, backend: Backend, item: Item) -> None:
        self._backend, self._index, self._project = backend, backend.queues.entries, item.project
        with backend.lock:
            gone = backend.context.truth.gone.get(item.id, ())
            self._names = {Name(Sort(one.sort), one.name): one.now for one in gone if one.now}
            if not self._names:
                why = "Git knows no new name for what it names" if gone else "It is not outdated"
                raise Refused(f"{why}, so there is nothing to rename in {quoted(item.title)}.")
            self._edits = list(self._planned())
        self.title = listed(f"{name.text} to {new}" for name, new in self._names.items())
        self.count = len(self._edits)

    def _planned(self) -> Iterator[_Edit]:
        """Of each entry, with the headings above it and its line in an index."""
        seen: set[tuple[str, str, str]] = set()
        for name, gone in self._backend.context.truth.gone.items():
            own = [Name(Sort(one.sort), one.name) for one in gone]
            row = self._index.table.get(name)
            if row is None or row.project != self._project or self._names.keys().isdisjoint(own):
                continue
            tracked = self._index.tracked(row.folder, row.path)
            current = tracked.current
            above = current.above(current.places[name]) if name in current.places else ()
            headings = (current.ids[n] for n in above if current.entries[n].role is Role.HEADING)
            places = [(row.path, one) for one in (*headings, name) if (row.folder, row.path, one) not in seen]
            seen.update((row.folder, *place) for place in places)
            if index := tracked.store.index_of(row.path):
                lines = self._index.tracked(row.folder, index).current.lines_about(row.path)
                places += ((index, line) for line in lines)
            for path, entry in places:
                text = self._index.tracked(row.folder, path).current
                after = before = text.entries[text.places[entry]].lines if entry in text.places else ()
                for old in sorted(self._names.keys() & own, key=lambda one: -len(one.text)):
                    said = "\n".join(after)
                    for start, end in reversed(list(current_uses(said, old, self._project))):
                        said = said[:start] + self._names[old] + said[end:]
                    after = tuple(said.split("\n")) * bool(before)
                yield from [_Edit(row.folder, path, entry, before, after)] * (after != before)

    def blocks(self) -> list[Block]:
        shown: list[Block] = []
        for edit in self._edits:
            pairs = (pair for pair in zip(edit.before, edit.after, strict=True) if pair[0] != pair[1])
            subagent = self._index.document_stores[edit.folder].subagent
            label = f"{subagent}/{edit.path}".removeprefix("/")
            shown += section(label, *(line for pair in pairs for line in difference(*pair)))
        return shown

    def _decision(self) -> Decision:
        edits = self._index.edits(edit[:2] for edit in self._edits)
        for edit in self._edits:
            file = edits.of(edit.folder, edit.path)
            if edit.id not in file.tracked.current.places or file.entry(edit.id).lines != edit.before:
                raise Stale(f"{edit.path} has changed since it was shown.")
            file.correct(edit.id, edit.after)
        subjects = tuple(key_of(edit.id) for edit in self._edits)
        note = f"It is {listed(self._names.values())} now, in {counted(self.count, 'entry')}."
        return Decision(
            "rename", listed(name.text for name in self._names), subjects, tuple(edits.changes()), note
        )

    def job(self) -> Job:
        return self._backend.decisions.apply("rename", [Plan("", "", self._decision)])
