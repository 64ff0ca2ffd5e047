"""Making an earlier version the present one, as a decision."""

from reclaw_tui.model.changes import Decision
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import Item
from reclaw_tui.model.logs.traces import Version
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.deciding.decisions import Plan
from reclaw_tui.review.deciding.outcome import Job
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.text.phrases import quoted


def restoring(backend: Backend, item: Item, versions: list[Version], number: int, reason: str = "") -> Job:
    """`number` is from 1, the oldest. What has left memory comes back first, in the same undo step."""
    if not 0 < number <= len(versions):
        raise Refused(f"{quoted(item.title)} has no version {number}. See: reclaw blame {item.id}")
    text, present = versions[number - 1].text, versions[-1].text
    if text is None or text == present:
        raise Refused(
            "That is what it says now." if text else "In that version it was gone. Forget it instead."
        )
    if "[REDACTED" in text and "[REDACTED" not in (present or ""):
        raise Refused("That version held a secret, and only its redacted words are known.")
    kind = backend.kinds[item.kind]

    def reworded() -> Decision:
        current = backend.context.current(item.key) or backend.current(item.key) or item
        return kind.edit(current, kind.form(current).saying(text))

    plans = (
        [Plan(item.id, item.title, lambda: kind.decide("restore", item, Options()))]
        if present is None
        else []
    )
    comes_back_as = kind.text_of(item) if present is None else present
    plans += [Plan(item.id, item.title, reworded)] * (text != comes_back_as)
    return backend.decisions.apply(
        "edit" if present else "restore", plans, reason or f"back to version {number}"
    )
