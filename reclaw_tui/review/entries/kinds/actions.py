"""What keep, revert, forget, restore and tidy do to entries, in all the files that they touch."""

from collections.abc import Iterator, Sequence

from reclaw_tui.model.changes import Change, Decision
from reclaw_tui.model.clock import local
from reclaw_tui.model.entries import Entry
from reclaw_tui.model.errors import NeedsForce, Refused
from reclaw_tui.model.flags import DANGEROUS, EXTERNAL, GUARDED, OUTDATED, UNCHECKED
from reclaw_tui.model.items import ADDED, EDITED, REMOVED, Item
from reclaw_tui.model.records import Draft, Record
from reclaw_tui.review.entries.flags import concerns_of
from reclaw_tui.review.entries.index import EntryIndex
from reclaw_tui.review.entries.labelled import named_above, redacted
from reclaw_tui.review.entries.rows import FORGOTTEN, EntryRow
from reclaw_tui.review.entries.texts.difference import NEW
from reclaw_tui.review.entries.texts.editing import Edits
from reclaw_tui.review.entries.texts.ids import key_of
from reclaw_tui.review.entries.tracker import Tracked
from reclaw_tui.review.judging.flagging import STILL_ON_DISK, Flagger
from reclaw_tui.review.kinds.base import Options, Together
from reclaw_tui.review.source import Context
from reclaw_tui.review.truth.wording import outside_reason
from reclaw_tui.signals.tidy import tidy_draft
from reclaw_tui.text.phrases import counted, listed, quoted

Row = tuple[Item, EntryRow]


def removes(action: str, row: EntryRow) -> bool:
    return row.is_present and (action == "forget" or (action, row.change) == ("reject", ADDED))


def tidied(row: EntryRow, index: EntryIndex, flagger: Flagger) -> str:
    text, current = row.text, index.tracked(row.folder, row.path).current
    if row.id in current.places:
        for value in named_above(flagger, current.entries[current.places[row.id]]):
            text = text.replace(value, "[REDACTED_PASSWORD]")
    record = tidy_draft(Draft(row.id, Record("environment_state", text, text)), flagger.rules).content
    assert isinstance(record, Record)
    return record.details or text


def coming(tracked: Tracked, name: str) -> Iterator[tuple[str, Entry]]:
    """By its id, all that keeping a change would take into the reviewed text."""
    difference, current = tracked.difference, tracked.current
    change = difference.changes[name]
    return (
        (current.ids[n], current.entries[n])
        for n in (*change.places[NEW], *difference.carried_by(change, NEW))
    )


def _require_its_agents(tracked: Tracked) -> None:
    """What an import or a link has newly brought into view may be anyone's, and a revert would empty it."""
    store, path = tracked.store, tracked.document.path
    if not tracked.reviewed.exists and tracked.current.exists:
        if (load := store.load_of(path)) and load.is_import:
            raise Refused(
                f"{path} is only {load.why}, and is left as it is. Revert the line that imports it."
            )
        if (link := store.root / path).is_symlink():
            raise Refused(
                f"{path} is a new link to {link.resolve()}, which is left as it is. Remove the link."
            )


