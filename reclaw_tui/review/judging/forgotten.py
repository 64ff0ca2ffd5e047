"""What was forgotten, so that it is known when it comes back.

A decision that forgets names a digest of each statement among its subjects. The journal is therefore the
only record: undoing the decision lifts the mark, and so does any later decision about the same item.
"""

from collections.abc import Iterable

from reclaw_tui.journal.history import History
from reclaw_tui.model.clock import local, parse_time
from reclaw_tui.model.items import Item
from reclaw_tui.review.judging.flagging import in_order
from reclaw_tui.signals.rules import Rules

FLAG = "forgotten-before"
_KIND = "forgot"


def mark(digest: str, key: str) -> str:
    return f"{_KIND}:{digest}:{key}"


class Forgotten:
    def __init__(self, history: History, rules: Rules) -> None:
        self._history = history
        self._is_on = FLAG not in rules.off
        # By digest, the step that forgot it.
        self._steps: dict[str, int] = {}

    def reload(self) -> set[str]:
        """Returns the digests that have gained or lost their mark."""
        marks = self._history.last_words(f"{_KIND}:") if self._is_on else []
        old, self._steps = self._steps, {name.split(":")[1]: step for name, step in marks}
        return old.keys() ^ self._steps.keys()

    def add(self, subjects: Iterable[str], step: int) -> set[str]:
        """As `reload`, for a decision that has just forgotten."""
        marks = (name.split(":")[1] for name in subjects if self._is_on and name.startswith(f"{_KIND}:"))
        self._steps |= (added := dict.fromkeys(marks, step))
        return set(added)

    def knows(self, statements: str) -> bool:
        return not self._steps.keys().isdisjoint(statements.split())

    def _step_of(self, item: Item) -> int | None:
        digests = item.statements.split() if self._steps else ()
        return next((self._steps[digest] for digest in digests if digest in self._steps), None)

    def flagged(self, item: Item) -> Item:
        """This flag changes with every decision, so it is not cached with the others."""
        if item.statements and (self._step_of(item) is not None) != (FLAG in item.flags):
            return item._replace(flags=in_order(set(item.flags) ^ {FLAG}))
        return item

    def reasons(self, item: Item) -> dict[str, str]:
        """The flag and its reason, if it has it."""
        number = self._step_of(item)
        if number is None and FLAG in item.flags:
            # The very entry has come back to its file.
            number = next((entry.step for entry in self._history.about(item.key)), None)
        if number is None or (step := self._history.step(number)) is None:
            return {}
        why = f": {step.reason}" if step.reason else ""
        return {FLAG: f"{step.actor} removed these words on {local(parse_time(step.at) or 0)}{why}"}
