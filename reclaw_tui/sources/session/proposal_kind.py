"""An agent's proposal to reword a memory, or to merge several."""

from collections.abc import Iterable
from dataclasses import replace

from reclaw_tui.model.agents import ForgetRequest
from reclaw_tui.model.changes import Decision
from reclaw_tui.model.detail import Alert, Block, Heading, Line, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.items import Item
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Options, insist, is_undecided
from reclaw_tui.sources.session.request_kind import IN_RECALL, ForgetRequestKind, digest_of
from reclaw_tui.text.diff import differing_spans
from reclaw_tui.text.safe import shorten

_CHANGED = "What it is about has changed or left memory since, so it can only be rejected."


def digest_of_all(texts: Iterable[str]) -> str:
    return digest_of("\0".join(texts))


def values_of(form: Form, text: str) -> Values:
    """The text is the whole memory, so no old wording stays beside it."""
    title, *body = form.fields[:2]
    if not body:
        return {title.label: text}
    keeps_title = title.value.rstrip(".… ") not in body[0].value
    return {body[0].label: text} | ({} if keeps_title else {title.label: shorten(text, 180)})


class ProposalKind(ForgetRequestKind):
    noun = "a proposal"

    def _targets(self, request: ForgetRequest) -> list[Item]:
        """None of them, unless all are as the agent saw them."""
        found = map(self.context.current, (request.target_key, *request.others.splitlines()))
        items = [item for item in found if item and item.status in IN_RECALL]
        return (
            items
            if digest_of_all(self._rules(item).plain_text(item) for item in items) == request.target_digest
            else []
        )

    def detail(self, item: Item, options: Options) -> list[Block]:
        request = self._stored(item).value
        olds = [self._rules(one).plain_text(one) for one in self._targets(request)]
        diff = [Line(old, "-", "danger", tuple(differing_spans(old, request.text)[0])) for old in olds]
        diff.append(Line(request.text, "+", "good", tuple(differing_spans("\n".join(olds), request.text)[1])))
        return [
            Heading(item.title, (f"proposed {request.action}", f"from {request.actor}")),
            *section("", *diff),
            *([Alert(_CHANGED)] if is_undecided(item) and not olds else []),
            *blocks.alerts(self.queues.flagger.of_text(request.text)),
            *section("Why", request.reason),
            *self._evidence(request),
            *section(
                "", blocks.muted(f"{item.id}, about {request.target_id}, {blocks.ago(request.created_at)}")
            ),
        ]

    def plain_text(self, item: Item) -> str:
        return self._stored(item).value.text

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        if action != "accept":
            return super().decide(action, item, options)
        stored = self._stored(item)
        request = stored.value
        if not (targets := self._targets(request)):
            raise Refused(_CHANGED)
        insist(item.title, self.queues.flagger.of_text(request.text), options)
        rules = self._rules(targets[0])
        if request.action == "edit":
            done = rules.edit(targets[0], values_of(rules.form(targets[0]), request.text))
        else:
            rules = self._rules(targets[0]._replace(kind=rules.merged_by or targets[0].kind))
            done = rules.merge(targets, values_of(rules.merge_form(targets), request.text), options)
        changes = (*done.changes, self._requests.with_status(stored, "accepted"))
        return replace(done, title=item.title, subjects=(item.key, *done.subjects), changes=changes)
