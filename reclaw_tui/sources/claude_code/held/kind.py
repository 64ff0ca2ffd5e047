"""Deciding a write that was held back."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from reclaw_tui.model.changes import Decision, FileChange
from reclaw_tui.model.detail import Alert, Block, Heading, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.forms import Field, Form, Values
from reclaw_tui.model.items import Item
from reclaw_tui.model.logs.traces import NamedSession
from reclaw_tui.model.texts import decoded, encoded
from reclaw_tui.review.entries.texts.editing import Edits
from reclaw_tui.review.entries.texts.ids import key_of
from reclaw_tui.review.judging.flagging import STILL_ON_DISK, Concern
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Kind, Options, insist, is_undecided
from reclaw_tui.review.truth.wording import session_term
from reclaw_tui.sources.claude_code.held.describing import concerns_of, new_text
from reclaw_tui.sources.claude_code.held.folder import HeldWrite
from reclaw_tui.sources.claude_code.held.index_lines import changed_lines, merged
from reclaw_tui.sources.claude_code.index import INDEX
from reclaw_tui.sources.claude_code.source import ClaudeCode
from reclaw_tui.storage.disk.folder import Stored
from reclaw_tui.text.phrases import abbreviated, quoted
from reclaw_tui.text.safe import collapse, well_formed
from reclaw_tui.text.secrets.finding import redact

_FRONT_MATTER = re.compile(r"(?s)---\r?\n.*?\n---\s*\n")


def _sides(write: HeldWrite) -> Iterator[tuple[str, str | None, str]]:
    yield write.path, write.before, write.after
    yield from [(INDEX, write.index_before, write.index_after)] if write.index_after else ()


class HeldWriteKind(Kind):
    noun = "a write that Claude Code waits to make"
    oldest_first = redacts = True

    @property
    def _source(self) -> ClaudeCode:
        return self.context.source(ClaudeCode)

    def _stored(self, item: Item) -> Stored[HeldWrite]:
        return self.load(self._source.held, item)

    def _concerns(self, write: HeldWrite) -> list[Concern]:
        return concerns_of(write, self._source.home, self.queues.flagger)

    def _planned(self, write: HeldWrite) -> Edits:
        """Raises Refused if it can no longer be made as it was meant."""
        if (store := self._source.memory_for(write)) is None:
            raise Refused(f"{write.root}/{write.path} is not in Claude Code's memory.")
        edits = self.queues.entries.edits((store.key, path) for path, _, _ in _sides(write))
        for path, before, after in _sides(write):
            file = edits.of(store.key, path)
            data = file.tracked.current.content.data
            current = None if data is None else decoded(data)
            result = merged(before, after, current) if path == INDEX else after if current == before else None
            if result is None:
                raise Refused(f"{path} has moved on since the agent wrote this, so it can only be rejected.")
            # Only the difference was shown, so what waited in a topic file still does.
            waits = path != INDEX and bool(file.tracked.difference.changes)
            file.become(encoded(result), [], lambda _, waits=waits: waits)  # type: ignore[misc]
        return edits

    def _obstacle(self, write: HeldWrite) -> str:
        try:
            self._planned(write).changes()
        except Refused as error:
            return str(error)
        return ""

    def detail(self, item: Item, options: Options) -> list[Block]:
        write = self._stored(item).value
        shown: list[Block] = [Heading(item.title, ("held for review", session_term(write.session)))]
        shown += [Alert(obstacle)] if is_undecided(item) and (obstacle := self._obstacle(write)) else []
        shown += blocks.alerts(self._concerns(write))
        for path, before, after in _sides(write):
            lines = blocks.difference(before or "", after)
            if path == INDEX:
                near = {n + step for n, line in enumerate(lines) if line.lead != " " for step in (-1, 0, 1)}
                lines = [line for n, line in enumerate(lines) if n in near]
            shown += section(
                f"{'Adds' if before is None else 'Changes'} {replace(write, path=path).name}", *lines
            )
        return shown + section("", blocks.muted(f"{item.id}, in {abbreviated(Path(write.root))}"))

    def offers(self, item: Item) -> dict[str, str]:
        return {"merge": ""}

    def row_facts(self, item: Item) -> dict[str, object]:
        try:
            return {"applies": not self._obstacle(self._stored(item).value)}
        except Refused:
            return {"applies": False}

    def facts(self, item: Item) -> dict[str, object]:
        write = self._stored(item).value
        return {
            "path": str(self._source.held.locate(item.path)),
            "obstacle": self._obstacle(write) or None,
            "changes": [
                {"path": f"{write.root}/{path}", "before": before, "after": after}
                for path, before, after in _sides(write)
            ],
            "content": {"session": write.session, "text": new_text(write)},
        }

    def plain_text(self, item: Item) -> str:
        return new_text(self._stored(item).value)

    def stored_texts(self, item: Item) -> list[str]:
        return [after for _, _, after in _sides(self._stored(item).value)]

    def origin(self, item: Item) -> NamedSession | None:
        return NamedSession(self._stored(item).value.session, "the hook that held it back")

    def form(self, item: Item) -> Form:
        write = self._stored(item).value
        lines = changed_lines(write.index_before, write.index_after or "", "+")
        line = [Field("Index line", lines[-1], aside=True)] if lines else []
        return Form(f"Edit {write.path}", "save", (Field("Text", write.after, 1, "The whole file."), *line))

    def edit(self, item: Item, values: Values) -> Decision:
        stored, (text, *line) = self._stored(item), self.form(item).fields
        after = well_formed(values.get(text.label, text.value)).replace("\0", "")
        if (front := _FRONT_MATTER.match(text.value)) and not after.startswith("---"):
            after = front[0] + after
        write = replace(stored.value, after=after if after == text.value else after.rstrip() + "\n")
        for field in line:
            said = collapse(well_formed(values.get(field.label, field.value)))
            write = replace(write, index_after=(write.index_after or "").replace(field.value, said))
        if write == stored.value:
            raise Refused(f"{quoted(item.title)} is unchanged.")
        return Decision("edit", item.title, (item.key,), (self._source.held.change(stored, write.content),))

    def _redacted(self, write: HeldWrite) -> HeldWrite:
        secrets = self.queues.flagger.rules.secret
        index = write.index_after
        for line in changed_lines(write.index_before, index or "", "+"):
            index = index and index.replace(line, redact(line, secrets))
        return replace(write, after=redact(write.after, secrets), index_after=index)

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        stored = self._stored(item)
        write, on_disk = stored.value, f" {STILL_ON_DISK}" * ("secret" in item.flags)
        if action == "reject":
            return Decision(
                action, item.title, (item.key,), (self._become(stored, "rejected"),), on_disk.strip()
            )
        if action != "accept":
            raise self.cannot(action)
        self._planned(write)
        insist(item.title, self._concerns(write), options)
        is_redacted = "secret" in item.flags and not options.keep_secret
        edits = self._planned(self._redacted(write) if is_redacted else write)
        written = (
            key_of(block.id)
            for file in edits.files.values()
            for block in file.texts()[0].blocks
            if block not in file.tracked.current.blocks
        )
        note = f"It is in {write.name}." + f" Its secret is redacted there.{on_disk}" * is_redacted
        return Decision(
            action,
            item.title,
            (item.key, *written),
            (*edits.changes(), self._become(stored, "accepted")),
            note,
        )

    def _become(self, stored: Stored[HeldWrite], status: str) -> FileChange:
        return self._source.held.change(stored, replace(stored.value, status=status).content)

    def reopen(self, item: Item) -> Decision:
        if (stored := self._stored(item)).value.status == "accepted":
            raise Refused("The write was made. Undo that in the Log.")
        return Decision("reopen", item.title, (item.key,), (self._become(stored, "pending"),))
