"""What record drafts and session drafts have in common."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from reclaw_tui.model.changes import Change, Decision
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.items import Item
from reclaw_tui.model.records import Draft
from reclaw_tui.review.kinds.base import Kind, Options, insist
from reclaw_tui.review.pairs import Pair
from reclaw_tui.stores.folder import Stored
from reclaw_tui.stores.sidecar import SettledPair
from reclaw_tui.text.phrases import quoted


class DraftFileKind(Kind):
    def storing(self, draft: Draft, at: str, options: Options) -> Decision:
        """The rows that accepting a draft adds. The caller fills in the subjects."""
        raise NotImplementedError

    def unstoring(self, draft: Draft) -> list[Change]:
        """Archive the rows that the plugin added when it accepted a draft."""
        raise NotImplementedError

    def stored(self, item: Item) -> Stored[Draft]:
        return self.load(self.stores.drafts, item)

    def facts(self, item: Item) -> dict[str, object]:
        draft = self.stored(item).value
        return {
            "path": str(self.stores.drafts.locate(item.path)),
            "content": asdict(draft.content),
            "linked_records": [asdict(record) for record in draft.linked],
            "notes": draft.notes,
        }

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        stored = self.stored(item)
        if action == "reject":
            return Decision(
                action, item.title, (item.key,), (self.stores.drafts.with_status(stored, "rejected"),)
            )
        if action != "accept":
            raise self.cannot(action)
        at = iso(now())
        mark = self.stores.drafts.with_status(stored, "accepted", at)
        return self.acceptance(action, item.key, stored.value, mark, at, options)

    def acceptance(
        self, action: str, key: str, draft: Draft, file: Change, at: str, options: Options
    ) -> Decision:
        """Store a draft's content, write its file, and retire what it was merged from."""
        stored = self.storing(draft, at, options)
        kept = replace(
            draft, linked=tuple(record for record in draft.linked if record.id not in options.without)
        )
        insist(draft.title, self.queues.flagger.of_draft(kept), options)
        retired, retirement = self._retirement(draft, key, stored.made, at)
        # The sources leave first, so that the result may take the place of one of them.
        changes = (*retirement, *stored.changes, file)
        return replace(
            stored, action=action, subjects=(key, *retired, *self.stored_keys(changes)), changes=changes
        )

    def new_merge(self, draft: Draft, accept: bool, options: Options) -> Decision:
        at = iso(now())
        draft = replace(draft, created_at=at, status="accepted" if accept else "pending")
        file = self.stores.drafts.creation(draft, at if accept else "")
        key = self.stores.drafts.key(file.path)
        if accept:
            return self.acceptance("merge", key, draft, file, at, options)
        note = f"The merge is pending as {draft.id}; accepting it retires its sources."
        return Decision("merge", draft.title, (key,), (file,), note, made=draft.id)

    def _retirement(self, draft: Draft, own_key: str, made: str, at: str) -> tuple[list[str], list[Change]]:
        keys: list[str] = []
        changes: list[Change] = []
        records = [
            record for name in dict.fromkeys(draft.merged_from) if (record := self.stores.records.get(name))
        ]
        for record in records:
            changes += self.stores.records.archival(record, "merged", made)
        sources = [item for name in draft.merged_from for item in self.queues.shelf.with_id(name)]
        if len(records) == 2:
            pair = Pair.of(*records)
            keys.append(pair.key)
            changes += self.stores.sidecar.settle(
                pair.key, SettledPair(pair.key, "merged", at, pair.title, "")
            )
            sources += self.queues.merge_drafts(pair.key)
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
        stored = self.stored(item)
        removal = self.unstoring(stored.value) if stored.value.status == "accepted" else []
        note = "It has left the agent's memory." if removal else ""
        changes = (*removal, self.stores.drafts.with_status(stored, "pending"))
        return Decision("reopen", item.title, (item.key,), changes, note)

    def revised(self, item: Item, stored: Stored[Draft], draft: Draft) -> Decision:
        if draft == stored.value:
            raise Refused(f"{quoted(item.title)} is unchanged.")
        return Decision("edit", draft.title, (item.key,), (self.stores.drafts.revision(stored, draft),))
