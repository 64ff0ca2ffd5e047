"""The vectors in the cache, a byte for each dimension, and the scan for the nearest."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reclaw_tui.recall.index.cache import VECTOR_SPACE, Cache
from reclaw_tui.recall.semantic.embedders import Matrix

# Small enough to stay in the processor's cache once it is widened to floats.
_BLOCK = 1024


class Space(NamedTuple):
    """What the vectors in the cache were made by."""

    signature: str
    dimensions: int
    # The cosine of unrelated texts: about 0 in some models, and 0.7 in others.
    floor: float
    # New whenever the vectors are thrown away, so that every process drops its copy.
    epoch: str


class _Block(NamedTuple):
    ids: NDArray[np.int64]
    rows: NDArray[np.int8]
    # 1 over each row's length; 0 once the row is known to be deleted.
    scales: Matrix


def _block(rows: Sequence[tuple[int, bytes]]) -> _Block:
    ids, blobs = zip(*rows, strict=True)
    matrix = np.frombuffer(b"".join(blobs), dtype=np.int8).reshape(len(ids), -1)
    lengths = np.linalg.norm(matrix.astype(np.float32), axis=1)
    return _Block(np.array(ids), matrix, 1 / np.maximum(lengths, 1))


def _cosines(block: _Block, queries: Matrix) -> Matrix:
    return (queries @ block.rows.astype(np.float32).T) * block.scales


class Vectors:
    """Nearness runs from 0, for unrelated texts, to 1."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._blocks: list[_Block] = []
        self._epoch = ""

    @property
    def space(self) -> Space | None:
        if not (stored := self._cache.get(VECTOR_SPACE)):
            return None
        signature, dimensions, floor, epoch = stored.split()
        return Space(signature, int(dimensions), float(floor), epoch)

    def set_space(self, signature: str, unrelated: Matrix) -> None:
        """`unrelated` are the vectors of texts that have nothing in common."""
        floor = min(float((unrelated @ unrelated.T)[np.triu_indices(len(unrelated), 1)].mean()), 0.95)
        self._cache.set(VECTOR_SPACE, f"{signature} {unrelated.shape[1]} {floor} {os.urandom(6).hex()}")

    def add(self, doc: int, passages: Matrix) -> None:
        peaks = np.maximum(np.abs(passages).max(axis=1, keepdims=True), 1e-12)
        rows = np.rint(passages / peaks * 127).astype(np.int8)
        self._cache.run_many(
            "INSERT INTO vectors (doc, vector) VALUES (?, ?)", [(doc, row.tobytes()) for row in rows]
        )

    def load_more(self) -> bool:
        """Read one block of what is not yet in memory. Returns whether there was any."""
        if (epoch := space.epoch if (space := self.space) else "") != self._epoch:
            self._blocks, self._epoch = [], epoch
        last = self._blocks[-1] if self._blocks else None
        sql = "SELECT id, vector FROM vectors WHERE id > ? ORDER BY id LIMIT ?"
        if not (rows := self._cache.run(sql, [int(last.ids[-1]) if last else 0, _BLOCK])):
            return False
        block = _block(rows)
        if last and len(last.ids) + len(rows) <= _BLOCK:
            self._blocks[-1] = _Block(
                np.concatenate((last.ids, block.ids)),
                np.concatenate((last.rows, block.rows)),
                np.concatenate((last.scales, block.scales)),
            )
        else:
            self._blocks.append(block)
        return True

    def nearest(self, queries: Matrix, limit: int, floor: float) -> list[dict[int, float]]:
        """For each query, the nearest docs of those in memory, nearest first."""
        if not self._blocks:
            return [{} for _ in queries]
        cosines = np.concatenate([_cosines(block, queries) for block in self._blocks], axis=1)
        ids = np.concatenate([block.ids for block in self._blocks])
        # A long text has several rows, and a row may have been deleted since it was read.
        count = min(limit * 4, len(ids))
        answers = []
        for row in cosines:
            best = np.argpartition(row, -count)[-count:]
            found: dict[int, float] = {}
            for position in best[np.argsort(-row[best])]:
                if len(found) < limit and (doc := self._doc_of(int(ids[position]))):
                    found.setdefault(doc, _nearness(row[position], floor))
            answers.append(found)
        return answers

    def _doc_of(self, row_id: int) -> int | None:
        if rows := self._cache.run("SELECT doc FROM vectors WHERE id = ?", [row_id]):
            return int(rows[0][0])
        block = next(block for block in self._blocks if block.ids[-1] >= row_id)
        block.scales[block.ids == row_id] = 0
        return None

    def nearness(self, query: Matrix, docs: Iterable[int], floor: float) -> dict[int, float]:
        """Of those of these docs that have a vector. A long text is as near as its nearest passage."""
        sql = "SELECT doc, vector FROM vectors WHERE doc = ?"
        found: dict[int, float] = {}
        if rows := [row for doc in docs for row in self._cache.run(sql, [doc])]:
            for (doc, _), cosine in zip(rows, _cosines(_block(rows), query)[0], strict=True):
                found[doc] = max(found.get(doc, 0.0), _nearness(cosine, floor))
        return found


def _nearness(cosine: float, floor: float) -> float:
    return min(1.0, max(0.0, (float(cosine) - floor) / (1 - floor)))
