"""What every kind of item can be asked, and what the rules may read."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from reclaw_tui.model.changes import Change, Decision
from reclaw_tui.model.detail import Block
from reclaw_tui.model.errors import NeedsForce, Refused, Stale, Unreadable
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.items import DEFERRED, WAITING, Item
from reclaw_tui.model.logs.traces import NamedSession
from reclaw_tui.model.records import Draft, Record
from reclaw_tui.review.judging.flagging import Concern, guarded
from reclaw_tui.review.source import Context
from reclaw_tui.storage.disk.folder import Folder, Stored, version_of
from reclaw_tui.text.phrases import quoted
from reclaw_tui.text.safe import shorten
from reclaw_tui.text.words import overlap, stems

T = TypeVar("T")

_NEAR_ENOUGH = 0.2
_MOST_COMPARED = 200


@dataclass(frozen=True, slots=True)
class Options:
    reason: str = ""
    # Accept or promote whatever the flags say.
    force: bool = False
    # Store a secret as it is, instead of redacting it.
    keep_secret: bool = False
    # Archive the accepted records that the draft contradicts.
    replace: bool = False
    until: float = 0.0
    # The ids of a session's linked records that are not to be stored.
    without: frozenset[str] = frozenset()
    # From now on, suggest the same for whatever has its shape.
    mutes: bool = False
    # For `keep-side`, the id of the side of a conflict that holds.
    side: str = ""


class Together(NamedTuple):
    """What comes of one action on several items of one file."""

    decision: Decision | None
    # By the key of each item that it covers, what the operator should know.
    notes: dict[str, str]
    refused: dict[str, Refused]


class Ties(NamedTuple):
    """A decision that `needs` what an earlier one `alters` is planned only once that is written."""

    needs: Collection[object] = ()
    alters: Collection[object] = ()


def is_undecided(item: Item) -> bool:
    return item.status in WAITING or item.status == DEFERRED


def insist(title: str, concerns: Sequence[Concern], options: Options) -> None:
    answered = {"secret": options.keep_secret, "conflict": options.replace}
    reasons = {flag: reason for flag, reason in guarded(concerns).items() if not answered.get(flag)}
    if reasons and not options.force:
        rivals = (concern.record for concern in concerns if concern.flag == "conflict" and concern.record)
        raise NeedsForce(
            quoted(title), reasons, tuple(f"{r.summary}: {shorten(r.details, 160)}" for r in rivals)
        )


def changed_on_disk(item: Item) -> Stale:
    return Stale(f"{quoted(item.title)} has changed since it was shown.")


def most_alike(item: Item, candidates: Sequence[Item]) -> Item | None:
    own = frozenset(stems(item.text))
    # Stemming every candidate would take seconds, so they are first sifted by the title's words.
    clues = list(dict.fromkeys(stems(item.title)))[:8]
    others = [other for other in candidates if other.key != item.key and other.id not in item.members]
    others.sort(key=lambda other: -sum(clue in other.text for clue in clues))
    scored = [(overlap(own, frozenset(stems(other.text))), other) for other in others[:_MOST_COMPARED]]
    score, best = max(scored, key=lambda pair: pair[0], default=(0.0, None))
    return best if score >= _NEAR_ENOUGH else None


class Kind:
    """The rules for one kind of item. What a kind does not define, it refuses."""

    # With its article, for messages.
    noun = "this item"
    # The actions that apply to an item that is no longer waiting.
    after_decision: tuple[str, ...] = ()
    # Whether several items can share one file, and so one decision. See `decide_together`.
    shares_files = False
    # What holds such items, if reclaw only reads it.
    read_only_in = ""
    # Whether one may rest on those that were made before it.
    oldest_first = False
    # What accepting one is called.
    verb = "accept"
    # Whether accepting it redacts its secret, unless the operator insists.
    redacts = False
    # The kind whose rules merge it, if not its own; and the statuses, besides waiting, in which it can be.
    merged_by = ""
    mergeable_when: tuple[str, ...] = ()

    def __init__(self, context: Context) -> None:
        self.context = context
        self.stores = context.stores
        self.queues = context.queues
        self.history = context.history

    def detail(self, item: Item, options: Options) -> list[Block]:
        raise NotImplementedError

    def row_facts(self, item: Item) -> dict[str, object]:
        """What its row has in JSON besides the fields of every row."""
        return {}

    def facts(self, item: Item) -> dict[str, object]:
        """What `show --json` adds to the row."""
        return {}

    def plain_text(self, item: Item) -> str:
        """What is copied to the clipboard."""
        return "\n".join(field.value for field in self.form(item).fields if field.value)

    def text_of(self, item: Item) -> str:
        """What `blame` follows. `edit --text` takes the same."""
        name = item.key.partition(":")[0]
        with suppress(Unreadable):
            if name in self.stores.folders and (stored := self.stores.folders[name].load(item.path)):
                return self.text_in(stored.value) or self.plain_text(item)
        return self.plain_text(item)

    def text_in(self, value: Any) -> str | None:
        """The same, of what its file holds or once held. None if reclaw never rewords such a file."""
        return None

    def origin(self, item: Item) -> NamedSession | None:
        """The session that it says that it came from."""
        return None

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        raise self.cannot(action)

    def ties(self, action: str, item: Item, options: Options) -> Ties | None:
        """None if the decision must see all that came before it, and so cannot join a group."""
        return None

    def file_of(self, item: Item) -> object:
        """The same for the items that one decision can cover."""
        return item.key

    def decide_together(self, action: str, items: Sequence[Item], options: Options) -> Together:
        raise self.cannot(action)

    def dependents(self, action: str, items: Sequence[Item]) -> list[Item]:
        """The other items that the action cannot leave behind."""
        return []

    def offers(self, item: Item) -> dict[str, str]:
        """The actions that have a place in the footer on this row alone, with their labels."""
        return {"tidy": "tidy"} if {"wrapper", "echo"}.intersection(item.flags) else {}

    def linked_records(self, item: Item) -> tuple[Record, ...]:
        """What accepting it stores besides itself."""
        return ()

    def why_unscrubbable(self, item: Item) -> str:
        return (
            self.read_only_in
            and f"Scrub cannot write to {self.read_only_in}. Remove any secret there, and rotate it."
        )

    def stored_texts(self, item: Item) -> list[str]:
        """Every text that it has had, if its kind keeps those."""
        return []

    def defer(self, item: Item, options: Options) -> list[Change]:
        """What deferring changes besides our own note of it. For a file, nothing."""
        self.load(self.stores.folders[item.key.partition(":")[0]], item)
        return []

    def expiry_warning(self, item: Item, until: float) -> str:
        """What to say if the item would not last until a deferral ends."""
        return ""

    def reopen(self, item: Item) -> Decision:
        """For what was decided outside our journal. What is in it is reopened by undoing it."""
        raise self.cannot("reopen")

    def form(self, item: Item) -> Form:
        raise self.cannot("edit")

    def edit(self, item: Item, values: Values) -> Decision:
        raise self.cannot("edit")

    def tidying(self, item: Item) -> tuple[Draft, Draft]:
        """The item's text as it is, and as tidying would leave it."""
        raise self.cannot("tidy")

    def partners(self, item: Item) -> list[Item]:
        """What a merge that starts from this row alone would merge."""
        raise self.cannot("merge")

    def merge_form(self, items: Sequence[Item]) -> Form:
        raise self.cannot("merge")

    def merge(self, items: Sequence[Item], values: Values | None, options: Options) -> Decision:
        """Accept the edited values; or without any, leave the plain union pending."""
        raise self.cannot("merge")

    def cannot(self, action: str) -> Refused:
        return Refused(f"Cannot {action} {self.noun}.")

    def load(self, folder: Folder[T], item: Item) -> Stored[T]:
        """The item's file, if it still is what was shown."""
        try:
            stored = folder.load(item.path)
        except Unreadable:
            stored = None
        if stored is None or version_of(stored.content) != item.version:
            raise changed_on_disk(item)
        return stored

    def stored_keys(self, changes: Sequence[Change]) -> list[str]:
        """The keys of the records and summaries that are touched, for their history."""
        tables = (("record", self.stores.records), ("summary", self.stores.summaries))
        return [f"{kind}:{name}" for kind, table in tables for name in sorted(table.touched_by(changes))]

    def nearest(self, item: Item, candidates: Sequence[Item]) -> list[Item]:
        if (best := most_alike(item, candidates)) is None:
            raise Refused(f"Nothing is close to {quoted(item.title)}. Mark the rows to merge.")
        return [item, best]
