"""An item's detail: what its kind says of it, and what the rest of memory and the log add."""

from collections.abc import Callable
from itertools import islice

from reclaw_tui.model.clock import local
from reclaw_tui.model.detail import Alert, Block, Heading, Line, section
from reclaw_tui.model.entries import PromptUse
from reclaw_tui.model.errors import Stale
from reclaw_tui.model.items import CHANGES, WAITING, WAITING_PANES, Branch, Item
from reclaw_tui.model.log import past_tense
from reclaw_tui.review.copies.following import Copies
from reclaw_tui.review.deciding.triage import suggestion_for
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.judging import evidence
from reclaw_tui.review.judging.shapes import are_copies, is_log
from reclaw_tui.review.kinds.base import Options, is_undecided
from reclaw_tui.review.kinds.blocks import ago, muted
from reclaw_tui.review.kinds.lookup import Kinds
from reclaw_tui.review.source import Context
from reclaw_tui.review.truth.wording import truth_blocks
from reclaw_tui.text.phrases import changes_in_words

Uses = list[tuple[DocumentStore, PromptUse]]


class ItemDetail:
    """Use it with the backend's lock held."""

    def __init__(self, context: Context, kinds: Kinds, copies: Copies, uses: Callable[[], Uses]) -> None:
        """`uses` tells how much of each file that is always loaded reaches the prompt."""
        self._context, self._queues, self._kinds, self._copies, self._uses = (
            context,
            context.queues,
            kinds,
            copies,
            uses,
        )

    def of(self, item: Item, options: Options, with_later_notes: bool) -> list[Block]:
        if item.branch and item.branch.is_open is not None:
            return self._branch_detail(item, item.branch)
        try:
            heading, *rest = self._kinds[item.kind].detail(item, options)
        except Stale:
            return [Heading(item.title), Alert("It is changing on disk.")]
        # The last block of an entry's is its id.
        has_id = item.line and not item.copies
        return [
            heading,
            *self._standing(item),
            *self._company(item),
            *truth_blocks(self._context, item),
            *(rest[:-1] if has_id else rest),
            *self._traced(item),
            *(rest[-1:] if has_id else ()),
            *evidence.alerts(self._context, item),
            *(evidence.later_blocks(self._context, item) if with_later_notes else ()),
            *self._copies.blocks(item),
        ]

    def _branch_detail(self, row: Item, branch: Branch) -> list[Block]:
        from reclaw_tui.review.entries.kinds.detail import Details

        files = {file for item in branch.items for file in item.files}
        own = (use for store, use in self._uses() if (store.key, use.location.name) in files)
        facts = (
            row.owner * bool(branch.depth),
            changes_in_words(len(branch.items), len(files) * (len(files) > 1)),
        )
        stored = (Line(item.title, "+", "good") for item in branch.items if not item.folder)
        return [
            Heading(row.title, facts, next(own, None) if len(files) == 1 else None),
            *section("", *islice(stored, 200)),
            *Details(self._queues).diff(branch.items),
        ]

    def _traced(self, item: Item) -> list[Block]:
        """Nothing is said of this until the logs have been read, in the background or by a command."""
        if "traces" not in vars(self._context) or not self._context.traces.is_ready:
            return []
        from reclaw_tui.review.tracing.summary import traced_blocks

        return traced_blocks(self._context, item)

    def _standing(self, item: Item) -> list[Block]:
        """For what is not waiting: who decided it, when and why."""
        if item.pane not in WAITING_PANES or item.status in WAITING:
            return []
        due = self._queues.pending.due(item.key) if is_undecided(item) else None
        state = f"Deferred until {local(due)}." if due else f"It is {item.status}."
        history = self._context.history
        entry = next(iter(history.about(item.key)), None)
        if entry is None or (step := history.step(entry.step)) is None:
            return [Alert(state, tone="muted")]
        if (item.status, entry.action) == ("accepted", "reject"):
            said = f"{step.actor} rejected it {ago(step.at)}, and something else has accepted it since."
            return [Alert(state, (muted(said),))]
        why = f": {step.reason}" if step.reason else "."
        said = f"{past_tense(entry.action).removesuffix(' of')} by {step.actor} {ago(step.at)}{why}"
        return [Alert(state, (muted(said),), tone="muted")]

    def _company(self, item: Item) -> list[Block]:
        """What a draft has to do with the other drafts, and what is suggested for it."""
        shown: list[Block] = []
        if item.copies and item.pane != CHANGES and is_log(item):
            said = f"One of {item.copies + 1:,} drafts of one log. A decision covers them all."
            shown.append(Alert(said, tone="muted"))
        elif item.copies and item.pane != CHANGES and are_copies(item):
            said = f"The best of {item.copies + 1:,} drafts that say the same. A decision covers them all."
            shown.append(Alert(said, tone="muted"))
        shown += (Alert(f"{flag}: {why}") for flag, why in self._queues.forgotten.reasons(item).items())
        if "rejected-before" in item.flags:
            shown.append(Alert("rejected-before: A draft that said the same was rejected"))
        if (suggestion := suggestion_for(item, self._queues.pending)) and not (item.copies and item.change):
            shown.append(Alert(f"Suggested: {suggestion.decision}, as {suggestion.reason}.", tone="muted"))
        return shown
