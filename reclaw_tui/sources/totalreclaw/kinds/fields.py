"""Records and summaries as forms, and back. A field that was not touched keeps its exact value."""

import math
from dataclasses import replace
from typing import Any

from reclaw_tui.model.errors import UsageError
from reclaw_tui.model.forms import Field, Values
from reclaw_tui.model.records import CATEGORIES, Record, Summary
from reclaw_tui.review.records import record_fields, summary_fields
from reclaw_tui.sources.totalreclaw.kinds.corrections import followed, followed_summary, what_followed
from reclaw_tui.text.phrases import listed
from reclaw_tui.text.safe import collapse
from reclaw_tui.text.union import distinct


def edited_record(record: Record, values: Values) -> tuple[Record, str]:
    """With what to tell the operator about a field that followed another."""
    typed = replace(record, **_changes(record_fields(record), values))
    if not typed.summary.strip():
        raise UsageError("The summary is empty.")
    edited = followed(record, typed)
    return edited, what_followed(record, typed, edited)


def edited_summary(summary: Summary, values: Values) -> Summary:
    edited = followed_summary(summary, replace(summary, **_changes(summary_fields(summary), values)))
    if not edited.goal.strip():
        raise UsageError("The goal is empty.")
    return summary if edited == summary else replace(edited, summary_text=edited.composed_text())


def _changes(fields: tuple[Field, ...], values: Values) -> dict[str, Any]:
    touched = {f.label.lower(): values[f.label] for f in fields if values.get(f.label, f.value) != f.value}
    return {name: _READERS.get(name, str.strip)(text) for name, text in touched.items()}


def _category(text: str) -> str:
    start = "_".join(text.lower().replace("-", " ").split())
    found = [name for name in CATEGORIES if start and name.startswith(start)]
    if len(found) != 1:
        raise UsageError(f"The category must be {listed(CATEGORIES, 'or')}.")
    return found[0]


def _confidence(text: str) -> float:
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not 0 <= value <= 1:
        raise UsageError("The confidence must be a number from 0 to 1.")
    return value


def _lines(text: str) -> tuple[str, ...]:
    return distinct(text.split("\n"))


def _commas(text: str) -> tuple[str, ...]:
    return distinct(text.replace("\n", ",").split(","))


_READERS: dict[str, Any] = {
    "summary": collapse,
    "goal": collapse,
    "category": _category,
    "confidence": _confidence,
    "commands": _lines,
    "decisions": _lines,
    "blockers": _lines,
    "files": _commas,
    "tools": _commas,
}
