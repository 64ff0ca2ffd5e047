"""How the plugin marks the two records of a conflict."""

from dataclasses import replace

from reclaw_tui.model.records import Record
from reclaw_tui.text.union import distinct

_DEFERRED = "Conflict deferred for later review."
_LOST = "Conflict resolved in favor of {}."


def unmarked(record: Record, other: Record) -> Record:
    """Without any earlier verdict about this pair."""
    others = tuple(name for name in record.conflicts_with if name != other.id)
    outdated = record.resolution_note == _LOST.format(other.id) or (
        record.resolution_note == _DEFERRED and not others
    )
    return replace(
        record,
        supersedes=tuple(name for name in record.supersedes if name != other.id),
        conflicts_with=others,
        resolution_note="" if outdated else record.resolution_note,
    )


def as_winner(record: Record, loser: Record, at: str) -> Record:
    clean = unmarked(record, loser)
    return replace(clean, supersedes=(*clean.supersedes, loser.id), validated_at=at)


def as_deferred(record: Record, other: Record) -> Record:
    return replace(
        record, conflicts_with=distinct((*record.conflicts_with, other.id)), resolution_note=_DEFERRED
    )
