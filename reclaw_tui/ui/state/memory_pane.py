"""The Memory pane: an outline of everything; or what a prompt finds, under what the agent would be given."""

from collections.abc import Callable, Sequence

from reclaw_tui.model.detail import Alert, Block, Heading, Line, section
from reclaw_tui.model.flags import OUTDATED
from reclaw_tui.model.items import MEMORY, Branch, Item
from reclaw_tui.recall.answers import Answer
from reclaw_tui.recall.scoring import Match
from reclaw_tui.review.arranging.outline import CUT, Outline, spot_of
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.query import Query
from reclaw_tui.review.tree import KIND as BRANCH
from reclaw_tui.text.phrases import counted, listed
from reclaw_tui.text.safe import shorten
from reclaw_tui.ui.state.pane import ANSWER, Pane
from reclaw_tui.workflows.recalling.answer_detail import VERDICT_TONES, block_blocks, score_blocks
from reclaw_tui.workflows.recalling.given import Given, preview

_PAGE = 50
_AUDITED, _ALL = 2000, 2**60
# The key of the row above all that is in no file.
_STORED = "stored"


def _in_words(verdict: str) -> str:
    return verdict.replace("_", " ").capitalize()


_LONGEST_NAME = 20


class MemoryPane(Pane):
    def __init__(self, backend: Backend) -> None:
        super().__init__(MEMORY)
        self._backend = backend
        self._answer: Answer | None = None
        self._given = Given()
        self._listed = _PAGE
        self.outline = Outline(backend.queues.entries, backend.cache)
        self._shows_stored = True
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

    def reach_all(self) -> bool:
        """Whether to fetch again. The tail of a search is of no use."""
        if grows := self.cut_short and not self.query.words:
            self._listed = _ALL
        return grows

    def toggle(self, row: Item) -> None:
        is_open = bool(row.branch and row.branch.is_open)
        if row.key == _STORED:
            self._shows_stored = not is_open
        self.outline.set_open(row, not is_open)

    def entries_of(self, rows: Sequence[Item]) -> list[Item]:
        """All that these rows stand for, shown or not."""
        with self._backend.lock:
            found = (
                self._stored(_ALL) if row.key == _STORED else self.outline.entries_under(row) for row in rows
            )
            return list({item.key: item for some in found for item in some}.values())

    def _stored_sources(self) -> tuple[str, ...]:
        """A remote one is not counted, since that would take the network."""
        stored = (one for one in self._backend.memory.chosen() if not one.document_stores)
        return tuple(one.name for one in stored if one.is_remote or one.count())

    def _stored(self, limit: int) -> list[Item]:
        names = self._stored_sources()
        return [row.item for row in self._backend.memory.browse(Query(sources=names), limit)] if names else []

    def _outlined(self, shows: Callable[[str], bool]) -> list[Item]:
        """Empty where no agent keeps files: records alone are a plain list."""
        backend = self._backend
        with backend.lock:
            if not (rows := self.outline.rows(shows)):
                return []
            stored = self._stored(self._listed) if self._shows_stored else []
            if names := self._stored_sources():
                branch = Branch((), 0, listed(names), "the newest first", self._shows_stored, size=0)
                rows += [
                    Item(_STORED, "", BRANCH, MEMORY, branch.label, "accepted", 0.0, branch=branch),
                    *stored,
                ]
            self.notices = [source.notice for source in backend.memory.chosen() if source.notice]
        self._answer, self._matches, self._uses, self.cut_short = None, {}, {}, len(stored) == self._listed
        return rows

    def restart(self, rows: list[Item]) -> None:
        super().restart(rows)
        self._listed = _PAGE

    def fetch(self, query: Query, unfinished: bool, shows: Callable[[str], bool]) -> list[Item]:
        """`shows` is asked of each project."""
        if not (self.filter_text or self.order) and (rows := self._outlined(shows)):
            return rows
        memory = self._backend.memory
        # An audit is a list to work through, and the tail of a search is of no use.
        limit = max(_AUDITED, self._listed) if query.flags else _PAGE if query.words else self._listed
        is_prompt = bool(query.words) and self.query == Query(words=query.words) and not self.query.narrows
        with self._backend.lock:
            found = memory.browse(query, limit, unfinished)
            self._answer, self._given = self._preview() if is_prompt else (None, Given())
            self._uses = {}
            self.notices = [source.notice for source in memory.sources_of(query) if source.notice]
        self._matches = {row.hit.item.key: row.hit.match for row in found if row.hit.match}
        self.cut_short = len(found) == limit
        rows = [row.item for row in found]
        # An agent that reads only its own files is given nothing by a search.
        if self._answer is None or not (self._given.block or self._stored_sources()):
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
        if OUTDATED in self.query.flags and (gone := self._backend.context.truth.gone.get(item.id)):
            # All the rows have the flag, and the name tells them apart.
            return shorten(gone[0].name.rpartition("/")[2], _LONGEST_NAME) + "+" * bool(gone[1:])
        if item.key not in self._uses and item.kind not in (BRANCH, CUT, ANSWER) and not self.query.flags:
            with self._backend.lock:
                if self._backend.traces.is_ready:
                    self._uses[item.key] = self._use_of(item)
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

    def outline_blocks(self, row: Item, key: Callable[[str], str]) -> list[Block]:
        """Of a row that is no entry. `key` gives an action's."""
        from reclaw_tui.workflows.arranging.targets import name_of, reach_of

        branch, spot = row.branch, spot_of(row)
        assert branch
        size = f"{branch.size:,} characters" if branch.size else ""
        blocks: list[Block] = [Heading(row.title, (row.owner * bool(branch.depth), size), branch.use)]
        if branch.use and branch.use.warning:
            fit = f" {key('fit')} proposes what to move elsewhere." * branch.use.is_over
            blocks.append(
                Alert(branch.use.warning.replace(str(branch.use.location), branch.use.location.name) + fit)
            )
        with self._backend.lock:
            if spot and not spot.name and row.kind != CUT:
                blocks += section(
                    "", f"{name_of(self._backend, spot.file)}: {reach_of(self._backend, spot.file)}."
                )
            first = self.outline.first_lines(spot) if spot else []
        counts = (
            Line(counted(len(files), "file"), tone="muted") if (files := self.outline.files_of(row)) else ""
        )
        return [
            *blocks,
            *section("", counts, *(Line(one, "-", one_line=True) for one in first)),
            *self._notice_blocks(),
        ]

    def with_score(self, item: Item, blocks: list[Block]) -> list[Block]:
        """The score stands after the heading and the text."""
        match = self._matches.get(item.key)
        return [*blocks[:2], *(score_blocks(match) if match else []), *blocks[2:], *self._notice_blocks()]

    def _notice_blocks(self) -> list[Block]:
        return [Alert(notice, tone="muted") for notice in self.notices]
