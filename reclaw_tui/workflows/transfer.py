"""Loading JSON Lines into a store, as one undo step that only ever adds."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from reclaw_tui.model.changes import Decision
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.items import Progress
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.deciding.decisions import Plan
from reclaw_tui.storage.disk.json_files import JsonObject
from reclaw_tui.storage.disk.json_lines import Line, parse_line
from reclaw_tui.storage.totalreclaw.transfer import Arrival, Intake
from reclaw_tui.text.phrases import counted

# A batch is one transaction, and the plugin's writes fail while that lasts.
_BATCH_LINES = 200
_BATCH_BYTES = 200_000

# Gives None for an entry that is not meant for this store.
Taker = Callable[[JsonObject], Arrival | None]


class NothingNew(Refused):
    """A batch that adds nothing leaves no entry in the log."""


@dataclass
class Loading:
    backend: Backend
    # What the lines came from, for the log.
    name: str
    added: Counter[str] = field(default_factory=Counter)
    present: int = 0
    ignored: int = 0
    # By line number: the ids under which the store keeps something else, and the causes of bad lines.
    differing: dict[int, str] = field(default_factory=dict)
    bad: dict[int, str] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    entry: int | None = None
    # The ids of the plans that were carried out.
    done: set[str] = field(default_factory=set)
    _planned: dict[str, Counter[str]] = field(default_factory=dict)

    def load_export(self, lines: Sequence[Line], last: Sequence[Plan] = ()) -> Iterator[Progress]:
        return self.load(lines, lambda: Intake(self.backend.stores).take, last)

    def load(
        self,
        lines: Sequence[Line],
        new_taker: Callable[[], Taker],
        last: Sequence[Plan] = (),
        actor: str = "",
    ) -> Iterator[Progress]:
        plans = [
            Plan(span, self.name, partial(self._decide, span, batch, new_taker))
            for batch in _batches(lines)
            for span in [f"lines {batch[0].number} to {batch[-1].number}"]
        ]
        job = self.backend.decisions.apply("import", [*plans, *last], actor=actor)
        for progress in job.steps:
            yield Progress("Importing lines", len(lines) * progress.done // progress.total, len(lines))
        for done in job.outcome.done:
            self.done.add(done.id)
            self.added += self._planned.get(done.id, Counter())
        # When the store itself fails, every later batch has the same error.
        causes: dict[str, str] = {}
        for failed in job.outcome.failed:
            if not isinstance(failed.error, NothingNew):
                causes.setdefault(str(failed.error), failed.id)
        self.errors = [f"{span}: {cause}" for cause, span in causes.items()]
        self.entry = job.outcome.step

    def _decide(self, span: str, batch: Sequence[Line], new_taker: Callable[[], Taker]) -> Decision:
        take, new = new_taker(), []
        for line in batch:
            try:
                arrival = take(parse_line(line))
            except Unreadable as error:
                self.bad[line.number] = str(error)
                continue
            if arrival is None:
                self.ignored += 1
            elif arrival.changes:
                new.append(arrival)
            elif arrival.differs:
                self.differing[line.number] = arrival.id
            else:
                self.present += 1
        if not new:
            raise NothingNew
        self._planned[span] = Counter(arrival.type for arrival in new)
        changes = tuple(change for arrival in new for change in arrival.changes)
        return Decision("import", f"{counted(len(new), 'line')} of {self.name}", (), changes)


def _batches(lines: Sequence[Line]) -> Iterator[list[Line]]:
    batch: list[Line] = []
    size = 0
    for line in lines:
        if batch and (len(batch) == _BATCH_LINES or size + len(line.content) > _BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(line)
        size += len(line.content)
    if batch:
        yield batch
