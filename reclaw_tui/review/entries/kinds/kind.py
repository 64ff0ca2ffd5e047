"""Entries of an agent's files, as changes to review and as memory."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from reclaw_tui.model.changes import Decision
from reclaw_tui.model.detail import Alert, Block, Heading
from reclaw_tui.model.entries import Lines, Role
from reclaw_tui.model.errors import Refused, Stale
from reclaw_tui.model.flags import EXTERNAL, OUTDATED
from reclaw_tui.model.forms import Field, Form, Values
from reclaw_tui.model.items import ADDED, CHANGES, EDITED, MOVED, Item
from reclaw_tui.model.logs.traces import NamedSession
from reclaw_tui.model.records import Draft, Record
from reclaw_tui.model.statements import APART
from reclaw_tui.recall import ranking
from reclaw_tui.review.entries.kinds.actions import EntryActions, removes, tidied
from reclaw_tui.review.entries.kinds.detail import Details
from reclaw_tui.review.entries.rows import EntryRow
from reclaw_tui.review.entries.texts.ids import key_of
from reclaw_tui.review.entries.tracker import Tracked
from reclaw_tui.review.judging.evidence import where as where_of
from reclaw_tui.review.kinds.base import Kind, Options, Together, changed_on_disk
from reclaw_tui.text.phrases import counted, listed, quoted
from reclaw_tui.text.safe import collapse, well_formed
from reclaw_tui.text.secrets.lists import label_of
from reclaw_tui.text.union import wording_of

TEXT = "Text"
_ACTIONS = ("accept", "reject", "defer", "forget", "restore", "tidy", "revalidate")


class EntryKind(Kind):
    noun = "an entry of the notes"
    after_decision = (*_ACTIONS, "edit", "merge")
    shares_files = redacts = True

    def _checked(self, item: Item, row: EntryRow | None) -> EntryRow:
        """A change must still be all that was shown, and an entry of memory must say what it did."""
        if (
            row is None
            or item.version != (self.queues.entries.waiting.item_of(row) if item.change else row).version
        ):
            raise changed_on_disk(item)
        return row

    def _cached(self, item: Item) -> EntryRow:
        return self._checked(item, self.queues.entries.table.get(item.id))

    def _current(self, item: Item) -> tuple[Tracked, EntryRow]:
        """Its document as it is now, if the entry still is what was shown."""
        row = self._cached(item)
        return self.queues.entries.tracked(row.folder, row.path), self._cached(item)

    def _present(self, item: Item) -> tuple[Tracked, EntryRow]:
        tracked, row = self._current(item)
        if row.id not in tracked.current.places:
            raise Refused(f"{quoted(item.title)} has left {row.path}; bring it back first.")
        return tracked, row

    def _lines(self, item: Item) -> Lines:
        tracked, row = self._current(item)
        text = next((one for one in (tracked.current, tracked.reviewed) if row.id in one.places), None)
        return text.entries[text.places[row.id]].lines if text else tuple(row.text.split("\n"))

    def detail(self, item: Item, options: Options) -> list[Block]:
        try:
            return Details(self.queues).of_entry(item, *self._current(item))
        except Stale:
            raise
        except Refused as error:
            return [Heading(item.title), Alert(str(error))]

    def row_facts(self, item: Item) -> dict[str, object]:
        index = self.queues.entries
        if (row := index.table.get(item.id)) is None:
            return {}
        place = {
            "path": self._location(row),
            "line": row.line,
            "end_line": row.end_line,
            "heading": row.heading,
        }
        facts = {**place, "text": row.text, "cut": bool(row.cut), "owner": row.owner}
        if OUTDATED in item.flags:
            facts["gone"] = [
                {"name": one.name, "line": row.line + one.line, "commit": one.commit, "now": one.now or None}
                for one in self.context.truth.gone.get(item.id, ())
            ]
        if EXTERNAL in item.flags and (source := self.context.truth.outside.get(item.id)):
            facts["origin"] = {"session": source.session, "tool": source.tool, "passage": source.passage}
        if item.pane != CHANGES:
            return facts
        origin = index.waiting.origin_of(row.id)
        facts |= {
            "change": item.change,
            "before": (origin or row).before or None,
            "group": item.group_key or None,
        }
        facts["moved_from"] = self._location(origin or row) if item.change == MOVED else None
        if row.change == EDITED and row.before == row.text:
            # It differs in what is no part of its words, such as its front matter.
            with suppress(Refused, KeyError):
                difference = index.tracked(row.folder, row.path).difference
                sides = zip(
                    ("before", "text"), difference.texts, difference.changes[row.id].places, strict=True
                )
                facts |= {name: "\n".join(text.entries[places[0]].lines) for name, text, places in sides}
        lines = [one for one in index.waiting.partners_of(row.id) if one.about]
        before, after = (
            next(filter(None, said), None)
            for said in ((one.before for one in lines), (one.text for one in lines if one.is_present))
        )
        return facts | {"index_line": {"before": before, "text": after} if lines else None}

    def offers(self, item: Item) -> dict[str, str]:
        is_renamed = any(one.now for one in self.context.truth.gone.get(item.id, ()))
        is_doubted = OUTDATED in item.flags or (EXTERNAL in item.flags and not item.change)
        # One change seldom has another to merge with, and the footer is short.
        return (
            super().offers(item)
            | ({"merge": ""} if item.change else {})
            | {
                "rename": "rename" * (is_renamed and not item.copies),
                "revalidate": "still true" * is_doubted,
            }
        )

    def _location(self, row: EntryRow) -> str:
        return str(self.queues.entries.document_stores[row.folder].root / row.path)

    def facts(self, item: Item) -> dict[str, object]:
        row = self._cached(item)
        agent = next(iter(self.queues.entries.document_stores[row.folder].agents), None)
        return {**self.row_facts(item), "content": {"agent": agent, "heading": row.heading, "text": row.text}}

    def plain_text(self, item: Item) -> str:
        return self._cached(item).text

    def origin(self, item: Item) -> NamedSession | None:
        tracked, _ = self._current(item)
        return tracked.store.origin_of(tracked.current.content, self._lines(item))

    def stored_texts(self, item: Item) -> list[str]:
        """Of all that a change covers too."""
        index, texts = self.queues.entries, list[str]()
        for row in (self._current(item)[1], *index.waiting.partners_of(item.id)):
            tracked = index.tracked(row.folder, row.path)
            difference, names = tracked.difference, {row.id}
            if change := difference.changes.get(row.id):
                for side, ids in enumerate(difference.ids):
                    names.update(ids[n] for n in (*change.places[side], *difference.carried_by(change, side)))
            if (place := tracked.current.places.get(row.id)) is not None:
                above = tracked.current.above(place)
                names.update(tracked.current.ids[n] for n in above if "[REDACTED" in tracked.current.body(n))
            blocks = (
                *tracked.current.blocks,
                *reversed(list(self.stores.files.texts.blocks_of(tracked.file.id))),
            )
            own = [well_formed(one.text).replace("\0", "") for one in blocks if one.id in names]
            titles = (
                tuple(row.subject.split(APART)) if place is None else tracked.current.entries[place].titles
            )
            texts += (*own, *(label + text for text in own if (label := label_of(titles))))
            left = tracked.departed.get(row.id)
            texts += (row.aside, row.heading, *(left.subject.split(APART) if left else ()))
        return list(dict.fromkeys(filter(None, texts)))

    def file_of(self, item: Item) -> object:
        """All the files of one agent, since a change may span several."""
        return item.owner.partition("/")[0]

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        decision, _, refused = self.decide_together(action, [item], options)
        if decision is None:
            raise refused[item.key]
        return decision

    def decide_together(self, action: str, items: Sequence[Item], options: Options) -> Together:
        if action not in _ACTIONS:
            raise self.cannot(action)
        index, table = self.queues.entries, self.queues.entries.table
        known = [row for item in items if (row := table.get(item.id))]
        edits = index.edits(
            sorted(
                {(one.folder, one.path) for row in known for one in (row, *index.waiting.partners_of(row.id))}
            )
        )
        rows, stale = [], dict[str, Refused]()
        for item in items:
            try:
                rows.append((item, self._checked(item, table.get(item.id))))
            except Stale as error:
                stale[item.key] = error
        together = EntryActions(self.context, action, options).decide(rows, edits)
        return together._replace(refused=stale | together.refused)

    def dependents(self, action: str, items: Sequence[Item]) -> list[Item]:
        index, named = self.queues.entries, {item.id for item in items}
        names: dict[str, None] = {}
        rows = (
            row
            for item in items
            if item.change != MOVED and (row := index.table.get(item.id)) and removes(action, row)
        )
        for row in sorted(rows, key=lambda row: (row.folder, row.path)):
            with suppress(Refused, KeyError):
                current = index.tracked(row.folder, row.path).current
                under = (
                    current.under(current.places[row.id])
                    if row.role == Role.STATEMENT or action == "forget"
                    else []
                )
                names |= dict.fromkeys(current.ids[place] for place in under)
        rows = (row for name in names if name not in named and (row := index.table.get(name)))
        return [index.item(row) for row in rows if action == "forget" or row.change == ADDED]

    def form(self, item: Item) -> Form:
        tracked, row = self._present(item)
        others = (
            Field(*pair, aside=True) for pair in tracked.store.fields(row.path, self._lines(item)).items()
        )
        return Form(f"Edit {row.path}:{row.line}", "save", (Field(TEXT, row.text, 1), *others))

    def edit(self, item: Item, values: Values) -> Decision:
        own, *others = self.form(item).fields
        typed = {one.label: collapse(well_formed(values.get(one.label, one.value))) for one in others}
        fields = tuple(
            (one.label, typed[one.label]) for one in others if typed[one.label] != collapse(one.value)
        )
        if (text := _typed(values.get(TEXT, own.value))) == own.value and not fields:
            raise Refused(f"{quoted(item.title)} is unchanged.")
        decision = self.rewriting("edit", [item], text, fields)
        if others and others[0].value and not fields:
            return replace(
                decision, note=f"Its {others[0].label.lower()} still says {quoted(others[0].value)}."
            )
        return decision

    def tidying(self, item: Item) -> tuple[Draft, Draft]:
        _, row = self._present(item)
        before, after = (
            Draft(row.id, Record("note", "", text))
            for text in (row.text, tidied(row, self.queues.entries, self.queues.flagger))
        )
        return before, after

    def partners(self, item: Item) -> list[Item]:
        index, (_, row) = self.queues.entries, self._present(item)
        others = (index.table.get(match.document.id) for match in ranking.rank(index.table, row.text, 20, {}))
        return self.nearest(
            item, [index.item(other) for other in others if other and other.folder == row.folder]
        )

    def _in_merging_order(self, items: Sequence[Item]) -> list[Item]:
        """The first takes the merged text: one that is in every prompt, or else the first in its file."""

        def place(item: Item) -> tuple[bool, str, int]:
            tracked, row = self._present(item)
            return not tracked.document.loaded, row.path, row.line

        return sorted(items, key=place)

    def _union(self, items: Sequence[Item]) -> str:
        texts = [self._cached(item).text for item in items]
        words = [wording_of(text) for text in texts]
        # One whose words another has adds nothing.
        adding = [
            text
            for n, text in enumerate(texts)
            if not any(
                f" {words[n]} " in f" {other} " and (other != words[n] or m < n)
                for m, other in enumerate(words)
            )
        ]
        if any("\n" in text for text in adding):
            return "\n".join(adding)
        return " ".join([text + "." * text[-1].isalnum() for text in adding[:-1]] + adding[-1:])

    def merge_form(self, items: Sequence[Item]) -> Form:
        items = self._in_merging_order(items)
        first = self._cached(items[0])
        hint = "replacing " + listed(f"{row.path}:{row.line}" for row in map(self._cached, items[:6]))
        title = f"Merge {counted(len(items), 'entry')} into {first.path}:{first.line}"
        return Form(title, "merge", (Field(TEXT, self._union(items), 1, hint),))

    def merge(self, items: Sequence[Item], values: Values | None, options: Options) -> Decision:
        """There is no pending state for an entry, so the plain union is written at once."""
        items = self._in_merging_order(items)
        return self.rewriting("merge", items, _typed((values or {}).get(TEXT, self._union(items))))

    def rewriting(
        self, action: str, items: Sequence[Item], text: str, fields: tuple[tuple[str, str], ...] = ()
    ) -> Decision:
        """The first says the text, and the others go. No agent reads another's store, so each keeps one."""
        rows = [self._cached(item) for item in items]
        kept = {row.folder: row for row in reversed(rows)}
        leaving = {row.id for row in rows if row is not kept[row.folder]}
        edits = self.queues.entries.edits((row.folder, row.path) for row in rows)
        for item, row in zip(items, rows, strict=True):
            edit = edits.of(row.folder, row.path)
            current = edit.tracked.current
            self._present(item)
            if row.id in leaving:
                if any(current.ids[n] not in leaving for n in current.under(current.places[row.id])):
                    raise Refused(f"{quoted(row.text)} has entries under it, which would lose their place.")
                edits.remove(row.folder, row.path, row.id)
                continue
            # Editing an entry reviews it. Settling a conflict does not: that shows only what is in dispute.
            for one in (row, *self.queues.entries.waiting.partners_of(row.id)):
                if one.change and action.startswith("keep-"):
                    edits.of(one.folder, one.path).leave_waiting(one.id)
                edits.of(one.folder, one.path).keep(one.id)
            if text != row.text or fields:
                edits.reword(row.folder, row.path, row.id, text, dict(fields))
        changes, subjects = edits.changes(), tuple(key_of(row.id) for row in rows)
        note = f"It is now one entry, in {rows[0].path}." if rows[1:] else ""
        if len(kept) > 1:
            note = f"It is now said in {listed(where_of(row.item()) for row in kept.values())}."
        return Decision(action, collapse(text), subjects, tuple(changes), note)


def _typed(text: str) -> str:
    lines = well_formed(text).replace("\0", "").strip().replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if not any(lines):
        raise Refused("The text is empty. To remove the entry, forget it.")
    return "\n".join(map(str.rstrip, lines))
