"""Pairs of accepted records that disagree: their keys, and whether an operator has let both stand."""

import hashlib
from collections.abc import Sequence

from reclaw_tui.model.records import Record
from reclaw_tui.recall.index.record_index import RecordIndex
from reclaw_tui.storage.stores import Stores

BOTH_VALID = "both-valid"
_APART = "\x1e"


def contents_of(*records: Record) -> str:
    """What they say, apart from their marks and times. It is stored, so it must not change."""
    texts = sorted((r.id, r.category, r.summary, r.details, *r.commands) for r in records)
    return hashlib.sha256("\0".join(part for text in texts for part in text).encode()).hexdigest()[:16]


def pair_key(first: str, second: str) -> str:
    return f"pair:{min(first, second)}{_APART}{max(first, second)}"


def members_of(key: str) -> tuple[str, str]:
    first, _, second = key.removeprefix("pair:").partition(_APART)
    return first, second


def pair_id(key: str) -> str:
    return "conflict_" + hashlib.sha256(key.encode()).hexdigest()[:12]


def both_valid(stores: Stores, one: Record, other: Record) -> bool:
    settled = stores.review_state.settled_pair(pair_key(one.id, other.id))
    return (
        settled is not None and settled.outcome == BOTH_VALID and settled.contents == contents_of(one, other)
    )


def rivals(
    stores: Stores, index: RecordIndex, record: Record, among: Sequence[Record] | None = None
) -> list[Record]:
    """The records that this one is paired with in the Conflicts pane, deferred or not, or is about to be.

    Those that it is about to be paired with take a search, unless they are sought only `among` these.
    """
    names = {name for pair in index.links.pairs([record.id]) for name in pair} - {record.id}
    found = {name: stores.records.get(name) for name in sorted(names)}
    if index.statements.has_uncompared_records and (alike := index.alike(record) if among is None else among):
        # These rules are slow to import, and a recall from a store that is judged does without them.
        from reclaw_tui.signals.pairs.rivals import contradicting

        found |= {other.id: other for other in contradicting(record, alike)}
    return [other for other in found.values() if other and not both_valid(stores, record, other)]
