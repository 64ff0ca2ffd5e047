"""Backboard's memories, from the mirror. What is searched for here is never sent to the service."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from heapq import nlargest

from reclaw_tui.model.items import Item, Progress
from reclaw_tui.recall import fts
from reclaw_tui.review.entries.old_source import Hit, Source
from reclaw_tui.review.flagging import flags_of, in_order
from reclaw_tui.review.queues import Queues
from reclaw_tui.sources.backboard.account import HOW_TO_ENABLE, account_of
from reclaw_tui.sources.backboard.client import Memory
from reclaw_tui.sources.backboard.items import FORGOTTEN, NAME, PREFIX, forgettings, item_of, kept_by
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.safe import collapse, shorten

# The backend's lock is held during a step.
_STEP_SECONDS = 0.003
_AT_ONCE = 50


class _Row:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.item = item_of(memory)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(fts.terms(self.memory.content))


class Backboard(Source):
    name = NAME

    def __init__(self, stores: Stores, queues: Queues, settings: Settings) -> None:
        super().__init__(stores, queues, settings)
        if not self.why_off:
            self._mirror = account_of(stores).mirror
        self._rows: dict[str, _Row] = {}
        self._rows_of: Mapping[str, Memory] | None = None
        self._shown: tuple[Mapping[str, Memory] | None, str] = (None, "")

    @property
    def why_off(self) -> str:
        return "" if self.settings["backboard.enabled"] else HOW_TO_ENABLE

    @property
    def notice(self) -> str:
        mirror = self._mirror
        if not mirror.tried.is_set():
            return "Reading Backboard."
        return mirror.problem + " Its memories are as last read." * bool(mirror.problem and mirror.memories)

    def refresh(self) -> Iterator[Progress]:
        """Only the first reading is waited for."""
        mirror = self._mirror
        mirror.renew()
        while not mirror.tried.wait(_STEP_SECONDS):
            yield Progress("Reading Backboard", 0)
        memories, problem = mirror.memories, mirror.problem
        if self._shown[0] is not memories or self._shown[1] != problem:
            for done, row in enumerate(list(self._current().values()), 1):
                # Worked out here, in steps, rather than at the operator's first key.
                _ = row.terms
                if done % _AT_ONCE == 0:
                    yield Progress("Reading Backboard", done)
            self._shown = (memories, problem)
            self.queues.revision += 1

    def _current(self) -> dict[str, _Row]:
        if (memories := self._mirror.memories) is not self._rows_of:
            self._rows = {
                name: row if (row := self._rows.get(name)) and row.memory == memory else _Row(memory)
                for name, memory in memories.items()
            }
            self._rows_of = memories
        return self._rows

    def _hit(self, row: _Row, score: float) -> Hit:
        flags = flags_of(self.queues.flagger.of_text(row.memory.content))
        return Hit(row.item._replace(flags=flags), score, shorten(row.memory.content, 300))

    def search(self, query: str, limit: int, channel: str = "") -> list[Hit]:
        rows = () if channel else self._current().values()
        if not query.strip():
            return [self._hit(row, 0.0) for row in nlargest(limit, rows, key=lambda row: row.item.created)]
        terms = fts.sought(query)
        matching = (row for row in rows if not terms.isdisjoint(row.terms))
        best = nlargest(limit, matching, key=lambda row: (len(terms & row.terms), row.item.created))
        return [self._hit(row, len(terms & row.terms) / len(terms)) for row in best]

    def everything(self) -> Iterator[tuple[Item, str]]:
        rows = sorted(self._current().values(), key=lambda row: row.item.created)
        first: dict[tuple[str, str], _Row] = {}
        found = []
        for row in rows:
            said = (row.memory.session, collapse(row.memory.content).casefold())
            flags = set() if first.setdefault(said, row) is row else {"duplicate"}
            item = row.item._replace(flags=in_order(flags - self.queues.flagger.rules.off))
            found.append((item, row.memory.content))
        return reversed(found)

    def get(self, key: str) -> Item | None:
        """A memory that was added again is found by its former id too."""
        if not key.startswith(start := f"{NAME}:{PREFIX}"):
            return None
        name = account_of(self.stores).current_id(key.removeprefix(start))
        if row := self._current().get(name):
            return self._hit(row, 0.0).item
        entry = forgettings(self.stores).get(name)
        return item_of(kept_by(self.stores, entry, name), FORGOTTEN) if entry else None

    def archived(self) -> list[Item]:
        gone = reversed(forgettings(self.stores).items())
        return [item_of(kept_by(self.stores, entry, name), FORGOTTEN) for name, entry in gone]

    def starting_with(self, prefix: str) -> list[Item]:
        """Only a command looks up an id, so this may wait."""
        if not prefix.startswith(PREFIX):
            return []
        account_of(self.stores).memories()
        if whole := self.get(f"{NAME}:{prefix}"):
            return [whole]
        rows = [row for row in self._current().values() if row.item.id.startswith(prefix)]
        return [self._hit(row, 0.0).item for row in rows[:10]]

    def close(self) -> None:
        account_of(self.stores).transport.close()
