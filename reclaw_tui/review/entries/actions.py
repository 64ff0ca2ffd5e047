"""What keep, revert, forget, restore and tidy do to the entries of one document."""

from collections.abc import Sequence

from reclaw_tui.model.changes import Change, Decision
from reclaw_tui.model.clock import local
from reclaw_tui.model.errors import NeedsForce, Refused
from reclaw_tui.model.flags import DANGEROUS, GUARDED
from reclaw_tui.model.items import Item
from reclaw_tui.model.records import Draft, Record
from reclaw_tui.review.entries.describing import concerns_of
from reclaw_tui.review.entries.editing import DocumentEdit
from reclaw_tui.review.entries.ids import folder_subject, key_of
from reclaw_tui.review.entries.rows import ACCEPTED, EntryRow
from reclaw_tui.review.entries.tracking import ADDED, EDITED, Tracked
from reclaw_tui.review.flagging import STILL_ON_DISK, Flagger
from reclaw_tui.review.forgotten import Forgotten
from reclaw_tui.review.kinds.base import Options, Together
from reclaw_tui.signals.tidy import tidy_draft
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.phrases import counted, listed, quoted


def removes(action: str, row: EntryRow) -> bool:
    return row.status == ACCEPTED and (action == "forget" or (action, row.change) == ("reject", ADDED))


def tidied(row: EntryRow, flagger: Flagger) -> str:
    record = tidy_draft(Draft(row.id, Record("environment_state", row.text, row.text)), flagger.rules).content
    assert isinstance(record, Record)
    return record.details or row.text


class EntryActions:
    def __init__(self, tracked: Tracked, stores: Stores, flagger: Flagger, forgotten: Forgotten) -> None:
        self._forgotten = forgotten
        self._tracked = tracked
        self._stores = stores
        self._flagger = flagger
        self._edit = DocumentEdit(tracked, stores.entries)
        self._deferrals: list[Change] = []

    def decide(self, action: str, rows: Sequence[tuple[Item, EntryRow]], options: Options) -> Together:
        """An entry that is refused does not hold up the others."""
        notes: dict[str, str] = {}
        refused: dict[str, Refused] = {}
        known = list(self._tracked.known)
        order = {name: place for place, name in enumerate(known)}
        # What an entry is under comes back before it, and leaves after it.
        rows = sorted(rows, key=lambda pair: order[pair[1].id] * (-1 if removes(action, pair[1]) else 1))
        for item, row in rows:
            try:
                notes[item.key] = self._one(action, item, row, options, notes)
            except Refused as error:
                refused[item.key] = error
        if not notes:
            return Together(None, notes, refused)
        done = sorted((row for item, row in rows if item.key in notes), key=lambda row: row.line)
        title = done[0].item().title if len(done) == 1 else f"{counted(len(done), 'entry')} of {done[0].path}"
        subjects = (*(key_of(row.id) for row in done), folder_subject(self._tracked.store.key))
        note = notes[subjects[0]] if len(done) == 1 else ""
        changes = (*self._edit.changes(), *self._deferrals)
        return Together(Decision(action, title, subjects, changes, note), notes, refused)

    def _one(self, action: str, item: Item, row: EntryRow, options: Options, done: dict[str, str]) -> str:
        one, edit, title = self._tracked.known[row.id], self._edit, quoted(item.title)
        if action in ("accept", "reject", "defer") and not row.change:
            raise Refused(
                f"{title} is reviewed already."
                + " To remove it, forget it." * (action == "reject" and one.present)
            )
        if action == "defer":
            self._deferrals += self._stores.review_state.defer(row.waiting().deferral, options.until)
            return f"It returns on {local(options.until)}."
        if action == "accept":
            self._insist(item, row, options)
            edit.keep(one)
            return "" if one.present else "It stays gone, and can still be restored."
        if removes(action, row):
            if left := [name for name in self._tracked.under(row.id) if key_of(name) not in done]:
                names = listed(left[:6] + ["others"] * (len(left) > 6))
                raise Refused(
                    f"{title} has {counted(len(left), 'entry')} under it, which must go with it: {names}."
                )
            edit.remove(one)
            return f"It has left {row.path}." + f" {STILL_ON_DISK}" * ("secret" in item.flags)
        if (action, row.change) == ("reject", EDITED):
            edit.revert(one)
            return f"The reviewed text is back in {row.path}."
        if action in ("reject", "restore") and not one.present:
            edit.bring_back(one)
            return f"It is back in {row.path}."
        if action == "tidy" and one.present:
            if (text := tidied(row, self._flagger)) == row.text:
                raise Refused(f"{title} is unchanged.")
            edit.reword(one, text)
            return STILL_ON_DISK * ("secret" in item.flags)
        raise Refused(f"{title} is {row.status} already.")

    def _insist(self, item: Item, row: EntryRow, options: Options) -> None:
        if row.status == ACCEPTED and not options.force and not GUARDED.isdisjoint(item.flags):
            one = self._tracked.known[row.id]
            concerns = concerns_of(
                self._flagger, one.lines, one.text, one.role, self._tracked.document.loaded
            )
            answered = {"secret"} if options.keep_secret else set()
            reasons = {c.flag: c.reason for c in concerns if c.flag in DANGEROUS - answered}
            if reasons := reasons | self._forgotten.reasons(item):
                raise NeedsForce(quoted(item.title), reasons)
