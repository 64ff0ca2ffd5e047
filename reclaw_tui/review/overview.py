"""For each agent: what it holds, what waits, its flags, and how much of it reaches the prompt."""

from collections import Counter
from dataclasses import dataclass, field

from reclaw_tui.model.clock import DAY, now
from reclaw_tui.model.entries import PromptUse
from reclaw_tui.model.flags import DANGEROUS, OUTDATED
from reclaw_tui.model.items import REMOVED, WAITING_PANES
from reclaw_tui.review.source import Context

WEEKS = 12


@dataclass
class Holdings:
    agent: str
    entries: int
    # As people call it.
    label: str
    # By pane, and by flag among those. Outdated entries count whether they wait or not.
    waiting: Counter[str] = field(default_factory=Counter)
    flags: Counter[str] = field(default_factory=Counter)
    uses: list[PromptUse] = field(default_factory=list)
    # How many entries should be in the prompt and are not.
    cut: int = 0
    left_waiting: str = ""
    deferred: int = 0
    # How many of its entries it had by the end of each of the last weeks, going by their dates.
    growth: list[int] = field(default_factory=list)

    @property
    def fullest(self) -> PromptUse | None:
        """The file that is nearest to its limit, or else the largest."""
        return max(self.uses, key=lambda use: (use.limit and use.size / use.limit, use.size), default=None)


def _label(context: Context, name: str) -> str:
    """The source of OpenClaw's agents also has the folders that were named by a flag."""
    stores = [store for store in context.queues.entries.document_stores.values() if store.name == name]
    stores = [store for store in stores if not store.instructs]
    if name != "notes" or not (stores and all(store.agents for store in stores)):
        return name
    return "openclaw" if stores[1:] else stores[0].owner


def holdings_of(context: Context) -> list[Holdings]:
    """Of the sources that hold anything, and of the agents, danger first. Call it with the lock held."""
    queues, sources = context.queues, context.sources
    found = {
        name: Holdings(name, source.count(), _label(context, name), left_waiting=source.left_waiting())
        for name, source in sources.items()
    }
    for item in (
        item for pane in WAITING_PANES for item in queues.pending.unfolded(pane) if item.agent in found
    ):
        found[item.agent].waiting[item.pane] += 1
        found[item.agent].flags.update(item.flags * (item.change != REMOVED))
    for item in (
        item for pane in WAITING_PANES for item in queues.pending.deferred(pane) if item.agent in found
    ):
        found[item.agent].deferred += 1
    for one in (one for one in found.values() if one.entries):
        one.growth = [sources[one.agent].count(now() - weeks * 7 * DAY) for weeks in range(WEEKS - 1, 0, -1)]
        one.growth.append(one.entries)
    for store, use in queues.entries.scanner.prompt_uses():
        found[store.name].uses.append(use)
    for name, count in queues.cache.run("SELECT source, count(*) FROM entries WHERE cut GROUP BY source"):
        if name in found:
            found[name].cut = count
    for row in filter(None, map(queues.entries.table.get, context.truth.gone)):
        found[row.source].flags.update([OUTDATED] * (not row.change))
    held = (
        one
        for name, one in found.items()
        if one.entries or one.waiting or one.deferred or sources[name].is_found
    )
    return sorted(held, key=lambda one: DANGEROUS.isdisjoint(one.flags))