class EntryActions:
    def __init__(self, context: Context, action: str, options: Options) -> None:
        self._stores, self._queues, self._truth = context.stores, context.queues, context.truth
        self._index, self._action, self._options = context.queues.entries, action, options

    def decide(self, rows: Sequence[Row], edits: Edits) -> Together:
        """One that is refused does not hold up the others. `edits` has the files as they were checked."""
        refused: dict[str, Refused] = {}
        while True:
            edits, notes = edits.again(), {}
            chosen = [pair for pair in rows if pair[0].key not in refused]
            named, count = {row.id for _, row in chosen}, len(refused)
            for item, row in chosen:
                try:
                    notes[item.key] = self._one(edits, item, row, named)
                except Refused as error:
                    refused[item.key] = error
            changes = self._planned(edits, chosen, refused) if len(refused) == count else []
            if len(refused) == count:
                return Together(self._decision(chosen, changes, notes) if chosen else None, notes, refused)

    def _planned(self, edits: Edits, rows: Sequence[Row], refused: dict[str, Refused]) -> list[Change]:
        changes: list[Change] = []
        for place, edit in edits.files.items():
            try:
                changes += edits.changes(edit)
            except Refused as error:
                concerned = [item.key for item, row in rows if place in self._places_of(row)]
                refused |= dict.fromkeys(concerned or [item.key for item, _ in rows], error)
        return changes

    def _places_of(self, row: EntryRow) -> set[tuple[str, str]]:
        index = self._index.document_stores[row.folder].index_of(row.path)
        own = {(one.folder, one.path) for one in self._with_partners(row)}
        return own | {(row.folder, index)} if self._action in ("forget", "restore") else own

    def _with_partners(self, row: EntryRow) -> list[EntryRow]:
        return [row, *self._index.waiting.partners_of(row.id)]

    def _decision(self, rows: Sequence[Row], changes: list[Change], notes: dict[str, str]) -> Decision:
        rows = sorted(rows, key=lambda pair: (pair[1].folder, pair[1].path, pair[1].line))
        paths = list(dict.fromkeys((row.folder, row.path) for _, row in rows))
        where = paths[0][1] if len(paths) == 1 else counted(len(paths), "file")
        title = f"{counted(len(rows), 'entry')} of {where}" if rows[1:] else rows[0][0].title
        if self._action == "defer":
            deferrals = (self._index.waiting.item_of(row).deferral for _, row in rows)
            changes += (
                one for key in deferrals for one in self._stores.review_state.defer(key, self._options.until)
            )
        subjects = tuple(key_of(row.id) for _, row in rows)
        if self._action == "revalidate":
            subjects += tuple(one.mark(row.id) for _, row in rows for one in self._truth.gone.get(row.id, ()))
        return Decision(self._action, title, subjects, tuple(changes), "" if rows[1:] else notes[subjects[0]])

    def _one(self, edits: Edits, item: Item, row: EntryRow, named: set[str]) -> str:
        action, edit, title = self._action, edits.of(row.folder, row.path), quoted(item.title)
        is_outside = row.id in self._truth.outside
        if action == "revalidate" and not (is_outside or row.id in self._truth.gone):
            raise Refused(f"{title} is neither {OUTDATED} nor {EXTERNAL}, so there is nothing to confirm.")
        if action == "revalidate" and is_outside and row.change:
            raise Refused(f"{title} waits in Changes. Keep it there.")
        if action == "revalidate" or (action == "accept" and is_outside and not row.change):
            return "Its flag is lifted."
        if action in ("accept", "reject", "defer") and not row.change:
            raise Refused(
                f"{title} is reviewed already."
                + " To remove it, forget it." * (action == "reject" and row.is_present)
            )
        on_disk = f" {STILL_ON_DISK}" * ("secret" in item.flags and row.is_present)
        if action == "defer":
            return f"It returns on {local(self._options.until)}."
        if action == "accept":
            return self._keep(edits, item, row)
        if action == "reject" or (action, row.change) == ("restore", REMOVED):
            _require_its_agents(edit.tracked)
            for one in (rows := self._with_partners(row)):
                edits.of(one.folder, one.path).revert(one.id)
            if not edit.tracked.reviewed.exists and named.issuperset(edit.tracked.difference.changes):
                was = "was there before reclaw first looked" if row.guessed else "was new"
                return f"{row.path} {was}, and is deleted.{on_disk}"
            if row.change == EDITED:
                return f"The reviewed text is back in {row.path}.{on_disk}"
            home = next(
                (one for one in rows if one.change != ADDED and bool(one.about) == bool(row.about)), None
            )
            return f"It is back in {home.path}." if home else f"It has left {row.path}.{on_disk}"
        if action == "forget" and row.id in (current := edit.tracked.current).places:
            under = (current.ids[place] for place in current.under(current.places[row.id]))
            if left := [
                name for name in under if name not in named and not edit.entry(name).role.is_structure
            ]:
                names = listed(left[:6] + ["others"] * (len(left) > 6))
                raise Refused(
                    f"{title} has {counted(len(left), 'entry')} under it, which must go with it: {names}."
                )
            edits.remove(row.folder, row.path, row.id)
            return f"It has left {row.path}.{on_disk}"
        if action == "restore" and row.status == FORGOTTEN:
            edits.bring_back(row.folder, row.path, row.id)
            return f"It is back in {row.path}."
        if action == "tidy" and row.id in edit.tracked.current.places:
            if (text := tidied(row, self._queues.entries, self._queues.flagger)) == row.text:
                raise Refused(f"{title} is unchanged.")
            edits.reword(row.folder, row.path, row.id, text, {})
            return on_disk.strip()
        raise Refused(f"{title} is {'there' if row.is_present else row.status} already.")

    def _keep(self, edits: Edits, item: Item, row: EntryRow) -> str:
        options, flagger = self._options, self._queues.flagger
        files = [(edits.of(one.folder, one.path), one.id) for one in self._with_partners(row)]
        is_guarded = row.is_present and (row.id in self._truth.outside or not GUARDED.isdisjoint(item.flags))
        kept = [(edit, *pair) for edit, name in files if is_guarded for pair in coming(edit.tracked, name)]
        if is_guarded and not options.force:
            concerns = (
                concern
                for edit, _, entry in kept
                for concern in concerns_of(flagger, entry, edit.tracked.document.loaded)
            )
            answered = {"secret"} if options.keep_secret else set()
            reasons = {one.flag: one.reason for one in concerns if one.flag in DANGEROUS - answered}
            if source := self._truth.outside.get(row.id):
                reasons[EXTERNAL] = f"{outside_reason(source.tool)}: “{source.passage}”"
            if UNCHECKED in item.flags:
                reasons.setdefault(UNCHECKED, "A rule failed on it")
            if reasons := reasons | self._queues.forgotten.reasons(item):
                raise NeedsForce(quoted(item.title), reasons)
        note = "" if row.is_present else "It stays gone, and can still be restored." * (row.role != "heading")
        for edit, name, entry in kept if "secret" in item.flags and not options.keep_secret else ():
            if (lines := redacted(flagger, entry)) != entry.lines:
                edit.replace(name, lines)
                note = f"Its secret is redacted in {edit.tracked.document.path}. {STILL_ON_DISK}"
        for edit, name in files:
            edit.keep(name)
        return note
