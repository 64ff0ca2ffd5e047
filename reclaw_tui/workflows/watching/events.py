"""What is worth telling an operator who is away. No event quotes memory, so none can hold a secret."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from reclaw_tui.model.clock import DAY, now
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.flags import DANGEROUS
from reclaw_tui.model.items import REMOVED, File, Item
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.entries.rows import file_states
from reclaw_tui.text.phrases import abbreviated, listed
from reclaw_tui.text.secrets.finding import redact
from reclaw_tui.text.secrets.lists import listed_passwords

# A shorter file loses half of its text whenever a sentence is reworded.
_WORTH_MISSING = 200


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


class Events:
    """Use it with the lock held."""

    def __init__(self, backend: Backend, since: float) -> None:
        """`since` is when this memory was first watched."""
        self._backend, self._entries, self._since = backend, backend.queues.entries, since
        # What was worked out at the last look: of each item as it then was, and of each file's last text.
        self._of_items: dict[object, list[Event]] = {}
        self._of_texts: dict[tuple[int, str], str] = {}

    def _dangers_in(self, item: Item, flags: tuple[str, ...]) -> Iterator[tuple[int, str, tuple[str, ...]]]:
        """Each with its line and its words. A topic file that is flagged already may gain another."""
        row, flagger = self._entries.table.get(item.id) if item.folder else None, self._backend.queues.flagger
        left = set(flags)
        with suppress(Refused):
            lines = (
                self._entries.tracked(row.folder, row.path).current.content.lines
                if row and row.is_file
                else ()
            )
            # A password of a list is known only by the lines above it.
            whole = "\n".join(lines)
            in_lists = {whole.count("\n", 0, start) + 1 for start, _ in listed_passwords(whole)}
            for number, line in enumerate(lines, 1):
                found = [one.flag for one in flagger.dangers(line)] + ["secret"] * (number in in_lists)
                if own := tuple(flag for flag in flags if flag in found):
                    left.difference_update(own)
                    yield number, line, own
        if left:
            yield (
                item.line,
                row.text * (not row.is_file) if row else "",
                tuple(filter(left.__contains__, flags)),
            )

    def _of_item(self, item: Item) -> Iterator[Event]:
        backend, holder = self._backend, item.folder or item.key.partition(":")[0]
        root, name = backend.stores.root_of(holder), backend.queues.public_id(item)
        path = root / (item.files[0][1] if item.folder else item.path) if root else None
        about, shown = (item.agent, str(path or ""), name), abbreviated(path) if path else name
        if item.status == "unreadable":
            yield Event(
                f"unreadable {item.key}",
                holder,
                "unreadable",
                f"{shown} cannot be read. See: reclaw doctor",
                *about,
            )
        for line, words, flags in self._dangers_in(
            item, tuple(one for one in item.flags if one in DANGEROUS)
        ):
            what = f"{shown}:{line}" if line else f"an item in {item.pane.capitalize()}"
            said = f"{item.owner or item.agent}: {what} is flagged {listed(flags)}. See: reclaw show {name}"
            key = f"danger {item.key} {flags} {redact(words, backend.rules.secret)}"
            yield Event(key, holder, "danger", said, *about, flags)

    def _last_loss(self, file: int) -> str:
        """What its agent's last write did to a file, reviewed or not."""
        files = self._backend.stores.files
        with suppress(Unreadable, ValueError):
            before, last = files.versions(file)[-2:]
            old, new = (files.texts.load(one.text).data for one in (before, last))
            if not last.writer and old and len(old) >= _WORTH_MISSING and len(new or b"") * 2 < len(old):
                return "deleted" if new is None else f"lost {1 - len(new) / len(old):.0%} of its text"
        return ""

    def _losses(self) -> dict[File, str]:
        stores = self._backend.stores
        recent = json.dumps(list(stores.files.changed_since(max(self._since, now() - DAY) - 1)))
        # As a parameter, since SQLite keeps each different statement compiled.
        sql = "id IN (SELECT value FROM json_each(?)) AND (seen != reviewed OR seen = 0)"
        unreviewed = stores.files.where(sql, recent)
        known, self._of_texts = self._of_texts, {}
        for one in unreviewed:
            key = one.id, one.stamp
            self._of_texts[key] = known[key] if key in known else self._last_loss(one.id)
        lost = {one.id: fate for one in unreviewed if (fate := self._of_texts[one.id, one.stamp])}
        places = stores.places_of(one for one in unreviewed if one.id in lost)
        states = file_states(self._backend.cache).items()
        return {place: lost[number] for number, place in places.items()} | {
            place: one.fate for place, one in states if one.fate == "deleted" or one.fate.endswith("its text")
        }

    def now(self) -> Iterator[Event]:
        """Of things as they are, danger first."""
        known, self._of_items = self._of_items, {}
        for item in self._backend.queues.pending.every():
            if (
                item.status == "unreadable" or not DANGEROUS.isdisjoint(item.flags)
            ) and item.change != REMOVED:
                key = item.key, item.version, item.flags
                self._of_items[key] = known[key] if key in known else list(self._of_item(item))
                yield from self._of_items[key]
        for (folder, path), fate in self._losses().items():
            if store := self._entries.document_stores.get(folder):
                location, verb = store.root / path, "was" if fate == "deleted" else "has"
                said = f"{store.owner}: {abbreviated(location)} {verb} {fate}. reclaw rewind brings it back."
                yield Event(f"lost {location}", folder, "lost", said, store.name, str(location))
        for store, use in self._entries.scanner.prompt_uses():
            if use.is_over:
                said = f"{store.owner}: {abbreviated(use.location)} has {use.gauge}, so {use.effect}."
                yield Event(
                    f"over {use.location}", store.key, "over-limit", said, store.name, str(use.location)
                )
        for store, problem in self._entries.scanner.unread():
            yield Event(
                f"unreadable {problem}", store.key, "unreadable", f"{store.owner}: {problem}", store.name
            )
