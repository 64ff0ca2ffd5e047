"""An item that an agent stored by itself. Its own kind shows it and changes it."""

from dataclasses import replace

from reclaw_tui.model.changes import Change, Decision
from reclaw_tui.model.detail import Alert, Block
from reclaw_tui.model.errors import NeedsForce
from reclaw_tui.model.flags import DANGEROUS
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.items import Item
from reclaw_tui.review.kinds.base import Kind, Options, changed_on_disk
from reclaw_tui.review.kinds.lookup import Kinds
from reclaw_tui.text.phrases import quoted


class ArrivalKind(Kind):
    noun = "what the agent stored"

    def _stored(self, item: Item) -> tuple[Kind, Item]:
        stored = self.context.current(item.path)
        if stored is None or stored.version != item.version:
            raise changed_on_disk(item)
        return Kinds(self.context)[stored.kind], stored

    def detail(self, item: Item, options: Options) -> list[Block]:
        kind, stored = self._stored(item)
        heading, *rest = kind.detail(stored, options)
        return [heading, Alert("The agent stored this by itself. Reverting forgets it.", tone="muted"), *rest]

    def row_facts(self, item: Item) -> dict[str, object]:
        return {"change": item.change, "before": None, "text": self.plain_text(item)}

    def plain_text(self, item: Item) -> str:
        kind, stored = self._stored(item)
        return kind.plain_text(stored)

    def defer(self, item: Item, options: Options) -> list[Change]:
        return []

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        kind, stored = self._stored(item)
        if action == "reject":
            decision = kind.decide("forget", stored, options)
        elif action == "accept":
            concerns = self.queues.flagger.of_text(kind.plain_text(stored)) if not options.force else []
            if reasons := {one.flag: one.reason for one in concerns if one.flag in DANGEROUS}:
                raise NeedsForce(quoted(item.title), reasons)
            decision = Decision(action, item.title, (stored.key,), ())
        else:
            raise self.cannot(action)
        return replace(decision, subjects=(*decision.subjects, item.key))

    def form(self, item: Item) -> Form:
        kind, stored = self._stored(item)
        return kind.form(stored)

    def edit(self, item: Item, values: Values) -> Decision:
        kind, stored = self._stored(item)
        return kind.edit(stored, values)
