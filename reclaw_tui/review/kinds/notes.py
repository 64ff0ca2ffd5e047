"""Entries of an agent's notes."""

from reclaw_tui.model.changes import Decision
from reclaw_tui.model.detail import Alert, Block, Heading, Line, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import Item
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Kind, Options, changed_on_disk
from reclaw_tui.review.note_rows import NoteRow
from reclaw_tui.review.sources.notes import notebook
from reclaw_tui.text.safe import shorten

_LONGEST_HEADING = 100


class NoteKind(Kind):
    noun = "an entry of the notes"
    after_decision = ("forget",)

    def _row(self, item: Item) -> NoteRow:
        found = (row for row in notebook(self.stores).rows() if row.item.key == item.key)
        if (row := next(found, None)) is None:
            raise changed_on_disk(item)
        return row

    def detail(self, item: Item, options: Options) -> list[Block]:
        row = self._row(item)
        entry, path = row.entry, row.stored.path
        title = shorten(entry.text, _LONGEST_HEADING)
        shown: list[Block] = [Heading(title, ("note", path, entry.heading))]
        shown += section("", "" if title == entry.text else entry.text)
        shown += blocks.alerts(self.queues.flagger.of_text(entry.text))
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
        row = self._row(item)
        content = {"agent": row.notes.agent.id, "heading": row.entry.heading, "text": row.entry.text}
        return {
            "path": str(row.notes.locate(row.stored.path)),
            "line": row.entry.start + 1,
            "content": content,
        }

    def plain_text(self, item: Item) -> str:
        return self._row(item).entry.text

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        if action != "forget":
            raise self.cannot(action)
        row = self._row(item)
        path = row.stored.path
        if why := row.notes.obstacle(path):
            raise Refused(_untouchable(path, why))
        removal = row.notes.deletion(row.stored, row.entry)
        return Decision(action, item.title, (item.key,), (removal,), f"It has left {path}.")


def _untouchable(path: str, why: str) -> str:
    return f"{path} is left alone: {why}. To forget this entry, ask the agent to remove it."
