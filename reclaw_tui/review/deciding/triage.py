"""What could be done with the rows that need no person. Nothing here is applied unasked."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from reclaw_tui.model.detail import Block, Line, section
from reclaw_tui.model.flags import UNCHECKED
from reclaw_tui.model.items import Item
from reclaw_tui.review.judging.shapes import are_copies, is_log
from reclaw_tui.review.kinds.blocks import muted
from reclaw_tui.review.pending_items import PendingItems
from reclaw_tui.text.phrases import counted
from reclaw_tui.text.safe import shorten

_EXAMPLES = 3


class Suggestion(NamedTuple):
    decision: str
    reason: str
    meaning: str


# By the name that a row carries in `Item.grounds`, in the order in which they are shown.
SUGGESTIONS = {
    "noise": Suggestion("reject", "noise", "heartbeats, chatter and greetings, with nothing of their own"),
    "echo": Suggestion("reject", "echo", "only what the agent was given, captured again"),
    "duplicate": Suggestion("reject", "duplicate", "nothing that memory does not say already"),
    "log": Suggestion("reject", "log", "lines that a log has written before, word for word"),
    "rejected-before": Suggestion("reject", "rejected-before", "the same as a draft that was rejected"),
    "forgotten-before": Suggestion("reject", "forgotten-before", "nothing but what was forgotten"),
    "muted": Suggestion("reject", "muted", "of a shape that was muted"),
    "learned": Suggestion("reject", "learned", "of a shape that keeps being rejected"),
    "copy": Suggestion("merge", "copy", "copies of a better draft, which stays for you to decide"),
    "wrapper": Suggestion("tidy", "wrapper", "real content inside a wrapper; they stay for you to decide"),
}


def suggestion_for(item: Item, pending: PendingItems) -> Suggestion | None:
    if item.status != "pending" or UNCHECKED in item.flags:
        return None
    # A log repeats itself by design, which is not to say that memory holds the line.
    is_logged_again = item.change and item.grounds == "duplicate" and is_log(item)
    own = SUGGESTIONS.get("log" if is_logged_again else item.grounds)
    if "forgotten-before" in item.flags and " " not in item.statements and not item.change:
        return SUGGESTIONS["forgotten-before"]
    if item.change or (own and own.decision == "reject"):
        return own
    if "rejected-before" in item.flags:
        return SUGGESTIONS["rejected-before"]
    leader = pending.leader(item)
    return SUGGESTIONS["copy"] if leader and leader.key != item.key and are_copies(item) else own


@dataclass
class Triage:
    batches: dict[Suggestion, list[Item]] = field(default_factory=dict)
    looked_at: int = 0
    # What it looked at.
    noun: str = "draft"

    @property
    def count(self) -> int:
        return sum(map(len, self.batches.values()))

    @property
    def remaining(self) -> int:
        return self.looked_at - sum(
            len(items) for kind, items in self.batches.items() if kind.decision != "tidy"
        )

    @property
    def outlook(self) -> str:
        return f"{self.remaining:,} of {counted(self.looked_at, self.noun)} would remain."

    def without(self, keys: set[str]) -> "Triage":
        batches = {
            kind: [item for item in items if item.key not in keys] for kind, items in self.batches.items()
        }
        return replace(self, batches={kind: items for kind, items in batches.items() if items})

    def blocks(self) -> list[Block]:
        shown: list[Block] = []
        for suggestion, items in self.batches.items():
            titles = list(dict.fromkeys(shorten(item.title, 70) for item in items))
            # From across the batch, since its newest rows tend to be alike.
            examples = titles[:: max(len(titles) // _EXAMPLES, 1)][:_EXAMPLES]
            label = f"{suggestion.decision.capitalize()} {len(items):,}: {suggestion.reason}"
            shown += section(label, muted(suggestion.meaning), *(Line(title, "-") for title in examples))
        return shown + section("", self.outlook)


def triage(rows: Iterable[Item], pending: PendingItems) -> Triage:
    """For these rows, and the members of their groups."""
    items = [member for row in rows for member in pending.group_of(row)]
    batches: dict[Suggestion, list[Item]] = {suggestion: [] for suggestion in SUGGESTIONS.values()}
    for item in items:
        if suggestion := suggestion_for(item, pending):
            batches[suggestion].append(item)
    noun = "change" if any(item.change for item in items) else "draft"
    return Triage({suggestion: found for suggestion, found in batches.items() if found}, len(items), noun)
