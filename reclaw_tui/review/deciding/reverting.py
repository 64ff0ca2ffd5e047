"""What an undo or a redo has to do."""

from reclaw_tui.journal.recording import Step
from reclaw_tui.journal.writer import Journal
from reclaw_tui.model.changes import Decision
from reclaw_tui.model.errors import NeedsConsent, Refused, Stale
from reclaw_tui.model.log import LogEntry, past_tense
from reclaw_tui.review.deciding.running import Task
from reclaw_tui.review.kinds.base import Ties
from reclaw_tui.review.queues import Queues
from reclaw_tui.text.phrases import quoted


class Reverting:
    def __init__(self, queues: Queues, journal: Journal) -> None:
        self._queues = queues
        self._journal = journal
        self._history = journal.history

    def undo(self, actor: str, step: int | None) -> tuple[Step, list[Task]]:
        self._journal.recover()
        entries = self._history.last_done_by(actor) if step is None else self._entries(step, undone=False)
        if not entries:
            raise Refused(f"There is nothing of {actor}'s to undo.")
        tasks = [self._task("undo", entry, pass_over=step is None) for entry in reversed(entries)]
        return Step(actor, "undo", reverts=entries[-1].step), tasks

    def redo(self, actor: str, step: int | None) -> tuple[Step, list[Task]]:
        self._journal.recover()
        entries = self._history.last_undone_by(actor) if step is None else self._entries(step, undone=True)
        if not entries:
            raise Refused("There is nothing to redo.")
        tasks = [self._task("redo", entry, pass_over=False) for entry in entries]
        return Step(actor, "redo", reverts=entries[0].step), tasks

    def _entries(self, number: int, undone: bool) -> list[LogEntry]:
        if not (step := next(iter(self._history.steps(1, "s.id = ?", number)), None)):
            raise Refused(f"The log of these stores has no entry {number}.")
        if step.reverts:
            raise Refused(f"Entry {number} only reverses entry {step.reverts}; undo or redo that one.")
        if not (entries := [entry for entry in self._history.entries(number) if entry.undone == undone]):
            raise Refused(f"Entry {number} is {'not' if undone else 'already'} undone.")
        return entries

    def _task(self, action: str, entry: LogEntry, pass_over: bool) -> Task:
        def perform(step: Step) -> Decision:
            try:
                return self._journal.revert(entry, step)
            except NeedsConsent:
                raise
            except Refused as error:
                onward = ""
                if pass_over and isinstance(error, Stale):
                    self._journal.pass_over(entry)
                    onward = " The next undo goes on to the decision before it."
                what = f"{past_tense(entry.action, entry.subjects).lower()} {quoted(entry.title)}"
                raise Refused(f"Cannot {action} ({what}): {error}{onward}") from None

        name, parts = self._queues.id_of(entry.subjects), self._queues.parts_of(entry)
        return Task(name, entry.title, (), perform, parts, lambda: None if parts else (entry, Ties()))
