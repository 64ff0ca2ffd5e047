"""What is worth telling an operator who is away. No event quotes memory, so none can hold a secret."""

from collections.abc import Iterator
from typing import NamedTuple

from reclaw_tui.model.flags import DANGEROUS
from reclaw_tui.model.items import Item
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.entries.rows import file_states
from reclaw_tui.text.phrases import abbreviated, listed


class Event(NamedTuple):
    # The same for as long as its cause lasts.
    key: str
    # The store or the folder that must be open to tell whether it still does.
    holder: str
    kind: str
    message: str
    agent: str = ""
    path: str = ""
    id: str = ""
    flags: tuple[str, ...] = ()


def _of_item(backend: Backend, item: Item) -> Iterator[Event]:
    flags = tuple(flag for flag in item.flags if flag in DANGEROUS)
    if not (flags or item.status == "unreadable") or item.change == "removed":
        return
    holder, name = item.folder or item.key.partition(":")[0], backend.queues.public_id(item)
    root = backend.stores.root_of(holder)
    path = root / (item.files[0][1] if item.folder else item.path) if root else None
    if not flags:
        said = f"{abbreviated(path) if path else name} cannot be read. See: reclaw doctor"
        yield Event(f"unreadable {item.key}", holder, "unreadable", said, item.agent, str(path or ""), name)
        return
    what = (
        f"{abbreviated(path)}:{item.line}" if path and item.line else f"an item in {item.pane.capitalize()}"
    )
    said = f"{item.owner or item.agent}: {what} is flagged {listed(flags)}. See: reclaw show {name}"
    yield Event(
        f"danger {item.key} {' '.join(flags)}",
        holder,
        "danger",
        said,
        item.agent,
        str(path or ""),
        name,
        flags,
    )


def events_of(backend: Backend) -> Iterator[Event]:
    """Of things as they are now, danger first. Call it with the lock held."""
    pending, entries = backend.queues.pending, backend.queues.entries
    items = (item for item in pending.every() if item.flags or item.status == "unreadable")
    yield from (event for item in items for event in _of_item(backend, item))
    for (folder, path), state in file_states(backend.cache).items():
        store = entries.document_stores.get(folder)
        if store and state.fate.startswith(("lost", "deleted")) and "byte order" not in state.fate:
            fate, location = (
                "was deleted" if state.fate == "deleted" else f"has {state.fate}",
                store.root / path,
            )
            said = f"{store.owner}: {abbreviated(location)} {fate}. See: reclaw diff"
            yield Event(f"lost {location}", folder, "lost", said, store.name, str(location))
    for store, use in entries.scanner.prompt_uses():
        if use.is_over:
            said = f"{store.owner}: {abbreviated(use.location)} has {use.gauge}, so {use.effect}."
            yield Event(f"over {use.location}", store.key, "over-limit", said, store.name, str(use.location))
    for store, problem in entries.scanner.unread():
        yield Event(f"unreadable {problem}", store.key, "unreadable", f"{store.owner}: {problem}", store.name)
