"""The one interface of a memory system. docs/development.md says how to add one."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from reclaw_tui.journal.history import History
from reclaw_tui.model.audience import Audience
from reclaw_tui.model.changes import Decision
from reclaw_tui.model.errors import Refused, StoreError
from reclaw_tui.model.flags import UNCHECKED
from reclaw_tui.model.items import Item, Progress
from reclaw_tui.recall.scoring import Match
from reclaw_tui.review.finding.listing import Listed, Listing
from reclaw_tui.review.judging.flagging import in_order
from reclaw_tui.review.queue_owner import QueueOwner
from reclaw_tui.review.queues import Queues
from reclaw_tui.review.truth.truth import Truth
from reclaw_tui.storage.discovery.places import Place
from reclaw_tui.storage.disk.aside import AsideFolder
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.phrases import listed
from reclaw_tui.text.safe import shorten

if TYPE_CHECKING:
    from reclaw_tui.recall.answers import Answers
    from reclaw_tui.review.tracing.traces import Traces

S = TypeVar("S", bound="Source")
_MOST_NAMED = 20


class Trust(Enum):
    # Nobody looks at what its agent writes, so no agent's tool is given even what is only `risky`.
    UNREVIEWED = auto()
    # What its agent writes waits in a pane until someone has looked.
    REVIEWED = auto()


class Search(NamedTuple):
    # Text, never syntax. A blank one asks for the latest items.
    text: str
    limit: int
    channel: str = ""
    session: str = ""
    ranking: str = ""
    # Its last word is still being typed.
    unfinished: bool = False


@dataclass(frozen=True, slots=True)
class Hit:
    item: Item
    # From 0 to 1: the share of the query that it answers, so that sources can be interleaved.
    score: float
    excerpt: str
    # The parts of its score, if the agent's recall ranks it.
    match: Match | None = None


@dataclass(frozen=True, slots=True)
class Found:
    source: str
    hit: Hit

    @property
    def item(self) -> Item:
        return self.hit.item._replace(agent=self.source)


@dataclass
class Findings:
    """For `doctor`. Problems stand in the way of review; warnings do not."""

    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # Whether an agent is set up to call us.
    connected: bool = False


class Source(QueueOwner):
    """It holds its items as `document_stores`, as `folders` or as a `listing`, and the rest follows.

    Every start constructs it, so that must be cheap. Its methods are called with the backend's lock held.
    """

    trust = Trust.UNREVIEWED
    # Whether the agent is given it as memory. If not, it is searched only when named, and never audited.
    is_memory = True
    # By `Item.kind`, the class with its rules, as `module:Class`. It is imported when first needed.
    kinds: ClassVar[Mapping[str, str]] = {}
    # What of it no scrub reaches, for the report.
    beyond_scrub = ""
    # Whether a decision about it waits for the network.
    is_remote = False
    # It was found in an agent's own home. No agent is ever given its memory through us.
    is_found = False

    def __init__(self, stores: Stores, settings: Settings) -> None:
        self.stores = stores
        self.settings = settings
        self.context: Context

    @property
    def queues(self) -> Queues:
        return self.context.queues

    @property
    def notice(self) -> str:
        """What the operator should know while looking at it, such as that it is read-only or unreachable."""
        return ""

    def refresh(self) -> Iterator[Progress]:
        """Catch up with the disk, in short steps. It must be quick when nothing has changed."""
        yield from ()

    def discover(self, due_only: bool) -> Iterator[Progress]:
        """Take in stores that have been made since the start. With `due_only`, it may put that off."""
        yield from ()

    def listing(self) -> Listing:
        """What the agent can be given, as it is now."""
        return Listing()

    def close(self) -> None:
        """Let go of whatever it opened. It may be used again."""

    # These follow from the listing.

    def hit(self, row: Listed, score: float = 0.0) -> Hit:
        return Hit(self._related(row, self.listing()), score, shorten(row.text, 300))

    def _judged(self, item: Item) -> Item:
        """With the flags of its own text, if its listing has that."""
        row = self.listing().by_id.get(item.id) if self.is_memory else None
        own = self.queues.verdicts.on_text(row.text) if row else ()
        return item._replace(flags=in_order({*item.flags, *own}))

    def _related(self, row: Listed, among: Listing, *more: str) -> Item:
        flags = {*row.item.flags, *more, *(["duplicate"] if row.id in among.originals else [])}
        return row.item._replace(flags=in_order(flags - self.queues.flagger.rules.off))

    def search(self, search: Search) -> list[Hit]:
        """The best first."""
        found = () if search.channel else self.listing().search(search.text, search.limit)
        return [self.hit(*one) for one in found]

    def browse(self, limit: int, alone: bool) -> list[Hit]:
        """What the Memory pane shows without a search: the latest, or if it is `alone`, in its own order."""
        return self.search(Search("", limit))

    def everything(self) -> Iterator[tuple[Item, str]]:
        """Every item, with its whole text."""
        among = self.listing()
        for row in among.rows:
            found = {"conflict": row.id in among.rivals, UNCHECKED: row.id in among.failures}
            yield self._related(row, among, *(flag for flag, holds in found.items() if holds)), row.text

    def count(self, before: float = inf) -> int:
        """How many of its items of memory are from before then, as far as is known without the network."""
        rows = self.listing().rows if self.is_memory and not self.is_remote else ()
        return sum(row.created < before for row in rows)

    def get(self, key: str) -> Item | None:
        """An item as it is now. It is asked about other sources' keys too."""
        kind, _, name = key.partition(":")
        row = self.listing().by_id.get(name) if kind in self.kinds else None
        return self._judged(self.hit(row).item) if row else None

    def starting_with(self, prefix: str) -> list[Item]:
        """The items whose id starts so, unless the queues know them already."""
        return [self._judged(self.hit(row).item) for row in self.listing().starting_with(prefix)]

    def archived(self) -> list[Item]:
        """What has left the agent's recall and can be restored, with the status `forgotten` or `archived`."""
        return []

    def with_flags(self, item: Item) -> Item:
        """One row of the Memory pane, flagged as far as that is quick."""
        return self.queues.linked([self.queues.forgotten.flagged(self._judged(item))])[0]

    def flagged(self, wanted: frozenset[str] | None) -> Iterator[Item]:
        """`wanted` only spares work."""
        for item, text in self.everything():
            if flags := in_order({*self.with_flags(item).flags, *self.queues.verdicts.on_text(text)}):
                yield item._replace(flags=flags)

    def move_files(self, folder: AsideFolder[Any], paths: Sequence[str]) -> list[str]:
        """For `put_in_place`. No content changes, so it is no decision. `check` names what stays."""
        moved = []
        with suppress(StoreError), self.stores.exclusive() if paths else nullcontext():
            # Recovery may yet take such a decision back.
            unfinished = {key for entry in self.context.history.unfinished() for key in entry.subjects}
            for path in (path for path in paths if folder.key(path) not in unfinished):
                with suppress(Refused):
                    folder.put_in_place(path)
                    moved.append(folder.key(path))
        return moved

    def naming(self, what: str, keys: Sequence[str]) -> list[str]:
        """For `check`: one warning that names some of these items, if there are any."""
        names = [self.queues.id_of([key]) for key in keys[:_MOST_NAMED]]
        others = [f"{len(keys) - _MOST_NAMED:,} more"] if keys[_MOST_NAMED:] else []
        return [f"{what}: {listed([*names, *others])}."] if keys else []

    # The rest is for a source that has more to give.

    def may_give(self, item: Item) -> bool:
        """Whether it is long-term memory for an agent's tools, flags aside."""
        return not self.is_found

    def is_for(self, item: Item, audience: Audience) -> bool:
        """False where it belongs to another of OpenClaw's agents, or is private to other sessions."""
        return True

    def move(self, project: str, folder: Path) -> Decision:
        """Give the memory of one project to the one in that folder."""
        raise Refused(f"The memory of {self.name} cannot be moved to another project.")

    def left_waiting(self) -> str:
        """What waits that only the agent's own program can decide, as a phrase."""
        return ""

    def pair_of(self, first: Item, second: Item) -> Item | None:
        """Two of its items as a conflict."""
        return None

    def overview(self, pane: str) -> str:
        """A line about a pane as a whole."""
        return ""

    def places(self) -> Sequence[tuple[str, Place]]:
        """What `doctor` lists, each with its name."""
        return ()

    def check(self, findings: Findings) -> None:
        """Add what is wrong."""


