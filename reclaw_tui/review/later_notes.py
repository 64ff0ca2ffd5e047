"""The later sections of the notes that are most likely to overtake a statement.

No method tells which statement is stale, so these are evidence for whoever decides.
"""

import math
from collections import defaultdict

from reclaw_tui.model.items import Item
from reclaw_tui.model.statements import Origin
from reclaw_tui.recall import fts
from reclaw_tui.review.entries.ids import name_in
from reclaw_tui.review.entries.rows import ACCEPTED, EntryRow
from reclaw_tui.review.queues import Queues

_SECTIONS = 5
_WORDS = 16
_HOLDERS = 60
_OF_A_HEADING = 0.5
_HOLDING = """SELECT folder, path, heading, created, dated, line FROM entries
    WHERE status = ? AND origin != '' AND doc IN
    (SELECT rowid FROM entry_texts WHERE entry_texts MATCH ? ORDER BY rowid DESC LIMIT ?)"""


def later_notes(queues: Queues, item: Item) -> list[list[EntryRow]]:
    """The entries of each, the likeliest section first."""
    table, cache = queues.entries.table, queues.cache
    own, said = table.get(name_in(item.key)), queues.statements.get(item.key)
    if table.is_empty or not (text := own.text if own else said and said.text):
        return []
    boosts = dict.fromkeys(fts.sought(own.heading if own else ""), _OF_A_HEADING) | dict.fromkeys(
        fts.sought(text[:1000]), 1.0
    )
    ((total,),) = cache.run("SELECT max(doc) FROM entries")
    sql = "SELECT doc FROM entry_texts_vocabulary WHERE term = ?"
    counts = sorted((count, term) for term in boosts for (count,) in cache.run(sql, [term]))
    scores: dict[tuple[str, str, str], float] = defaultdict(float)
    for count, term in counts[:_WORDS]:
        holding = {
            (folder, path, heading)
            for folder, path, heading, created, dated, line in cache.run(
                _HOLDING, [ACCEPTED, fts.match_any([term]), _HOLDERS]
            )
            if folder in queues.entries.document_stores
            and (
                _follows(own, folder, path, heading, created, dated, line)
                if own
                else dated and created > item.created
            )
        }
        for section in holding:
            scores[section] += boosts[term] * math.log(1 + total / count)
    best = sorted(scores, key=lambda section: (-scores[section], section))[:_SECTIONS]
    return [
        table.where("folder = ? AND path = ? AND heading = ? AND status = ? ORDER BY line", *one, ACCEPTED)
        for one in best
    ]


def _follows(
    own: EntryRow, folder: str, path: str, heading: str, created: float, dated: bool, line: int
) -> bool:
    """Where either has no date, it may."""
    if (folder, path) == (own.folder, own.path):
        return heading != own.heading and line > own.line and bool(dated or own.origin != Origin.LOADED)
    return folder == own.folder and (not (own.dated and dated) or created >= own.created)
