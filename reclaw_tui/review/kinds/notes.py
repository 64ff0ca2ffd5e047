"""Entries of an agent's notes."""

from reclaw_tui.model.changes import Decision
from reclaw_tui.model.detail import Alert, Block, Heading, Line, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import Item
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Kind, Options, changed_on_disk
from reclaw_tui.review.note_rows import NoteRow, forgetting_of
from reclaw_tui.review.sources.notes import notebook
from reclaw_tui.text.phrases import quoted
from reclaw_tui.text.safe import shorten

_LONGEST_HEADING = 100
_FORGOTTEN = "forgotten"


class NoteKind(Kind):
    noun = "an entry of the notes"
    after_decision = ("forget", "restore")

    def _row(self, item: Item) -> NoteRow:
        copies = [row for row in notebook(self.stores).rows() if row.item.version == item.version]
        # Forgetting one copy of a line renumbers the rest, and any but the first then stands for a repeat.
        if not (found := [row for row in copies if row.item.key == item.key] or copies[1:]):
            raise changed_on_disk(item)
        return found[-1]

    def detail(self, item: Item, options: Options) -> list[Block]:
        if item.status == _FORGOTTEN:
            return [Heading(item.title, ("note", _FORGOTTEN))]
        row = self._row(item)
        entry, path = row.entry, row.stored.path
        title = shorten(entry.text, _LONGEST_HEADING)
        shown: list[Block] = [Heading(title, ("note", path, entry.heading))]
        shown += section("", "" if title == entry.text else entry.text)
        shown += blocks.alerts(self.queues.flagger.of_text(entry.text))
        if entry.raw_turn and "wrapper" in item.flags:
            shown.append(Alert("wrapper: A turn saved as it was said, which the agent may act on again"))
        if "duplicate" in item.flags:
            shown.append(Alert("duplicate: Repeats an earlier entry of the same file"))
        if "conflict" in item.flags and (rival := notebook(self.stores).rivals().get(item.key)):
            lines = (Line(rival.entry.text), blocks.muted(f"{rival.item.id}, in {rival.stored.path}"))
            shown.append(Alert("conflict: Contradicts another entry", lines, "danger"))
        if why := row.notes.obstacle(path):
            shown.append(Alert(_untouchable(path, why), tone="muted"))
        where = f"{item.id}, line {entry.start + 1} of {row.notes.locate(path)}"
        return shown + section("", blocks.muted(where))

    def facts(self, item: Item) -> dict[str, object]:
        if item.status == _FORGOTTEN:
            return {}
        row = self._row(item)
        content = {"agent": row.notes.agent.id, "heading": row.entry.heading, "text": row.entry.text}
        return {
            "path": str(row.notes.locate(row.stored.path)),
            "line": row.entry.start + 1,
            "content": content,
        }

    def plain_text(self, item: Item) -> str:
        return item.title if item.status == _FORGOTTEN else self._row(item).entry.text

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        if action not in self.after_decision:
            raise self.cannot(action)
        if (action == "restore") != (item.status == _FORGOTTEN):
            raise Refused(f"{quoted(item.title)} is {item.status} already.")
        if action == "restore":
            return self._restoration(item)
        row = self._row(item)
        path = row.stored.path
        if why := row.notes.obstacle(path):
            raise Refused(_untouchable(path, why))
        removal = row.notes.deletion(row.stored, row.entry)
        return Decision(action, item.title, (item.key,), (removal,), f"It has left {path}.")

    def _restoration(self, item: Item) -> Decision:
        if (entry := forgetting_of(self.history, item.key)) is None:
            raise changed_on_disk(item)
        changes = tuple(change.reversed() for change in self.history.changes(entry.id))
        return Decision("restore", item.title, (item.key,), changes)


def _untouchable(path: str, why: str) -> str:
    return f"{path} is left alone: {why}. To forget this entry, ask the agent to remove it."
