"""Sessions that are still open. Deciding one closes it into a draft first."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from reclaw_tui.capture.dating import zone_of
from reclaw_tui.capture.summarise import summarise
from reclaw_tui.model.changes import Decision
from reclaw_tui.model.detail import Block, Heading, Line, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.forms import Values
from reclaw_tui.model.items import Item
from reclaw_tui.model.logs.traces import NamedSession
from reclaw_tui.model.records import Draft
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.sources.totalreclaw.kinds.origins import origin_of
from reclaw_tui.sources.totalreclaw.kinds.sessions import SessionKind
from reclaw_tui.text.phrases import counted
from reclaw_tui.text.safe import shorten

_LAST_SHOWN = 8


class BufferKind(SessionKind):
    noun = "an open session"
    after_decision = ()

    def draft(self, item: Item) -> Draft:
        buffer = self.load(self.stores.buffers, item).value
        return summarise(buffer, self.queues.flagger.rules.secret, zone_of(self.stores.places))

    def origin(self, item: Item) -> NamedSession | None:
        return origin_of(self.draft(item).content)

    def offers(self, item: Item) -> dict[str, str]:
        return {"close": "wrap up"}

    def facts(self, item: Item) -> dict[str, object]:
        buffer = self.load(self.stores.buffers, item).value
        return {"path": str(self.stores.buffers.locate(item.path)), "content": asdict(buffer)}

    def detail(self, item: Item, options: Options) -> list[Block]:
        buffer, draft = self.load(self.stores.buffers, item).value, self.draft(item)
        activity = f"{counted(len(buffer.texts), 'message')}, the last {blocks.ago(buffer.updated_at)}"
        said = (Line(shorten(text, 300), "-", "muted") for text in buffer.texts[-_LAST_SHOWN:])
        return [
            Heading(draft.title, (buffer.session_key, activity)),
            *section("", "This session is still open. A decision closes it, with the summary below."),
            *self.body(draft, item, options),
            *section("Said last", *said),
        ]

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        statuses = {"accept": "accepted", "reject": "rejected", "close": "pending"}
        if action not in statuses:
            raise self.cannot(action)
        return self._closing(action, item, replace(self.draft(item), status=statuses[action]), options)

    def edit(self, item: Item, values: Values) -> Decision:
        closing = self._closing("edit", item, self.edited(self.draft(item), values), Options())
        return replace(closing, note="The session is now closed into a draft.")

    def _closing(self, action: str, item: Item, draft: Draft, options: Options) -> Decision:
        drafts = self.stores.drafts
        key = drafts.key(drafts.path_of(draft.id))
        if draft.status == "accepted":
            decision = self.acceptance(action, draft, drafts.creation, options)
        else:
            decision = Decision(action, draft.title, (key,), (drafts.creation(draft),), made=draft.id)
        removal = self.stores.buffers.removal(item.path, self.load(self.stores.buffers, item).content)
        return replace(
            decision, subjects=(item.key, *decision.subjects), changes=(*decision.changes, removal)
        )

    def tidying(self, item: Item) -> tuple[Draft, Draft]:
        raise Refused("An open session needs no tidying: its summary is made tidy.")

    def partners(self, item: Item) -> list[Item]:
        raise Refused("Close an open session before merging it.")

    def merge(self, items: Sequence[Item], values: Values | None, options: Options) -> Decision:
        raise Refused("Close an open session before merging it.")
