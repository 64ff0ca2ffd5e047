"""What record drafts and session drafts have in common."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial

from reclaw_tui.capture.dating import dated_late, zone_of
from reclaw_tui.model.changes import Change, Decision, FileChange
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.detail import Alert, Block, section
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.guard import Guard
from reclaw_tui.model.items import Item
from reclaw_tui.model.logs.traces import NamedSession
from reclaw_tui.model.records import Buffer, Draft, Record, Summary, record_of
from reclaw_tui.recall.agent_block import item_line
from reclaw_tui.review.judging.flagging import STILL_ON_DISK, Concern, flags_of
from reclaw_tui.review.judging.subjects import filed_under, sought_by
from reclaw_tui.review.kinds.base import Options, Ties, insist, is_undecided
from reclaw_tui.signals.dangers import is_too_long
from reclaw_tui.signals.tidy import redact_draft, tidy_draft, without_role
from reclaw_tui.sources.totalreclaw.kinds.base import TotalReClawKind
from reclaw_tui.sources.totalreclaw.kinds.origins import origin_of_draft, said_in
from reclaw_tui.sources.totalreclaw.pairs import Pair
from reclaw_tui.sources.totalreclaw.reach import overruled
from reclaw_tui.sources.totalreclaw.synced_lines import SyncedLines
from reclaw_tui.storage.disk.folder import Stored
from reclaw_tui.storage.review_state import SettledPair
from reclaw_tui.text.phrases import listed, quoted

_LAST_WORDS = 5


class DraftFileKind(TotalReClawKind):
    # Only where the plugin has overruled us.
    after_decision: tuple[str, ...] = ("reject",)

    def storing(self, draft: Draft, at: str, options: Options) -> Decision:
        """The rows that accepting a draft adds. The caller fills in the subjects."""
        raise NotImplementedError

    def unstoring(self, draft: Draft) -> list[Change]:
        """Archive the rows that the plugin added when it accepted a draft."""
        raise NotImplementedError

    def stored(self, item: Item) -> Stored[Draft]:
        return self.load(self.stores.drafts, item)

    def _overruled(self, item: Item) -> str:
        return overruled(self.stores.drafts, self.history, item.path) if item.status == "accepted" else ""

    def standing(self, item: Item) -> list[Block]:
        if not (status := self._overruled(item)):
            return []
        said = f"It was {status} here, but the plugin has accepted it since."
        return [Alert(f"{said} Reject it again to take it out of the agent's memory.", tone="danger")]

    def concerns(self, item: Item, draft: Draft) -> list[Concern]:
        """For the detail. The row's flags already tell whether the rules would find anything."""
        return self.queues.flagger.of_draft(draft) if item.flags else []

    def effect(
        self, draft: Draft, stored_as: Callable[[Draft], Record | Summary], *others: str
    ) -> list[Block]:
        """For the detail, which follows the cursor and so cannot wait for megabytes to be redacted."""
        label = "If accepted, the agent sees"
        if is_too_long(draft):
            return [*section(label, "It is too long to preview."), *section("If accepted", *others)]
        line = "It cannot be previewed."
        with Guard():
            line = item_line(stored_as(redact_draft(self._as_stored(draft), self.queues.flagger.rules)))
        is_same = line == item_line(stored_as(draft))
        end = " ".join(line.split()[-_LAST_WORDS:])
        cut = f"The agent is given it as far as “{end}”" if is_same and end.endswith(("...", "…")) else ""
        return [*section(label, line, restates=is_same), *section("If accepted", cut, *others)]

    def facts(self, item: Item) -> dict[str, object]:
        draft = self.stored(item).value
        return {
            "path": str(self.stores.drafts.locate(item.path)),
            "content": asdict(draft.content),
            "linked_records": [asdict(record) for record in draft.linked],
            "notes": draft.notes,
        }

    def text_in(self, value: Draft | Buffer) -> str | None:
        return said_in(value.content) if isinstance(value, Draft) else None

    def origin(self, item: Item) -> NamedSession | None:
        return origin_of_draft(self.stored(item).value)

    def tidying(self, item: Item) -> tuple[Draft, Draft]:
        draft = self.stored(item).value
        return draft, tidy_draft(draft, self.queues.flagger.rules)

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        if not is_undecided(item):
            if not self._overruled(item):
                raise Refused(f"{quoted(item.title)} is {item.status} already.")
            return self._withdrawal(action, item, "rejected")
        stored, drafts = self.stored(item), self.stores.drafts
        note = STILL_ON_DISK if "secret" in item.flags else ""
        if status := {"reject": "rejected", "supersede": "superseded"}.get(action):
            return Decision(action, item.title, (item.key,), (drafts.with_status(stored, status),), note)
        if action == "tidy":
            return replace(self.revised(item, stored, self.tidying(item)[1]), action=action, note=note)
        if action != "accept":
            raise self.cannot(action)
        return self.acceptance(action, stored.value, partial(drafts.revision, stored), options)

    def ties(self, action: str, item: Item, options: Options) -> Ties | None:
        if not is_undecided(item):
            return None
        if action != "accept":
            return Ties(alters=[item.key])
        draft = self.stored(item).value
        # What is stored must be what was compared, and nothing else may leave.
        is_plain = not (draft.merged_from or draft.origin or options.replace or "secret" in item.flags)
        if not (is_plain and isinstance(draft.content, Record)):
            return None
        stored = record_of(self._as_stored(draft))
        linked = [link.key for link in self.queues.statements.links_of(item.key)]
        needs = [*sought_by(draft.content), *linked, item.group_key]
        return Ties(needs, [*filed_under(stored), item.key, item.group_key])

    def _as_stored(self, draft: Draft) -> Draft:
        return dated_late(without_role(draft), zone_of(self.stores.places))

    def acceptance(
        self, action: str, draft: Draft, write: Callable[[Draft, str], FileChange], options: Options
    ) -> Decision:
        """Store a draft's content, `write` its file as accepted, and retire what it replaces."""
        at, flagger = iso(now()), self.queues.flagger
        kept = tuple(record for record in draft.linked if record.id not in options.without)
        concerns = flagger.of_draft(replace(draft, linked=kept))
        insist(draft.title, concerns, options)
        redacting = "secret" in flags_of(concerns) and not options.keep_secret
        draft = self._as_stored(draft)
        draft = replace(redact_draft(draft, flagger.rules) if redacting else draft, status="accepted")
        file = write(draft, at)
        key = self.stores.drafts.key(file.path)
        rivals = [c.record for c in concerns if options.replace and c.flag == "conflict" and c.record]
        if rivals and isinstance(draft.content, Record):
            draft = replace(draft, content=replace(draft.content, supersedes=tuple(r.id for r in rivals)))
        stored = self.storing(draft, at, options)
        retired, retirement = self._retirement(draft, key, stored.made, at)
        for rival in rivals:
            retirement += self.stores.records.archival(rival, "lost a conflict", stored.made)
        # The sources leave first, so that the result may take the place of one of them.
        changes = (*retirement, *stored.changes, file)
        notes = (
            stored.note,
            f"It replaces {listed(rival.id for rival in rivals)}." if rivals else "",
            f"It was stored redacted. {STILL_ON_DISK}" if redacting else "",
        )
        subjects = (key, *retired, *self.stored_keys(changes))
        decision = Decision(
            action, stored.title, subjects, changes, " ".join(filter(None, notes)), stored.made
        )
        return SyncedLines(self.stores, self.history).leaving(decision)

    def new_merge(self, draft: Draft, accept: bool, options: Options) -> Decision:
        draft = replace(draft, created_at=iso(now()))
        if accept:
            return self.acceptance("merge", draft, self.stores.drafts.creation, options)
        file = self.stores.drafts.creation(draft)
        note = f"The merge is pending as {draft.id}; accepting it retires its sources."
        return Decision(
            "merge", draft.title, (self.stores.drafts.key(file.path),), (file,), note, made=draft.id
        )

    def _retirement(self, draft: Draft, own_key: str, made: str, at: str) -> tuple[list[str], list[Change]]:
        keys: list[str] = []
        changes: list[Change] = []
        records = [
            record for name in dict.fromkeys(draft.merged_from) if (record := self.stores.records.get(name))
        ]
        for record in records:
            changes += self.stores.records.archival(record, "merged", made)
        sources = [item for name in draft.merged_from for item in self.queues.item_cache.with_id(name)]
        if len(records) == 2:
            pair = Pair.of(records[0], records[1], self.conflicts.said)
            keys.append(pair.key)
            changes += self.stores.review_state.settle(
                pair.key, SettledPair(pair.key, "merged", at, pair.title, "")
            )
            sources += self.conflicts.merge_drafts(pair.key)
        others = {
            item.key: item for item in sources if item.key != own_key and item.kind in ("draft", "session")
        }
        superseded, marks = self.supersession(list(others.values()))
        return keys + superseded, changes + marks

    def supersession(self, items: Sequence[Item]) -> tuple[list[str], list[Change]]:
        """Retire drafts that something else now stands for. Returns their keys, and the changes."""
        keys: list[str] = []
        changes: list[Change] = []
        for item in items:
            try:
                stored = self.stores.drafts.load(item.path)
            except Unreadable as error:
                raise Refused(f"Cannot read its source {item.id}: {error}.") from None
            if stored and stored.value.status in ("pending", "accepted"):
                keys.append(item.key)
                changes += self.unstoring(stored.value) if stored.value.status == "accepted" else []
                changes.append(self.stores.drafts.with_status(stored, "superseded"))
        return keys, changes

    def reopen(self, item: Item) -> Decision:
        return self._withdrawal("reopen", item, "pending")

    def _withdrawal(self, action: str, item: Item, status: str) -> Decision:
        stored = self.stored(item)
        removal = self.unstoring(stored.value) if stored.value.status == "accepted" else []
        note = "It has left the agent's memory." if removal else ""
        changes = (*removal, self.stores.drafts.with_status(stored, status))
        decision = Decision(action, item.title, (item.key, *self.stored_keys(changes)), changes, note)
        return SyncedLines(self.stores, self.history).leaving(decision)

    def revised(self, item: Item, stored: Stored[Draft], draft: Draft, note: str = "") -> Decision:
        if draft == stored.value:
            raise Refused(f"{quoted(item.title)} is unchanged.")
        return Decision("edit", draft.title, (item.key,), (self.stores.drafts.revision(stored, draft),), note)
