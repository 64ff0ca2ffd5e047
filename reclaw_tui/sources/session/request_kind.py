"""An agent's request that something be forgotten."""

from dataclasses import asdict, replace

from reclaw_tui.model.agents import ForgetRequest
from reclaw_tui.model.changes import Decision
from reclaw_tui.model.detail import Alert, Block, Heading, Line, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import Item
from reclaw_tui.review.judging.evidence import where
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Kind, Options, is_undecided
from reclaw_tui.review.kinds.lookup import Kinds
from reclaw_tui.sources.session.requests import ForgetRequests
from reclaw_tui.sources.session.source import SessionSource
from reclaw_tui.storage.disk.folder import Stored, version_of
from reclaw_tui.text.phrases import quoted

IN_RECALL = ("accepted", "active")


def digest_of(text: str) -> str:
    return version_of(text.encode(errors="replace"))


class ForgetRequestKind(Kind):
    noun = "a request to forget"

    @property
    def _requests(self) -> ForgetRequests:
        return self.context.source(SessionSource).requests

    def _stored(self, item: Item) -> Stored[ForgetRequest]:
        return self.load(self._requests, item)

    def _target(self, request: ForgetRequest) -> Item | None:
        """As it is now, if the agent is still given it."""
        item = self.context.current(request.target_key)
        return item if item and item.status in IN_RECALL else None

    def _rules(self, target: Item) -> Kind:
        return Kinds(self.context)[target.kind]

    def _evidence(self, request: ForgetRequest) -> list[Block]:
        """As it is now, and not as the agent quoted it."""
        items = filter(None, map(self.context.current, request.evidence.splitlines()))
        return section("Its evidence", *(Line(f"{item.title} ({where(item)})", "-") for item in items))

    def detail(self, item: Item, options: Options) -> list[Block]:
        request = self._stored(item).value
        target = self._target(request)
        text = self._rules(target).plain_text(target) if target else request.target_title
        shown: list[Block] = [
            Heading(item.title, ("request to forget", f"from {request.actor}")),
            *section("Why", request.reason or blocks.muted("It gave no reason.")),
            *section(f"The memory {request.target_id}", text.strip()),
            *self._evidence(request),
        ]
        if is_undecided(item) and target is None:
            shown.append(Alert("It has left the agent's memory already, so this can only be rejected."))
        elif is_undecided(item):
            if digest_of(text) != request.target_digest:
                shown.append(Alert("The memory has been changed since the agent asked."))
            shown += section("If accepted", "That memory is forgotten. If rejected, it stays.")
        session = request.session and f" in the session {request.session}"
        return shown + section(
            "", blocks.muted(f"{item.id}, asked {blocks.ago(request.created_at)}{session}")
        )

    def facts(self, item: Item) -> dict[str, object]:
        path = self._requests.locate(item.path)
        return {"path": str(path), "content": asdict(self._stored(item).value)}

    def plain_text(self, item: Item) -> str:
        return f"{item.title}\n{self._stored(item).value.reason}".strip()

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        stored, folder = self._stored(item), self._requests
        if status := {"reject": "rejected", "supersede": "superseded"}.get(action):
            return Decision(action, item.title, (item.key,), (folder.with_status(stored, status),))
        if action != "accept":
            raise self.cannot(action)
        request = stored.value
        if (target := self._target(request)) is None:
            raise Refused(
                f"{quoted(request.target_title)} has left memory already. Reject the request instead."
            )
        options = replace(options, reason=options.reason or request.reason)
        forgetting = self._rules(target).decide("forget", target, options)
        return replace(
            forgetting,
            # With the target's own title, the log would say that the memory was accepted.
            title=item.title,
            subjects=(item.key, *forgetting.subjects),
            changes=(*forgetting.changes, folder.with_status(stored, "accepted")),
        )

    def reopen(self, item: Item) -> Decision:
        stored = self._stored(item)
        if stored.value.status == "accepted":
            raise Refused(f"The request was carried out. Undo that, or restore {stored.value.target_id}.")
        change = self._requests.with_status(stored, "pending")
        return Decision("reopen", item.title, (item.key,), (change,))
