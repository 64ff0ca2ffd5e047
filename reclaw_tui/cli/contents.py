"""The public names of what an item holds. They are the plugin's, as in `recall`, `sessions` and `export`."""

from collections.abc import Callable, Mapping
from typing import Any

from reclaw_tui.storage.totalreclaw.shapes import BUFFER, RECORD, SUMMARY, Shape

_Fields = Mapping[str, Any]
# The other fields of a Remnic memory are our working notes on it.
_REMNIC = (
    *("id", "category", "body", "status", "source", "confidence", "created_at", "updated_at", "expires_at"),
    *("tags", "attributes", "merged_from", "superseded_by", "trajectory_ids", "namespace"),
)


def _named_as(shape: Shape[Any]) -> Callable[[_Fields], _Fields]:
    # Everything else calls its own id `id`, and so does a record in `recall`.
    names = {ours: "id" if ours == "id" else theirs for theirs, (ours, _) in shape.fields.items()}
    return lambda fields: {public: fields[ours] for ours, public in names.items()}


def _remnic(fields: _Fields) -> _Fields:
    return {name: fields[name] for name in _REMNIC}


_record = _named_as(RECORD)
_BY_KIND = {
    **dict.fromkeys(("draft", "record", "pair"), _record),
    **dict.fromkeys(("session", "summary"), _named_as(SUMMARY)),
    **dict.fromkeys(("memory", "procedure", "contradiction"), _remnic),
    "buffer": _named_as(BUFFER),
}


def public_facts(kind: str, facts: _Fields) -> dict[str, object]:
    public = dict(facts)
    for name in ("content", "older", "newer"):
        if kind in _BY_KIND and facts.get(name):
            public[name] = _BY_KIND[kind](facts[name])
    if "linked_records" in facts:
        public["linked_records"] = list(map(_record, facts["linked_records"]))
    return public
