"""OmegaClaw's memories, and the turns of its history. Both are only read."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator
from heapq import nlargest

from reclaw_tui.capture.sync.credentials import redact_chat
from reclaw_tui.model.events import Event
from reclaw_tui.model.items import Item, Progress
from reclaw_tui.recall import fts
from reclaw_tui.review.entries.old_source import Hit, Source
from reclaw_tui.review.flagging import flags_of, in_order
from reclaw_tui.review.queues import Queues
from reclaw_tui.sources.omegaclaw.history import TURN_PREFIX, Entry, LatestPin
from reclaw_tui.sources.omegaclaw.items import (
    MEMORIES,
    MEMORY_KIND,
    READ_ONLY,
    TURN_KIND,
    TURNS,
    MemoryRow,
    redacted_turn,
    turn_item,
    turn_text,
)
from reclaw_tui.sources.omegaclaw.layout import omegaclaw_place
from reclaw_tui.sources.omegaclaw.reader import Collection, Reader, readers
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.safe import shorten, well_formed

_LISTED_TURNS = 2000


def _folded(entry: Entry) -> str:
    """With and without its accents, since the terms of some scripts keep them."""
    text = entry.raw.casefold()
    if text.isascii():
        return text
    return text + "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


class _OmegaClaw(Source):
    def __init__(self, stores: Stores, queues: Queues, settings: Settings) -> None:
        super().__init__(stores, queues, settings)
        if stores not in readers and (place := omegaclaw_place(stores.places, settings)):
            readers[stores] = Reader(place.path)

    @property
    def reader(self) -> Reader:
        return readers[self.stores]

    @property
    def why_off(self) -> str:
        if self.stores in readers:
            return ""
        return "OmegaClaw is not set up here. Give --omegaclaw DIR before the command, or set omegaclaw.dir."

    @property
    def problems(self) -> list[str]:
        """Which of its files could not be read, and why."""
        return list(dict.fromkeys(self.reader.folder.problems.values()))

    @property
    def notice(self) -> str:
        return " ".join((READ_ONLY, *self.problems))


class OmegaClawMemories(_OmegaClaw):
    name = MEMORIES

    def refresh(self) -> Iterator[Progress]:
        yield from self.reader.folder.read_memories()
        yield from self.reader.folder.read_history()

    def _flagged(self, row: MemoryRow, among: Collection, *more: str) -> Item:
        flags = {*more, *(["duplicate"] if row.value.id in among.originals else [])}
        return row.item._replace(flags=in_order(flags - self.queues.flagger.rules.off))

    def _hit(self, row: MemoryRow, among: Collection, score: float = 0.0) -> Hit:
        flags = flags_of(self.queues.flagger.of_text(row.value.text))
        return Hit(self._flagged(row, among, *flags), score, shorten(row.value.text, 300))

    def search(self, query: str, limit: int, channel: str = "") -> list[Hit]:
        # OmegaClaw does not record where a memory was said.
        if channel:
            return []
        among = self.reader.memories()
        if not query.strip():
            return [self._hit(row, among) for row in among.rows[::-1][:limit]]
        terms = fts.sought(well_formed(query))
        matching = [(shared, row) for row in reversed(among.rows) if (shared := terms & row.terms)]
        spread = Counter(term for shared, _ in matching for term in shared)
        # Of those that answer as much, the ones with the rarer words come first, and then the newer.
        best = nlargest(limit, matching, key=lambda m: (len(m[0]), -math.prod(spread[term] for term in m[0])))
        return [self._hit(row, among, len(shared) / len(terms)) for shared, row in best]

    def everything(self) -> Iterator[tuple[Item, str]]:
        among = self.reader.memories()
        for row in reversed(among.rows):
            contested = ["conflict"] if row.value.id in among.rivals else []
            yield self._flagged(row, among, *contested), row.value.text

    def get(self, key: str) -> Item | None:
        kind, _, name = key.partition(":")
        if kind != MEMORY_KIND or name not in (among := self.reader.memories()).by_id:
            return None
        return self._hit(among.by_id[name], among).item

    def starting_with(self, prefix: str) -> list[Item]:
        among = self.reader.memories()
        names = sorted(name for name in among.by_id if name.startswith(prefix))
        return [self._hit(among.by_id[name], among).item for name in names[:10]]


class OmegaClawHistory(_OmegaClaw):
    """What it gives is redacted, as the channels' messages are."""

    name = TURNS
    is_memory = False

    def refresh(self) -> Iterator[Progress]:
        return self.reader.folder.read_history()

    def _hit(self, entry: Entry, score: float = 0.0) -> Hit:
        text = self._text(entry)
        return Hit(turn_item(entry, text), score, shorten(text, 300))

    def _text(self, entry: Entry) -> str:
        return turn_text(redacted_turn(entry, self.queues.flagger.rules.secret))

    def events(self, moment: float, count: int) -> Iterator[Event]:
        """At most `count` on each side."""
        for entry in self.reader.history().around(moment, count):
            yield Event(entry.time, "turn", TURNS, "", self._text(entry), entry.id, f"{TURN_KIND}:{entry.id}")

    def latest_pin(self) -> LatestPin | None:
        pin = self.reader.history().latest_pin()
        return pin._replace(text=redact_chat(pin.text, self.queues.flagger.rules.secret)) if pin else None

    def search(self, query: str, limit: int, channel: str = "") -> list[Hit]:
        entries = [] if channel else self.reader.history().by_time[::-1]
        if not query.strip():
            return list(map(self._hit, entries[:limit]))
        terms = fts.sought(well_formed(query))
        # Parsing every turn would take seconds, so they are first sifted by how their words start.
        starts = [term[:-1] if len(term) > 3 and term.isalpha() else term for term in terms]
        counts = ((sum(map(_folded(entry).__contains__, starts)), entry) for entry in entries)
        found: list[tuple[int, Entry]] = []
        by_share: Counter[int] = Counter()
        for most, entry in sorted((pair for pair in counts if pair[0]), key=lambda pair: -pair[0]):
            # None of the rest can answer more than this many terms.
            if sum(count for share, count in by_share.items() if share >= most) >= limit:
                break
            if share := len(terms.intersection(fts.terms(turn_text(entry.turn)))):
                found.append((share, entry))
                by_share[share] += 1
        best = nlargest(limit, found, key=lambda pair: (pair[0], pair[1].time))
        return [self._hit(entry, share / len(terms)) for share, entry in best]

    def everything(self) -> Iterator[tuple[Item, str]]:
        """Only the latest, for a filter without words."""
        for entry in reversed(self.reader.history().by_time[-_LISTED_TURNS:]):
            yield turn_item(entry, text := self._text(entry)), text

    def get(self, key: str) -> Item | None:
        kind, _, name = key.partition(":")
        return next(iter(self.starting_with(name)), None) if kind == TURN_KIND else None

    def starting_with(self, prefix: str) -> list[Item]:
        entries = self.reader.entries_starting(prefix) if prefix.startswith(TURN_PREFIX) else []
        return [self._hit(entry).item for entry in entries]
