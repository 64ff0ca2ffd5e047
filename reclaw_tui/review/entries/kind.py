"""Entries of an agent's files, as changes to review and as memory."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from reclaw_tui.model.changes import Change, Decision
from reclaw_tui.model.detail import Alert, Block, Heading, Line, section
from reclaw_tui.model.entries import Role
from reclaw_tui.model.errors import LeftAlone, NeedsConsent, Refused, Stale
from reclaw_tui.model.forms import Field, Form, Values
from reclaw_tui.model.items import CHANGES, Item
from reclaw_tui.model.records import Draft, Record
from reclaw_tui.model.traces import Origin
from reclaw_tui.recall import fts, ranking
from reclaw_tui.review.entries import detail
from reclaw_tui.review.entries.actions import EntryActions, removes, tidied
from reclaw_tui.review.entries.describing import concerns_of
from reclaw_tui.review.entries.editing import DocumentEdit
from reclaw_tui.review.entries.first_format import removal_of
from reclaw_tui.review.entries.ids import folder_subject, key_of
from reclaw_tui.review.entries.rows import ACCEPTED, FORGOTTEN, EntryRow
from reclaw_tui.review.entries.tracking import REMOVED, Tracked
from reclaw_tui.review.evidence import where as where_of
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Kind, Options, Together, changed_on_disk
from reclaw_tui.signals.moments import MOMENTARY
from reclaw_tui.storage.discovery.places import abbreviated
from reclaw_tui.text.phrases import counted, listed, quoted
from reclaw_tui.text.safe import collapse, well_formed
from reclaw_tui.text.union import wording_of

TEXT = "Text"
_ACTIONS = ("accept", "reject", "defer", "forget", "restore", "tidy")


class EntryKind(Kind):
    noun = "an entry of the notes"
    after_decision = (*_ACTIONS, "edit", "merge")
    shares_files = True

    def _cached(self, item: Item) -> EntryRow:
        row = self.queues.entries.table.get(item.id)
        if row is None or row.version != item.version:
            raise changed_on_disk(item)
        return row

    def _current(self, item: Item) -> tuple[Tracked, EntryRow]:
        """Its document as it is now, if the entry still is what was shown."""
        row = self._cached(item)
        return self.queues.entries.tracked(row.folder, row.path), self._cached(item)

    def _present(self, item: Item) -> tuple[Tracked, EntryRow]:
        tracked, row = self._current(item)
        if row.status != ACCEPTED:
            raise Refused(f"{quoted(item.title)} has left {row.path}; bring it back first.")
        return tracked, row

    def detail(self, item: Item, options: Options) -> list[Block]:
        if not item.version:
            return [Heading(item.title, ("note", FORGOTTEN))]
        try:
            tracked, row = self._current(item)
        except Stale:
            raise
        except Refused as error:
            return [Heading(item.title), Alert(str(error))]
        use = tracked.store.prompt_use(tracked.content)
        if item.copies:
            rows = filter(
                None, (self.queues.entries.table.get(one.id) for one in self.queues.pending.group_of(item))
            )
            return [
                detail.heading_of(row, use),
                *detail.fold_of(sorted(rows, key=lambda r: (r.path, r.line))),
            ]
        shown = [
            detail.heading_of(row, use),
            *detail.diff_of(tracked, row),
            *self._alerts(item, tracked, row),
            *(self._successor(row) if row.change == REMOVED else []),
        ]
        where = f"{item.id}, in {abbreviated(tracked.store.root / row.path)}"
        return [
            *shown,
            *detail.prompt_alerts(row, use),
            *self._obstacle(tracked),
            *section("", blocks.muted(where)),
        ]

    def _alerts(self, item: Item, tracked: Tracked, row: EntryRow) -> list[Block]:
        one = tracked.known[row.id]
        concerns = concerns_of(self.queues.flagger, one.lines, one.text, one.role, tracked.document.loaded)
        shown = blocks.alerts(concern for concern in concerns if concern.flag in item.flags)
        if "duplicate" in item.flags:
            shown.append(Alert("duplicate: Repeats an earlier entry of the same section or subject"))
        if one.role is Role.TURN and "wrapper" in item.flags:
            shown.append(Alert("wrapper: A turn saved as it was said, which the agent may act on again"))
        if "transient" in item.flags:
            shown.append(Alert(f"transient: {MOMENTARY}"))
        remarks = entry.remarks if (entry := tracked.entry(row.id)) else ()
        shown += (Alert(f"{flag}: {reason}") for flag, reason in remarks if flag in item.flags)
        shown += (Alert(f"broken-link: There is no {path}") for path in self.queues.entries.broken_links(row))
        for rival in self._rivals(row.id):
            lines = (Line(rival.text), blocks.muted(where_of(rival.item())))
            shown.append(Alert("conflict: Contradicts another entry", lines, "danger"))
        return shown

    def _successor(self, row: EntryRow) -> list[Block]:
        """A rewording that was not recognised is then plain at a glance."""
        table = self.queues.entries.table
        matches = (table.get(match.document.id) for match in ranking.rank(table, row.text, 20, {}))
        new = [
            one for one in matches if one and one.change and (one.folder, one.path) == (row.folder, row.path)
        ]
        words = fts.sought(row.text)
        near = [one for one in new if len(words & fts.sought(one.text)) >= min(len(words), 2)]
        return section("The nearest of the new lines", *(Line(one.text) for one in near[:1]))

    def _rivals(self, name: str) -> list[EntryRow]:
        pairs = (
            pair for pair in self.queues.entries.pairs.values() if name in (pair.older.id, pair.newer.id)
        )
        return [pair.older if pair.newer.id == name else pair.newer for pair in pairs][:3]

    @staticmethod
    def _obstacle(tracked: Tracked) -> list[Block]:
        try:
            with suppress(NeedsConsent):
                tracked.store.require_editable(tracked.content)
        except LeftAlone as error:
            return [Alert(f"{tracked.document.path} cannot be changed: {error.why}.", tone="muted")]
        return []

    def row_facts(self, item: Item) -> dict[str, object]:
        if (row := self.queues.entries.table.get(item.id)) is None:
            return {}
        path = str(self.queues.entries.document_stores[row.folder].root / row.path)
        place = {"path": path, "line": row.line, "end_line": row.end_line, "heading": row.heading}
        change = {"change": row.change, "before": row.before or None, "group": item.group_key or None}
        return {**place, "text": row.text, "cut": bool(row.cut), **(change if item.pane == CHANGES else {})}

    def facts(self, item: Item) -> dict[str, object]:
        if not item.version:
            return {}
        row = self._cached(item)
        agent = next(iter(self.queues.entries.document_stores[row.folder].agents), None)
        return {**self.row_facts(item), "content": {"agent": agent, "heading": row.heading, "text": row.text}}

    def plain_text(self, item: Item) -> str:
        return self._cached(item).text if item.version else item.title

    def origin(self, item: Item) -> Origin | None:
        tracked, row = self._current(item)
        return tracked.store.origin_of(tracked.content, tracked.known[row.id].lines)

    def stored_texts(self, item: Item) -> list[str]:
        if not item.version:
            return []
        tracked, row = self._current(item)
        ones = [tracked.known[name] for name in (row.id, *item.members)] + tracked.parts_of(row.id)
        return ["\n".join(lines) for one in ones for lines in (one.lines, *reversed(one.earlier))]

    def file_of(self, item: Item) -> object:
        row = self.queues.entries.table.get(item.id)
        return (row.folder, row.path) if row else item.key

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        decision, _, refused = self.decide_together(action, [item], options)
        if decision is None:
            raise refused[item.key]
        return decision

    def decide_together(self, action: str, items: Sequence[Item], options: Options) -> Together:
        if action not in _ACTIONS:
            raise self.cannot(action)
        if not items[0].version:
            return Together(self._restoration(action, items[0]), {items[0].key: ""}, {})
        table = self.queues.entries.table
        first = table.get(items[0].id)
        if first is None:
            raise changed_on_disk(items[0])
        tracked = self.queues.entries.tracked(first.folder, first.path)
        rows = {row.id: row for row in table.of_document(first.folder, first.path)}
        current = {
            item.id: item for item in items if item.id in rows and rows[item.id].version == item.version
        }
        stale: dict[str, Refused] = {
            item.key: changed_on_disk(item) for item in items if item.id not in current
        }
        spanned = (rows[name].item() for item in current.values() for name in item.members if name in rows)
        chosen = {**{item.id: item for item in spanned if action == "forget"}, **current}
        actions = EntryActions(tracked, self.stores, self.queues.flagger, self.queues.forgotten)
        together = actions.decide(action, [(item, rows[name]) for name, item in chosen.items()], options)
        return together._replace(refused=stale | together.refused)

    def _restoration(self, action: str, item: Item) -> Decision:
        if action != "restore":
            raise Refused(f"{quoted(item.title)} is {item.status} already.")
        if (found := removal_of(self.history, item.key)) is None:
            raise changed_on_disk(item)
        return Decision(action, item.title, (item.key,), tuple(change.reversed() for change in found[1]))

    def dependents(self, action: str, items: Sequence[Item]) -> list[Item]:
        index, named = self.queues.entries, {item.id for item in items}
        names: dict[str, None] = {}
        rows = (row for item in items if (row := index.table.get(item.id)) and removes(action, row))
        for row in sorted(rows, key=lambda row: (row.folder, row.path)):
            with suppress(Refused, KeyError):
                names |= dict.fromkeys(index.tracked(row.folder, row.path).under(row.id))
        return [index.item(row) for name in names if name not in named and (row := index.table.get(name))]

    def form(self, item: Item) -> Form:
        tracked, row = self._present(item)
        others = (
            Field(*pair, aside=True) for pair in tracked.store.fields(tracked.known[row.id].lines).items()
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
            Draft(row.id, Record("note", "", text)) for text in (row.text, tidied(row, self.queues.flagger))
        )
        return before, after

    def partners(self, item: Item) -> list[Item]:
        index, (_, row) = self.queues.entries, self._present(item)
        if item.copies:
            return [item]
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
        changes: list[Change] = []
        for place, of_file in groupby(
            sorted(rows, key=lambda row: (row.folder, row.path)), lambda row: (row.folder, row.path)
        ):
            edit = DocumentEdit(tracked := self.queues.entries.tracked(*place), self.stores.entries)
            for row in of_file:
                one = tracked.known[row.id]
                if row.id in leaving:
                    if not set(tracked.under(row.id)) <= leaving:
                        raise Refused(
                            f"{quoted(row.text)} has entries under it, which would lose their place."
                        )
                    edit.remove(one)
                elif text == row.text and not fields:
                    edit.keep(one)
                else:
                    edit.reword(one, text, fields)
            changes += edit.changes()
        subjects = (*(key_of(row.id) for row in rows), *map(folder_subject, kept))
        note = f"It is now one entry, in {rows[0].path}." if rows[1:] else ""
        if len(kept) > 1:
            note = f"It is now said in {listed(where_of(row.item()) for row in kept.values())}."
        return Decision(action, collapse(text), subjects, tuple(changes), note)


def _typed(text: str) -> str:
    lines = well_formed(text).replace("\0", "").strip().replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if not any(lines):
        raise Refused("The text is empty. To remove the entry, forget it.")
    return "\n".join(map(str.rstrip, lines))
