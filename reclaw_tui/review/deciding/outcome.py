"""What came of one action, on one item or many."""

from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import NamedTuple

from reclaw_tui.model.errors import NeedsConsent, NeedsForce, ReclawError
from reclaw_tui.model.items import Progress
from reclaw_tui.model.log import past_tense
from reclaw_tui.review.judging.flagging import STILL_ON_DISK
from reclaw_tui.text.phrases import counted, quoted


class Done(NamedTuple):
    id: str
    action: str
    title: str
    # The keys of the items that it settled or brought back.
    subjects: tuple[str, ...]
    note: str = ""
    made: str = ""


class Failed(NamedTuple):
    id: str
    title: str
    error: ReclawError


@dataclass
class Outcome:
    action: str
    done: list[Done] = field(default_factory=list)
    failed: list[Failed] = field(default_factory=list)
    # The entry of the log, once anything is done.
    step: int | None = None
    # What is in the note of one item, and must be said of a bulk action too.
    warnings: list[str] = field(default_factory=list)

    @property
    def failed_outright(self) -> list[Failed]:
        """For an `--accept` over a whole run, where a flagged draft that stays pending is no failure."""
        return [failed for failed in self.failed if not isinstance(failed.error, NeedsForce)]

    @property
    def question(self) -> NeedsConsent | None:
        """What the operator could allow, so that something that failed would not."""
        return next((failed.error for failed in self.failed if isinstance(failed.error, NeedsConsent)), None)

    def sentence(self, done: Done) -> str:
        said = f"{past_tense(done.action, done.subjects)} {quoted(done.title)}"
        if self.action in ("undo", "redo"):
            said = f"{past_tense(self.action)}: {said[0].lower()}{said[1:]}"
        stop = "" if said.endswith(('."', '?"', '!"')) else "."
        return f"{said}{stop} {done.note}".strip()

    @property
    def summary(self) -> str:
        if len(self.done) + len(self.failed) == 1:
            return self.sentence(self.done[0]) if self.done else str(self.failed[0].error)
        actions = Counter(past_tense(done.action, done.subjects) for done in self.done)
        if self.action in ("undo", "redo") or not actions:
            noun = "decision" if self.action in ("undo", "redo") else "item"
            parts = [f"{past_tense(self.action)} {counted(len(self.done), noun)}"]
        else:
            parts = [f"{did} {counted(count, 'item')}" for did, count in actions.items()]
        skipped = [f"skipped {len(self.failed):,}"] if self.failed else []
        on_disk = f" {STILL_ON_DISK}" if any(STILL_ON_DISK in done.note for done in self.done) else ""
        return " ".join((", ".join((*parts, *skipped)).capitalize() + f".{on_disk}", *self.warnings[-1:]))


@dataclass(frozen=True)
class Job:
    """An action that is carried out a decision at a time. Stopping early leaves a true outcome."""

    outcome: Outcome
    total: int
    steps: Generator[Progress, None, None]

    def run(self) -> Outcome:
        for _ in self.steps:
            pass
        return self.outcome
