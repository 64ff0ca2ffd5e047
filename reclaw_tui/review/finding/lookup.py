"""From what an operator types on the command line to an item."""

from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import Item
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.query import parse_query
from reclaw_tui.text.phrases import listed
from reclaw_tui.text.safe import well_formed
from reclaw_tui.text.words import stems

_PREFIXES = ("", "draft_", "conflict_", "trc_", "procedure-")
_EVERY_STATUS = parse_query("status:all")


def find(backend: Backend, typed: str, accepted: bool = False) -> Item:
    """By id, a unique start of one, or a file's path within its store.

    An open session can share its id with the summary of an earlier one; `accepted` says which is meant.
    """
    name = well_formed(typed).strip()
    by_path = (backend.queues.get(one.key(name)) for one in backend.stores.queued.values() if "." in name)
    if item := next(filter(None, by_path), None):
        return item
    found = {item.key: item for item in _named(backend, name)} if name else {}
    found = found or _uncached(backend, name)
    matches = [item for item in found.values() if item.id == name] or list(found.values())
    if {item.kind for item in matches} == {"buffer", "summary"}:
        matches = [item for item in matches if (item.kind == "summary") == accepted]
    if not matches:
        raise Refused(f"Nothing has the id {name}.")
    if len(matches) > 1:
        names = sorted(map(backend.queues.public_id, matches))
        raise Refused(f"{name} could be {listed(names[:6] + ['others'] * (len(names) > 6), 'or')}.")
    waiting = backend.queues.pending.get(matches[0].key)
    return waiting or matches[0]


def _named(backend: Backend, name: str) -> list[Item]:
    if name.startswith("draft_") and (drafts := backend.queues.item_cache.with_id(name)):
        return drafts
    return [item for prefix in _PREFIXES for item in _starting_with(backend, prefix + name)]


def _starting_with(backend: Backend, start: str) -> list[Item]:
    could_be_pair = "conflict_".startswith(start[:9])
    pairs = backend.items("conflicts", _EVERY_STATUS) if could_be_pair else []
    return [
        *backend.queues.item_cache.starting_with(start),
        *(item for item in pairs if item.id.startswith(start)),
        *(item for source in backend.sources.values() for item in source.starting_with(start)),
    ]


def _uncached(backend: Backend, name: str) -> dict[str, Item]:
    """The cache cannot hold a file whose name is not UTF-8, though the queue lists it."""
    pending, starts = backend.queues.pending, tuple(prefix + name for prefix in _PREFIXES if name)
    items = (pending.get(key) for key in pending.keys() if well_formed(key) != key)  # noqa: SIM118
    return {item.key: item for item in items if item and item.id.startswith(starts)}


def find_pair(backend: Backend, left: str, right: str) -> Item:
    """Any two accepted records, whether or not they are listed as a conflict; or two entries that are."""
    first, second = (find(backend, name) for name in (left, right))
    if first.key == second.key:
        raise Refused("--left and --right name the same record.")
    pairs = (source.pair_of(first, second) for source in backend.sources.values())
    if pair := next(filter(None, pairs), None):
        return pair
    raise Refused(f"{right if backend.stores.records.get(first.id) else left} is not an accepted record.")


def find_conflicts(backend: Backend, query: str) -> list[Item]:
    """The undecided conflicts that a query names: by id, or those that share most of its words."""
    conflicts = backend.items("conflicts", parse_query("status:waiting,deferred"))
    name = query.strip()
    if not name:
        return [item for item in conflicts if item.status == "pending"]
    if named := [item for item in conflicts if any(own.startswith(name) for own in (item.id, *item.members))]:
        return named
    wanted = set(stems(query))
    # A host, port or ticket in the query must be there: db-2 does not name the conflict about db-1.
    for exact in (word for word in wanted if any(map(str.isdigit, word))):
        conflicts = [item for item in conflicts if exact in stems(item.text)]
    scores = [len(wanted.intersection(stems(item.text))) for item in conflicts]
    best = max(scores, default=0)
    return [
        item
        for item, score in zip(conflicts, scores, strict=True)
        if score == best and best * 2 > len(wanted)
    ]
