"""For each agent: what it holds, what waits, its flags, and how much of it reaches the prompt."""

from collections import Counter
from dataclasses import dataclass, field

from reclaw_tui.model.entries import PromptUse
from reclaw_tui.model.items import WAITING_PANES
from reclaw_tui.review.source import Context


@dataclass
class Holdings:
    agent: str
    entries: int
    # By pane, and by flag among those.
    waiting: Counter[str] = field(default_factory=Counter)
    flags: Counter[str] = field(default_factory=Counter)
    uses: list[PromptUse] = field(default_factory=list)
    # How many entries should be in the prompt and are not.
    cut: int = 0
    left_waiting: str = ""

    @property
    def fullest(self) -> PromptUse | None:
        """The file that is nearest to its limit, or else the largest."""
        return max(self.uses, key=lambda use: (use.limit and use.size / use.limit, use.size), default=None)


def holdings_of(context: Context) -> list[Holdings]:
    """Of the sources that hold anything, and of every agent that was found. Call it with the lock held."""
    queues, sources = context.queues, context.sources
    found = {
        name: Holdings(name, source.count(), left_waiting=source.left_waiting())
        for name, source in sources.items()
    }
    for item in (
        item for pane in WAITING_PANES for item in queues.pending.unfolded(pane) if item.agent in found
    ):
        found[item.agent].waiting[item.pane] += 1
        found[item.agent].flags.update(item.flags)
    for store, use in queues.entries.prompt_uses():
        found[store.name].uses.append(use)
    for name, count in queues.cache.run("SELECT source, count(*) FROM entries WHERE cut GROUP BY source"):
        if name in found:
            found[name].cut = count
    return [one for name, one in found.items() if one.entries or one.waiting or sources[name].is_found]
