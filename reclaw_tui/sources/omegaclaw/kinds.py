"""OmegaClaw's memories and turns. They can be read, and never changed."""

from reclaw_tui.model.clock import iso, local
from reclaw_tui.model.detail import Block, Heading, Line, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import Item
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Kind, Options, changed_on_disk
from reclaw_tui.sources.omegaclaw.chroma import ChromaRow
from reclaw_tui.sources.omegaclaw.history import Entry
from reclaw_tui.sources.omegaclaw.items import command_text, redacted_turn, turn_text
from reclaw_tui.sources.omegaclaw.layout import READ_ONLY
from reclaw_tui.sources.omegaclaw.source import OmegaClawMemories
from reclaw_tui.sources.omegaclaw.turns import Turn
from reclaw_tui.text.safe import shorten

_LONGEST_HEADING = 100
_WITHOUT_A_TURN = {
    "memory": "No turn of the history made it.",
    "knowledge": "It is a piece of a file that OmegaClaw loaded.",
    "marker": "It is OmegaClaw's mark that a file has been loaded.",
}


class _OmegaClawKind(Kind):
    # So that it is refused for what it is, and not for being decided.
    after_decision = ("forget",)

    @property
    def _source(self) -> OmegaClawMemories:
        return self.context.source(OmegaClawMemories)

    def cannot(self, action: str) -> Refused:
        return Refused(f"Cannot {action} {self.noun}: {READ_ONLY}")

    def _turn(self, entry: Entry) -> Turn:
        return redacted_turn(entry, self.queues.flagger.rules.secret)

    def _turn_lines(self, entry: Entry) -> list[Line]:
        turn = self._turn(entry)
        return [
            *([Line(turn.message, ">")] if turn.message else []),
            *(Line(command_text(command), " ", "command") for command in turn.commands),
            *([Line(turn.feedback, "!", "warning")] if turn.feedback else []),
            *([] if turn.whole else [blocks.muted("The record stops short.")]),
            blocks.muted(f"{entry.id}, line {entry.line} of history.metta"),
        ]

    def _turn_json(self, entry: Entry) -> dict[str, object]:
        turn = self._turn(entry)
        return {
            "id": entry.id,
            "at": iso(entry.time) if entry.time else None,
            "line": entry.line,
            "message": turn.message,
            "commands": [{"name": command.name, "argument": command.shown} for command in turn.commands],
            "feedback": turn.feedback,
            "whole": turn.whole,
        }


def _when(item: Item) -> str:
    return local(item.created) if item.created else "no time"


class OmegaClawMemoryKind(_OmegaClawKind):
    noun = "this memory"
    read_only_in = "OmegaClaw's files"

    def _row(self, item: Item) -> ChromaRow:
        self._source.listing()
        if (row := next((row for row in self._source.folder.rows if row.id == item.id), None)) is None:
            raise changed_on_disk(item)
        return row

    def _maker(self, row: ChromaRow) -> Entry | None:
        return self._source.history().maker_of(row.text, row.time)

    def detail(self, item: Item, options: Options) -> list[Block]:
        row = self._row(item)
        text, title = row.text, shorten(item.title, _LONGEST_HEADING)
        shown: list[Block] = [Heading(title, (item.category, "from OmegaClaw", row.file, _when(item)))]
        shown += section("", "" if title == text else text)
        shown += blocks.alerts(self.queues.flagger.of_text(text))
        shown += blocks.relations(item, self._source.listing())
        if maker := self._maker(row):
            shown += section("The turn that made it", *self._turn_lines(maker))
        else:
            shown += section("", blocks.muted(_WITHOUT_A_TURN[row.category]))
        advice = " `reclaw import omegaclaw` makes drafts of its memories." * (item.category == "memory")
        return shown + section("", blocks.muted(item.id), blocks.muted(READ_ONLY + advice))

    def facts(self, item: Item) -> dict[str, object]:
        maker = self._maker(row := self._row(item))
        turn = self._turn_json(maker) if maker else None
        return {"read_only": True, "content": {"text": row.text}, "turn": turn}

    def plain_text(self, item: Item) -> str:
        return self._row(item).text


class OmegaClawTurnKind(_OmegaClawKind):
    noun = "this turn"
    read_only_in = "OmegaClaw's files"

    def _entry(self, item: Item) -> Entry:
        found = (entry for entry in reversed(self._source.history().entries) if entry.id == item.id)
        if (entry := next(found, None)) is None:
            raise changed_on_disk(item)
        return entry

    def detail(self, item: Item, options: Options) -> list[Block]:
        entry, pin = self._entry(item), self._source.history().latest_pin()
        heading = Heading(shorten(item.title, _LONGEST_HEADING), ("turn", "from OmegaClaw", _when(item)))
        pinned = "It holds the agent's latest pin." if pin and pin.entry == entry else ""
        return [
            heading,
            *section("", *self._turn_lines(entry)),
            *section("", pinned, blocks.muted(READ_ONLY)),
        ]

    def facts(self, item: Item) -> dict[str, object]:
        return {"read_only": True, "content": self._turn_json(self._entry(item))}

    def plain_text(self, item: Item) -> str:
        return turn_text(self._turn(self._entry(item)))
