"""The rules for each kind of item. Each is imported when it is first needed."""

from reclaw_tui.review.kinds.base import Kind
from reclaw_tui.review.registry import load
from reclaw_tui.review.source import Context

_OWN = {
    "note": "reclaw_tui.review.entries.kinds.kind:EntryKind",
    "note-pair": "reclaw_tui.review.entries.kinds.pair_kind:EntryPairKind",
    "arrival": "reclaw_tui.review.kinds.arrival:ArrivalKind",
    "unreadable": "reclaw_tui.review.kinds.unreadable:UnreadableKind",
    "step": "reclaw_tui.review.kinds.log:StepKind",
}


class Kinds(dict[str, Kind]):
    def __init__(self, context: Context) -> None:
        self._context = context
        self.classes = _OWN | {
            name: rules for one in context.sources.values() for name, rules in one.kinds.items()
        }

    def __missing__(self, name: str) -> Kind:
        self[name] = load(self.classes[name])(self._context)
        return self[name]
