"""Statements that mean the same in other words, as the model tells."""

from collections.abc import Iterator
from contextlib import AbstractContextManager

import numpy as np

from reclaw_tui.model.items import Progress
from reclaw_tui.model.statements import SIMILAR, Statement
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.recall.index.statements import COLUMNS, COMPARED, Statements
from reclaw_tui.recall.semantic.embedders import Embedder, Matrix
from reclaw_tui.signals.pairs.likeness import may_be_reworded, may_mean_the_same

_SPACE = "statement vectors"
_AT_ONCE = 32
_SECONDS = 60
# Each is set against all the others in memory, so only the newest are.
_MOST = 10_000
_NEAR, _LOOSELY_NEAR = 0.86, 0.62
_WINDOW = f"FROM statements WHERE doc > (SELECT max(doc) - {_MOST} FROM statements) AND step = {COMPARED}"
_WINDOW += " AND is_whole AND text != ''"


def link_repeats(
    cache: Cache, statements: Statements, embedder: Embedder, lock: AbstractContextManager[object]
) -> Iterator[Progress]:
    """The cache is used only under `lock`, and the model only outside it."""
    with lock:
        if cache.get(_SPACE) != embedder.signature:
            cache.run("UPDATE statements SET vector = NULL WHERE vector IS NOT NULL")
            cache.set(_SPACE, embedder.signature)
        new = list(map(Statement._make, cache.run(f"SELECT {COLUMNS} {_WINDOW} AND vector IS NULL")))
        rows = cache.run(f"SELECT key, vector {_WINDOW} AND vector IS NOT NULL") if new else []
    keys, known = [key for key, _ in rows], [np.frombuffer(vector, np.float16) for _, vector in rows]
    for done in range(0, len(new), _AT_ONCE):
        batch = new[done : done + _AT_ONCE]
        vectors = embedder.embed([one.text for one in batch], _SECONDS)
        keys += (one.key for one in batch)
        known += list(vectors.astype(np.float16))
        nearness: Matrix = vectors @ np.array(known, np.float32).T
        with lock, cache.writing():
            for place, (one, row) in enumerate(zip(batch, nearness, strict=True), len(keys) - len(batch)):
                cache.run(
                    "UPDATE statements SET vector = ? WHERE key = ? AND text = ?",
                    [known[place].tobytes(), one.key, one.text],
                )
                nearest = int(row[:place].argmax()) if place else 0
                if place and statements.get(one.key) == one and (other := statements.get(keys[nearest])):
                    with statements.guarding(one.key):
                        is_near = row[nearest] >= (_LOOSELY_NEAR if may_be_reworded(one, other) else _NEAR)
                        if is_near and may_mean_the_same(one, other):
                            statements.link(one, other, SIMILAR, "")
        yield Progress("Comparing meanings", done, len(new))