class Context:
    """What the sources of one host and their kinds share."""

    def __init__(
        self,
        stores: Stores,
        queues: Queues,
        settings: Settings,
        sources: Sequence[Source],
        off: Mapping[str, str],
    ) -> None:
        self.stores = stores
        self.queues = queues
        self.settings = settings
        self.history = History(stores)
        self.truth = Truth(stores, queues.cache, queues.entries, queues.flagger.rules.off)
        # Those that are set up on this host; and of each of the others, how to turn it on.
        self.sources, self.off = {source.name: source for source in sources}, off
        for source in sources:
            source.context = self

    def source(self, kind: type[S]) -> S:
        if kind.name in self.off:
            raise Refused(self.off[kind.name])
        return next(source for source in self.sources.values() if isinstance(source, kind))

    def able(self, ability: type[S]) -> list[S]:
        return [source for source in self.sources.values() if isinstance(source, ability)]

    def source_of(self, item: Item) -> str:
        return next((name for name, source in self.sources.items() if item.kind in source.kinds), "")

    def current(self, key: str) -> Item | None:
        """An item of some source's memory, as it is now."""
        return next(filter(None, (source.get(key) for source in self.sources.values())), None)

    @cached_property
    def traces(self) -> "Traces":
        from reclaw_tui.review.tracing.traces import Traces

        return Traces(self.stores, self.queues, self.settings, self.sources, self.source_of)

    @cached_property
    def answers(self) -> "Answers":
        from reclaw_tui.recall.answers import Answers

        return Answers(self.stores, self.queues.index, self.settings, self.queues.entries.table)
