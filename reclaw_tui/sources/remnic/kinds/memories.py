"""Remnic's memories: drafts while they are pending, and the agent's memory once they are active."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from reclaw_tui.model.changes import Decision, FileChange
from reclaw_tui.model.clock import iso, now, parse_time
from reclaw_tui.model.detail import Alert, Block
from reclaw_tui.model.errors import Refused, UsageError
from reclaw_tui.model.forms import Field, Form, Values
from reclaw_tui.model.items import Item
from reclaw_tui.model.memories import Memory
from reclaw_tui.review.kinds.base import Options, insist, is_undecided
from reclaw_tui.sources.remnic.chunks import Chunks
from reclaw_tui.sources.remnic.files import presence
from reclaw_tui.sources.remnic.files.layout import namespace_of
from reclaw_tui.sources.remnic.files.memories import PENDING
from reclaw_tui.sources.remnic.files.memory_file import TURNED_DOWN
from reclaw_tui.sources.remnic.items import concerns_of, title_of, was_turned_down
from reclaw_tui.sources.remnic.kinds.base import RemnicKind
from reclaw_tui.sources.remnic.kinds.memory_detail import memory_detail
from reclaw_tui.storage.disk.folder import Stored
from reclaw_tui.text.phrases import quoted
from reclaw_tui.text.union import distinct, union_of_texts

# The statuses from which each action starts, besides those of a waiting item.
_STARTS_FROM = {
    "forget": ("active",),
    "revalidate": ("active",),
    "demote": ("active", "quarantined"),
    "restore": ("forgotten", "archived", "quarantined", "superseded"),
    "quarantine": ("active", "pending", "deferred"),
    "archive": ("active", "pending", "deferred", "quarantined", "rejected", "superseded"),
}


class MemoryKind(RemnicKind):
    noun = "a memory"
    after_decision = (*_STARTS_FROM, "edit")

    def stored(self, item: Item) -> Stored[Memory]:
        return self.load(self.remnic.memories, item)

    def facts(self, item: Item) -> dict[str, object]:
        return {
            "path": str(self.remnic.memories.locate(item.path)),
            "content": asdict(self.stored(item).value),
        }

    def detail(self, item: Item, options: Options) -> list[Block]:
        memory = self.stored(item).value
        checked = is_undecided(item) or item.status == "active"
        concerns = concerns_of(self.queues.flagger, memory) if checked else []
        heading, *rest = memory_detail(item, memory, concerns)
        return [heading, *self.exposure(item, memory), *rest]

    def exposure(self, item: Item, memory: Memory) -> list[Block]:
        if item.status == memory.written_status in TURNED_DOWN and presence.has_remnic(self.stores.places):
            return [Alert("Remnic 9's search still returns it. `reclaw forget` stops that.")]
        return []

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        stored, folder = self.stored(item), self.remnic.memories
        if action in ("accept", self.verb):
            return self._activation(self.verb, item, options)
        if action == "reject":
            return self.decision(action, item, [folder.turning_down(stored, "rejected", options.reason)])
        if action == "forget" and item.status == stored.value.written_status in TURNED_DOWN:
            change = folder.turning_down(stored, item.status, options.reason)
            return self.decision(action, item, [change], f"It stays {item.status}, out of Remnic's search.")
        if action not in _STARTS_FROM:
            raise self.cannot(action)
        if item.status not in _STARTS_FROM[action]:
            raise Refused(f"Cannot {action} {quoted(item.title)}: it is {item.status}.")
        if action == "restore":
            if was_turned_down(stored.value):
                raise Refused(f"{quoted(item.title)} was rejected, so it never was memory: reopen it.")
            # Only what was active can have been forgotten.
            return self._activation(
                action, item, replace(options, force=options.force or item.status == "forgotten")
            )
        if action == "forget":
            return self.decision(action, item, [folder.forgetting(stored, options.reason)])
        if action == "revalidate":
            return Decision(action, item.title, (item.key,), (folder.validation(stored),))
        if action == "archive":
            return self.decision(action, item, folder.archival(stored))
        if action == "demote":
            return self._demotion(action, item)
        return self.decision(action, item, [folder.turning_down(stored, "quarantined", options.reason)])

    def _demotion(self, action: str, item: Item) -> Decision:
        note = "The agent is no longer given it." if (action, item.status) == ("reopen", "active") else ""
        if presence.has_remnic(self.stores.places):
            note = "Remnic 9's search returns it while it is pending."
        return self.decision(action, item, self.remnic.memories.demotion(self.stored(item)), note)

    def _with_copies(self, changes: Sequence[FileChange], note: str) -> tuple[list[FileChange], str]:
        """Chunks go where their memory goes, and a copy that stays within the agent's reach is named."""
        memories, places = self.remnic.memories, self.stores.places
        chunks, told = Chunks(memories, self.queues.cache).following(changes)
        indexed = ""
        if presence.is_indexed(places) and not presence.has_remnic(places):
            for change in changes:
                if change.folder == memories.name and change.after:
                    memory, usual = memories.parse(change.path, change.after), memories.root / change.path
                    if memory.status != "active" and memories.proper_place(change.path, memory) == usual:
                        indexed = f"OpenClaw indexes {usual}, so the agent can still find it there."
        return [*changes, *chunks], " ".join(filter(None, (note, told, indexed)))

    def decision(self, action: str, item: Item, changes: Sequence[FileChange], note: str = "") -> Decision:
        """Its subjects take in the conflicts over the item, whose rows follow it."""
        changes, note = self._with_copies(changes, note)
        files = (self.stores.folders[change.folder].key(change.path) for change in changes)
        pairs = (pair.key for pair in self._pairs() if item.id in pair.members)
        return Decision(action, item.title, distinct((item.key, *files, *pairs)), tuple(changes), note)

    def _pairs(self) -> list[Item]:
        pending = self.queues.pending
        rows = (
            *pending.waiting("conflicts"),
            *pending.deferred("conflicts"),
            *self.queues.item_cache.decided("conflicts"),
        )
        return [item for item in rows if item.kind == "contradiction"]

    def _activation(self, action: str, item: Item, options: Options) -> Decision:
        stored = self.stored(item)
        insist(item.title, concerns_of(self.queues.flagger, stored.value), options)
        names = stored.value.merged_from if action == self.verb else ()
        sources = [source for name in names for source in self._named(name, item)]
        changes = (*self.remnic.memories.promotion(stored), *self.retirement(sources, stored.value.id))
        return self.decision(action, item, changes)

    def _named(self, name: str, merge: Item) -> list[Item]:
        """A merge's source, by id; or by path, where its id is blank or shared."""
        by_path = self.queues.item_cache.get(self.remnic.memories.key(name))
        found = [by_path] if by_path else self.queues.item_cache.with_id(name)
        live = (item for item in found if item.status in ("pending", "active") and item.key != merge.key)
        return [
            item
            for item in live
            if item.kind in ("memory", "procedure") and namespace_of(item.path) == namespace_of(merge.path)
        ]

    def retirement(self, sources: Sequence[Item], by: str) -> list[FileChange]:
        """Supersede the sources of a merge, and settle any conflict between them."""
        changes = [self.remnic.memories.supersession(self.stored(source), by) for source in sources]
        ids, folder = {source.id for source in sources}, self.remnic.contradictions
        for pair in self._pairs() if sources else ():
            if is_undecided(pair) and ids.issuperset(pair.members) and (stored := folder.load(pair.path)):
                changes.append(folder.resolution(stored, "merge"))
        return changes

    def expiry_warning(self, item: Item, until: float) -> str:
        expires = parse_time(self.stored(item).value.expires_at)
        return "Remnic will delete it before then, as it expires." if expires and expires < until else ""

    def reopen(self, item: Item) -> Decision:
        return self._demotion("reopen", item)

    def fields(self, body: str) -> tuple[Field, ...]:
        return (Field("Text", body, lines=4),)

    def edited(self, body: str, values: Values) -> str:
        if not (text := values.get("Text", body).strip()):
            raise UsageError("The text is empty.")
        return text

    def text_in(self, value: Memory) -> str:
        return "\n".join(field.value for field in self.fields(value.body)).strip()

    def form(self, item: Item) -> Form:
        return Form(f"Edit the {self.noun[2:]}", "save", self.fields(self.stored(item).value.body))

    def edit(self, item: Item, values: Values) -> Decision:
        stored = self.stored(item)
        if (body := self.edited(stored.value.body, values)) == stored.value.body:
            raise Refused(f"{quoted(item.title)} is unchanged.")
        decision = self.decision("edit", item, [self.remnic.memories.with_body(stored, body)])
        return replace(decision, title=title_of(replace(stored.value, body=body)))

    def partners(self, item: Item) -> list[Item]:
        return self.nearest(item, self.peers(item, self.queues.pending.waiting(item.pane)))

    @staticmethod
    def peers(item: Item, others: Sequence[Item]) -> list[Item]:
        namespace = namespace_of(item.path)
        return [
            o
            for o in others
            if o.kind == item.kind and o.key != item.key and namespace_of(o.path) == namespace
        ]

    def union(self, bodies: Sequence[str]) -> str:
        return union_of_texts(bodies)

    def _sources(self, items: Sequence[Item]) -> list[Memory]:
        if len({namespace_of(item.path) for item in items}) > 1:
            raise Refused("What is in different namespaces cannot be merged.")
        return [self.stored(item).value for item in items]

    def merge_form(self, items: Sequence[Item]) -> Form:
        names = [quoted(item.title) + (" (active)" if item.status == "active" else "") for item in items]
        title = f"Merge {' with '.join(names)}" if len(items) == 2 else f"Merge {len(items)} items"
        union = self.union([source.body for source in self._sources(items)])
        return Form(title, f"merge and {self.verb}", self.fields(union))

    def merged(self, items: Sequence[Item], values: Values | None) -> Memory:
        sources = self._sources(items)
        categories, entities = {source.category for source in sources}, {source.entity for source in sources}
        category = categories.pop() if len(categories) == 1 else "fact"
        runs = distinct(name for source in sources for name in source.trajectory_ids)
        return Memory(
            id=self.remnic.memories.new_id(category),
            category=category,
            body=self.edited(self.union([source.body for source in sources]), values or {}),
            status=PENDING if values is None else "active",
            source="reclaw-merge",
            confidence=max(source.confidence for source in sources),
            created_at=iso(now()),
            tags=distinct(tag for source in sources for tag in source.tags if tag != "queued-review"),
            attributes={"trajectory_ids": ",".join(runs)} if runs else {},
            merged_from=tuple(self.queues.public_id(item) for item in items),
            observed_at=iso(said) if (said := max(source.said for source in sources)) else "",
            entity=entities.pop() if len(entities) == 1 else "",
        )

    def merge(self, items: Sequence[Item], values: Values | None, options: Options) -> Decision:
        return self.merger(self.merged(items, values), items, options)

    def merger(self, merged: Memory, sources: Sequence[Item], options: Options) -> Decision:
        file = self.remnic.memories.creation(merged, beside=sources[0].path)
        if merged.status == PENDING:
            note = f"The merge is pending as {merged.id}; {self.verb.rstrip('e')}ing it retires its sources."
            changes = [file]
        else:
            insist(title_of(merged), concerns_of(self.queues.flagger, merged), options)
            note, changes = "", [file, *self.retirement(sources, merged.id)]
        changes, note = self._with_copies(changes, note)
        keys = tuple(self.stores.folders[change.folder].key(change.path) for change in changes)
        return Decision("merge", title_of(merged), keys, tuple(changes), note, merged.id)
