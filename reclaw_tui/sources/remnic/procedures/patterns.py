"""Patterns: a memory that was stored several times, and now stands for its copies."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from reclaw_tui.model.changes import Decision
from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.memories import Memory
from reclaw_tui.sources.remnic.files.memories import Memories
from reclaw_tui.sources.remnic.files.memory_file import REMOVED
from reclaw_tui.storage.disk.folder import Stored
from reclaw_tui.storage.disk.json_files import texts_of
from reclaw_tui.storage.procedure_settings import whole
from reclaw_tui.text.safe import collapse

# Any other id in `derived_from` makes Remnic's next rewrite of the file fail.
_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_:-]*")
_VERSIONED = re.compile(r"([^/.\n]*+[/.].*):([0-9]{1,15})")
_PLAIN_WORD = re.compile(r"""[("']*[^\W\d_]+(?:['’-][^\W\d_]+)*[)"'.,:;!?]*""")
_CATEGORIES = ("preference", "fact", "decision")


def preview(body: str) -> str:
    line = collapse(body.strip().partition("\n")[0])
    return line if len(line) <= 120 else line[:117] + "..."


def _summary(memory: Memory) -> dict[str, Any]:
    return {
        "id": memory.id,
        "category": memory.category,
        "reinforcementCount": memory.reinforcement_count,
        **({"lastReinforcedAt": memory.reinforced_at} if memory.reinforced_at else {}),
        "status": memory.status,
    }


def _reinforced(memories: Memories, store: str) -> list[Stored[Memory]]:
    found = memories.in_store(store, clue=b"reinforcement_count")
    return [stored for stored in found if stored.value.reinforcement_count]


def list_patterns(memories: Memories, store: str, since: float | None = None) -> list[dict[str, Any]]:
    def time(stored: Stored[Memory]) -> float:
        moment = parse_time(stored.value.reinforced_at)
        return float("-inf") if moment is None else moment

    found = [stored for stored in _reinforced(memories, store) if since is None or time(stored) >= since]
    found.sort(key=lambda stored: (-stored.value.reinforcement_count, -time(stored), stored.value.id))
    return [
        {**_summary(stored.value), "preview": preview(stored.value.body), "path": _path(memories, stored)}
        for stored in found
    ]


def explain_pattern(memories: Memories, store: str, name: str) -> dict[str, Any]:
    """By its id, or a unique start of it."""
    starting = [
        stored for stored in _reinforced(memories, store) if name and stored.value.id.startswith(name)
    ]
    found = [stored for stored in starting if stored.value.id == name][:1] or starting
    if not found:
        raise Refused(f'patterns explain: "{name}" was not found or has no reinforcement_count > 0.')
    if len(found) > 1:
        raise Refused(f"{name} could be {', '.join(stored.value.id for stored in found[:6])}.")
    memory = found[0].value
    members = [
        s for s in memories.in_store(store, clue=memory.id.encode()) if s.value.superseded_by == memory.id
    ]
    members.sort(key=lambda stored: (-(parse_time(stored.value.superseded_at) or 0), stored.value.id))
    return {
        **_summary(memory),
        **({"derivedVia": memory.derived_via} if memory.derived_via else {}),
        "canonicalContent": memory.stored_text,
        "canonicalPath": _path(memories, found[0]),
        "derivedFrom": list(map(_reference, memory.derived_from)),
        "clusterMembers": [
            {
                "id": member.value.id,
                "status": member.value.status,
                **({"supersededAt": member.value.superseded_at} if member.value.superseded_at else {}),
                "path": _path(memories, member),
                "preview": preview(member.value.body),
            }
            for member in members
        ],
    }


def _path(memories: Memories, stored: Stored[Memory]) -> str:
    return str(memories.locate(stored.path).absolute())


def _reference(ref: str) -> dict[str, object]:
    if versioned := _VERSIONED.fullmatch(ref):
        return {"ref": ref, "path": versioned[1], "version": int(versioned[2])}
    return {"ref": ref, "path": ref, "version": None, **({} if _ID.fullmatch(ref) else {"malformed": True})}


@dataclass(frozen=True)
class Repeat:
    """Memories that say the same."""

    canonical: Stored[Memory]
    # The other active ones, which it will supersede.
    folded: list[Stored[Memory]]
    ids: list[str]

    def decision(self, memories: Memories) -> Decision:
        canonical = self.canonical.value
        # Or Remnic would delete the one copy that is left.
        lasting = any(not copy.value.expires_at for copy in self.folded)
        changes = (
            memories.reinforcement(self.canonical, self.ids, lasting),
            *(memories.supersession(copy, canonical.id) for copy in self.folded),
        )
        keys = tuple(memories.key(change.path) for change in changes)
        return Decision("reinforce", preview(canonical.body), keys, changes, f"Seen {len(self.ids)} times.")


def gist(memory: Memory) -> tuple[str, ...]:
    """Equal for two memories only if they say the same. Letter case counts in a path, a flag or a name."""
    words = (word.lower() if _PLAIN_WORD.fullmatch(word) else word for word in memory.stored_text.split())
    return memory.category, memory.entity, *words


def find_repeats(memories: Memories, store: str, remnic_settings: Mapping[str, Any]) -> Iterator[Repeat]:
    fewest = whole(remnic_settings.get("patternReinforcementMinCount"), 3, 2, 1000)
    categories = texts_of(remnic_settings.get("patternReinforcementCategories", list(_CATEGORIES)))
    everything = list(memories.in_store(store))
    uses = Counter(stored.value.id for stored in everything)
    groups = defaultdict(list)
    for stored in everything:
        memory = stored.value
        usable = uses[memory.id] == 1 and _ID.fullmatch(memory.id) and memory.body not in ("", REMOVED)
        if usable and memory.category in categories and memory.status in ("active", "superseded"):
            groups[gist(memory)].append(stored)
    for group in groups.values():
        active = sorted((stored for stored in group if stored.value.status == "active"), key=_recency)
        if len(group) >= fewest and active:
            *folded, canonical = active
            if folded or len(group) > canonical.value.reinforcement_count:
                yield Repeat(canonical, folded, sorted(stored.value.id for stored in group))


def _recency(stored: Stored[Memory]) -> tuple[float, str]:
    memory = stored.value
    return parse_time(memory.updated_at) or parse_time(memory.created_at) or 0.0, memory.id
