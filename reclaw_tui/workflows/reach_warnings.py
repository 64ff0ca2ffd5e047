"""What `doctor` says of text that was turned down, or still waits, and that the agent can reach."""

from collections.abc import Iterator

from reclaw_tui.review.backend import Backend
from reclaw_tui.sources.remnic.files import presence
from reclaw_tui.sources.remnic.kinds.chunks import Chunks
from reclaw_tui.sources.totalreclaw import reach
from reclaw_tui.text.phrases import listed

_MOST_NAMED = 20


def reach_warnings(backend: Backend) -> Iterator[str]:
    stores, cache = backend.stores, backend.cache
    drafts, memories = stores.drafts, stores.memories
    accepted = reach.paths_with(cache, drafts.name, "accepted")
    indexed = presence.is_indexed(backend.places) and not presence.has_remnic(backend.places)
    unfit = ("pending", "rejected", "quarantined", "superseded", "archived", "forgotten")
    found = {
        "The plugin has accepted drafts that were turned down here; `reclaw reject` takes them back": [
            drafts.key(path) for path in accepted if reach.overruled(drafts, backend.journal.history, path)
        ],
        f"Until reclaw can write in {drafts.root}, the plugin can accept drafts that were turned down": [
            drafts.key(path) for path in reach.drafts_in_place(stores, cache)
        ],
        "Remnic 9's search still returns what should have left recall; `reclaw forget` stops that": [
            *map(memories.key, reach.still_searched(stores, cache)),
            *(memories.key(chunk.path) for chunk in Chunks(memories, cache).left_behind()),
        ],
        f"OpenClaw indexes {memories.root}, so the agent can find memories there that are not active": [
            memories.key(path)
            for path in (reach.paths_with(cache, memories.name, *unfit) if indexed else ())
            if not memories.is_aside(path)
        ],
    }
    for what, keys in found.items():
        if keys:
            names = [backend.queues.id_of([key]) for key in keys[:_MOST_NAMED]]
            others = [f"{len(keys) - _MOST_NAMED:,} more"] if len(keys) > _MOST_NAMED else []
            yield f"{what}: {listed([*names, *others])}."
