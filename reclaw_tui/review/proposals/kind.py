"""A proposal of a model's, as a draft."""

import re
from collections.abc import Iterator
from dataclasses import asdict, replace

from reclaw_tui.model.changes import Change, Decision, TextChange
from reclaw_tui.model.detail import Alert, Block, Heading, Line, Section, SideBySide, section
from reclaw_tui.model.errors import NeedsForce, Refused
from reclaw_tui.model.forms import Field, Form, Values
from reclaw_tui.model.items import Item
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Kind, Options, insist, is_undecided
from reclaw_tui.review.proposals.applying import applying, has_evidence
from reclaw_tui.review.proposals.folder import (
    ACCEPTED,
    IN_PROMPT,
    PENDING,
    REJECTED,
    SAMPLE,
    Proposal,
    Proposals,
)
from reclaw_tui.storage.disk.folder import Stored
from reclaw_tui.storage.disk.json_files import dump_object, parse_object
from reclaw_tui.text.phrases import counted, quoted
from reclaw_tui.text.safe import well_formed

_TEXT = "Text"
_UNFOUNDED = "Its evidence has changed, or has left memory"


class CorrectionKind(Kind):
    noun = "a proposal"

    @property
    def _folder(self) -> Proposals:
        return Proposals(self.stores.places)

    def _stored(self, item: Item) -> Stored[Proposal]:
        return self.load(self._folder, item)

    def _place(self, folder: str, path: str, line: int) -> str:
        store = self.queues.entries.document_stores.get(folder)
        return f"{store.subagent if store else ''}/{path}:{line}".removeprefix("/")

    def _diff(self, proposal: Proposal, is_waiting: bool) -> Iterator[Line]:
        where = self._place(proposal.folder, proposal.path, proposal.line)
        yield Line(where + ", in every prompt" * (proposal.rank == IN_PROMPT), tone="accent")
        yield from blocks.difference(_bulleted(proposal.old), _bulleted(proposal.new))
        yield blocks.muted(f"{proposal.kind.capitalize()}. {proposal.reason}")
        try:
            if is_waiting and not has_evidence(self.queues.entries, proposal):
                yield Line(f"{_UNFOUNDED}.", "!", "warning")
            if is_waiting and any(map(_deletes_file, applying(self.queues.entries, proposal).changes)):
                yield Line(f"{proposal.path} says nothing else, so it goes.", "!", "warning")
        except Refused as error:
            yield Line(str(error), "!", "warning")

    def detail(self, item: Item, options: Options) -> list[Block]:
        first, *others = (self._stored(one).value for one in self.queues.pending.group_of(item))
        diffs = [
            line for one in (first, *others) for line in (Line(" "), *self._diff(one, is_undecided(item)))
        ]
        changes = Section("", tuple(diffs[1:]))
        cited = f"Evidence: {self._place(first.evidence_folder, first.evidence_path, first.evidence_line)}"
        shared = f"{counted(len(others) + 1, 'proposal')} from one cause. A decision covers them all."
        return [
            Heading(
                item.title,
                ("a sample: no model was asked" if first.by == SAMPLE else f"proposed by {first.by}",),
            ),
            SideBySide(changes, Section(cited, (Line(_bulleted(first.evidence)),)))
            if first.evidence
            else changes,
            *[Alert(shared, tone="muted")] * bool(others),
            *blocks.alerts(self.queues.flagger.of_text(first.new) if item.flags else ()),
            *section("", blocks.muted(f"{item.id}, {blocks.ago(first.created_at)}")),
        ]

    def offers(self, item: Item) -> dict[str, str]:
        return {"merge": "", "triage": "", "edit": "edit" * (not item.copies)}

    def facts(self, item: Item) -> dict[str, object]:
        return {"path": str(self._folder.locate(item.path)), "content": asdict(self._stored(item).value)}

    def plain_text(self, item: Item) -> str:
        proposal = self._stored(item).value
        return proposal.new or proposal.old

    def form(self, item: Item) -> Form:
        proposal = self._stored(item).value
        hint = f"It takes the place of line {proposal.line} of {proposal.path}, once you accept it."
        return Form(f"Edit {item.id}", "save", (Field(_TEXT, proposal.new or proposal.old, 1, hint),))

    def edit(self, item: Item, values: Values) -> Decision:
        stored = self._stored(item)
        new = well_formed(values.get(_TEXT, stored.value.new)).replace("\0", "").strip("\n")
        if new in (stored.value.old, stored.value.new):
            raise Refused("It is unchanged.")
        change = self._folder.change(stored, dump_object({**parse_object(stored.content), "new": new}))
        return Decision("edit", item.title, (item.key,), (change,))

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        stored = self._stored(item)
        if action == "reject":
            return Decision(action, item.title, (item.key,), (self._folder.with_status(stored, REJECTED),))
        if action != "accept":
            raise self.cannot(action)
        insist(item.title, self.queues.flagger.dangers(stored.value.new), options)
        done = applying(self.queues.entries, stored.value)
        if not (options.force or has_evidence(self.queues.entries, stored.value)):
            raise NeedsForce(quoted(item.title), {"stale": _UNFOUNDED})
        changes = (*done.changes, self._folder.with_status(stored, ACCEPTED))
        title = done.title.strip().removeprefix("- ")
        return replace(done, title=title, subjects=(item.key, *done.subjects), changes=changes)

    def reopen(self, item: Item) -> Decision:
        if (stored := self._stored(item)).value.status == ACCEPTED:
            raise Refused("The proposal was carried out. Undo that in the Log.")
        return Decision("reopen", item.title, (item.key,), (self._folder.with_status(stored, PENDING),))


def _bulleted(text: str) -> str:
    """Beside a diff's own signs, a dash would read as one more."""
    return re.sub(r"(?m)^(\s*)[-+] ", r"\1• ", text)


def _deletes_file(change: Change) -> bool:
    return isinstance(change, TextChange) and change.file is not None and change.file.after.data is None
