"""The Memory pane: what a prompt finds, under a first row that says what the agent would be given."""

from reclaw_tui.model.detail import Alert, Block, Heading, Line, section
from reclaw_tui.model.items import MEMORY, Item
from reclaw_tui.recall.answers import Answer
from reclaw_tui.recall.scoring import Match
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.query import Query
from reclaw_tui.ui.state.pane import ANSWER, Pane
from reclaw_tui.workflows.recalling.answer_detail import VERDICT_TONES, block_blocks, score_blocks
from reclaw_tui.workflows.recalling.given import Given, preview

_PAGE = 50
_AUDITED = 2000


def _in_words(verdict: str) -> str:
    return verdict.replace("_", " ").capitalize()


class MemoryPane(Pane):
    def __init__(self, backend: Backend) -> None:
        super().__init__(MEMORY)
        self._backend = backend
        self._answer: Answer | None = None
        self._given = Given()
        self._listed = _PAGE
        self._uses: dict[str, str] = {}
        self._matches: dict[str, Match] = {}
        # What the sources that are shown have to say about themselves.
        self.notices: list[str] = []

    def reach_further(self) -> bool:
        """Whether to fetch again: a plain list grows as the cursor nears its end."""
        plain = not (self.query.words or self.query.flags or self.query.answer)
        if grows := plain and self.cut_short and self.cursor + _PAGE // 2 > len(self.rows):
            self._listed = len(self.rows) + _PAGE * 2
        return grows

    def restart(self, rows: list[Item]) -> None:
        super().restart(rows)
        self._listed = _PAGE

    def fetch(self, query: Query, unfinished: bool) -> list[Item]:
        memory = self._backend.memory
        # An audit is a list to work through, and the tail of a search is of no use.
        limit = _AUDITED if query.flags else _PAGE if query.words else self._listed
        is_prompt = bool(query.words) and self.query == Query(words=query.words) and not self.query.narrows
        with self._backend.lock:
            found = memory.browse(query, limit, unfinished)
            self._answer, self._given = self._preview() if is_prompt else (None, Given())
            listed = found if self._backend.traces.is_ready and not query.flags else ()
            self._uses = {row.item.key: self._use_of(row.item) for row in listed}
            self.notices = [source.notice for source in memory.sources_of(query) if source.notice]
        self._matches = {row.hit.item.key: row.hit.match for row in found if row.hit.match}
        self.cut_short = len(found) == limit
        rows = [row.item for row in found]
        if self._answer is None:
            return rows
        gets = "not all reaches the agent" if self._given.notes else "what the agent gets"
        title = f"{_in_words(self._answer.verdict)}: {gets}"
        return [Item(ANSWER, ANSWER, ANSWER, MEMORY, title, "accepted", 0.0), *rows]

    def _preview(self) -> tuple[Answer, Given]:
        backend = self._backend
        # As typed: a capital tells a name.
        return preview(self.filter_text.strip(), backend.answers, backend.places, backend.settings)

    def note(self, item: Item) -> str:
        if item.kind == ANSWER and self._answer and self._answer.matched:
            return f"{self._answer.confidence:.2f}"
        if match := self._matches.get(item.key):
            return f"{match.score:.2f}"
        return self._uses.get(item.key, "")

    def _use_of(self, item: Item) -> str:
        """Blank where there is no record."""
        use = self._backend.traces.use_of(item)
        return "" if use is None else f"used {use.times:,}" if use.times else "unused"

    @property
    def block(self) -> str:
        return self._given.block

    def answer_blocks(self) -> list[Block]:
        answer, meaning = self._answer, self._backend.answers.meaning
        assert answer is not None
        return [
            Heading(
                _in_words(answer.verdict),
                (f"confidence {answer.confidence:g}", f"{answer.ranking} ranking"),
            ),
            *section("", Line(answer.summary, tone=VERDICT_TONES[answer.verdict])),
            *self._notice_blocks(),
            *block_blocks(self._given),
            *(score_blocks(answer.matched[0]) if answer.matched else []),
            *section(
                "", *([] if meaning.warning or not meaning.hint else [Line(meaning.hint, tone="muted")])
            ),
        ]

    def with_score(self, item: Item, blocks: list[Block]) -> list[Block]:
        """The score stands after the heading and the text."""
        match = self._matches.get(item.key)
        return [*blocks[:2], *(score_blocks(match) if match else []), *blocks[2:], *self._notice_blocks()]

    def _notice_blocks(self) -> list[Block]:
        return [Alert(notice, tone="muted") for notice in self.notices]
