"""One run of proofreading: what would be sent, and sending it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reclaw_tui.model.clock import now
from reclaw_tui.model.detail import Block, Line, section
from reclaw_tui.model.errors import ReadOnly
from reclaw_tui.model.items import Progress
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.judging.verdicts import digest_of
from reclaw_tui.storage.disk.json_files import text_at
from reclaw_tui.storage.sqlite.database import set_meta
from reclaw_tui.text.phrases import counted
from reclaw_tui.workflows.proofreading.filing import Read, Report, file_findings
from reclaw_tui.workflows.proofreading.models import ContextTooSmall, Model, ModelFailed
from reclaw_tui.workflows.proofreading.prompts import Part, parts_of
from reclaw_tui.workflows.proofreading.sheets import Scope, Sheet, in_order, sheet_of

# The characters of memory in one question: about 50,000 tokens, unless a model has shown that it needs fewer.
_MOST, _FEWEST = 200_000, 8000
_LISTED = 12
NOT_SET_UP = (
    "Proofreading needs a model of yours. Set proofread.command to a program that reads the question on "
    "stdin, or proofread.url and proofread.model to an OpenAI-compatible server. See: reclaw config"
)


class _Work(NamedTuple):
    scope: Scope
    sheets: list[Sheet]
    # Those that have anything new.
    parts: list[Part]


class Proofreading:
    def __init__(self, backend: Backend, scopes: Sequence[Scope], model: Model | None) -> None:
        self._backend, self._scopes, self._model = backend, scopes, model
        self._key = f"proofread {digest_of(model)}"
        self._work: list[_Work] = []
        self.report = Report()
        # Why it ended early.
        self.failure: ModelFailed | None = None
        with backend.lock:
            self._read = Read(backend.stores.history)
            self._most = int(backend.stores.history.meta(self._key) or _MOST)

    def prepare(self) -> Iterator[Progress]:
        return self._backend.in_turns(self._prepare())

    def _prepare(self) -> Iterator[Progress]:
        for done, scope in enumerate(self._scopes):
            sheets: list[Sheet] = []
            for file in scope.files:
                sheets += sheet_of(self._backend, file, None)
                yield Progress("gathering memory", done, len(self._scopes))
            sheets = in_order(sheets, self._backend.rules.secret)
            if parts := list(filter(self._is_new, parts_of(sheets, self._most))):
                self._work.append(_Work(scope, sheets, parts))
        self.report.characters = sum(map(len, self.prompts))

    def _is_new(self, part: Part) -> bool:
        known = self._read.digests
        return part.digest not in known and not all(sheet.digests <= known for sheet in part.sheets)

    @property
    def prompts(self) -> list[str]:
        return [part.prompt for work in self._work for part in work.parts]

    @property
    def is_agreed(self) -> bool:
        return self._key in self._read.digests

    def agree(self) -> None:
        """Keep the choice."""
        assert self._model
        with self._backend.lock:
            if Model.of(self._backend.settings) is None:
                self._backend.settings.keep("proofread.command", list(self._model.command))
            self._read.add([self._key])

    def notice(self) -> list[Block]:
        """What would be sent, how much and to whom."""
        assert self._model
        sizes = ((work, sum(len(part.prompt) for part in work.parts)) for work in self._work)
        rows = [
            Line(f"{work.scope.label}: {counted(len(work.sheets), 'file')}, {size:,} characters", "-")
            for work, size in sizes
        ]
        more = f"and {len(rows) - _LISTED:,} more" * (len(rows) > _LISTED)
        sent = f"{self.report.characters:,} characters in {counted(len(self.prompts), 'question')}"
        return [
            *section("", f"This sends {sent} to {self._model.whom}.", *rows[:_LISTED], more),
            *section(
                "",
                "Secrets are redacted, and no question has more than one project. What it finds is checked, "
                "and waits for you in Drafts. To read the text first: reclaw proofread --dry-run",
            ),
        ]

    def steps(self) -> Iterator[Progress]:
        """What is done stays done if it is stopped, or ends with a `failure`."""
        assert self._model
        if self._backend.read_only:
            raise ReadOnly
        started, total, done = now(), len(self.prompts), 0
        self.report.characters = 0
        for _, sheets, parts in self._work:
            is_read = True
            for part in parts:
                self.report.characters += len(part.prompt)
                asking = self._model.findings(part.prompt)
                try:
                    while True:
                        yield Progress("proofreading", done, total)
                        next(asking)
                except StopIteration as answered:
                    is_read &= self._file(part, answered.value, started)
                except ModelFailed as error:
                    self.failure = self._with_advice(error, part)
                    return
                finally:
                    asking.close()
                done += 1
            with self._backend.lock:
                self._read.add(digest for sheet in sheets for digest in sheet.digests if is_read)

    def _file(self, part: Part, findings: list[object], started: float) -> bool:
        """Whether it counts as read. It does not if no finding so much as names one of its files."""
        assert self._model
        with self._backend.lock:
            filed = file_findings(self._backend, part, findings, self.report, self._model.short_name, started)
            names = part.by_name
            if findings and not any(
                isinstance(one, dict) and text_at(one, "file") in names for one in findings
            ):
                return False
            # What it has written itself is not new to it.
            sheets = {(one.tracked.store.key, one.tracked.document.path): one for one in part.sheets}
            own = (sheets[one.folder, one.path].digest(line) for one in filed for line in one.new.split("\n"))
            self._read.add((part.digest, *own))
        return True

    def _with_advice(self, error: ModelFailed, part: Part) -> ModelFailed:
        if not isinstance(error, ContextTooSmall):
            return error
        if (most := min(self._most, sum(map(len, part.lines))) // 2) < _FEWEST:
            return ModelFailed(f"{error} Give the model a larger context.")
        with self._backend.lock, self._backend.stores.history.transaction() as db:
            set_meta(db, self._key, str(most))
        return ModelFailed(
            f"{error} Give the model a larger context, or run this again: it will send less at a time."
        )
