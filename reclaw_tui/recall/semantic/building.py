"""Giving each record and summary its vectors. It can be stopped at any step and loses no work."""

from collections.abc import Iterator
from contextlib import AbstractContextManager

from reclaw_tui.model.items import Progress
from reclaw_tui.model.records import Record, Summary
from reclaw_tui.recall.documents import document_of
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.recall.index.record_index import RecordIndex
from reclaw_tui.recall.semantic.embedders import Embedder, Matrix, ModelError
from reclaw_tui.recall.semantic.vectors import Space, Vectors
from reclaw_tui.text.echoes import without_repeated_note
from reclaw_tui.text.safe import collapse, well_formed

WHAT = "Learning meanings"
_AT_ONCE = 16
_SECONDS = 60
_PASSAGE = 800
_MOST_PASSAGES = 6
# From here up, two records are worth comparing by the rules.
RELATED = 0.55
_MOST_RELATED = 3
_UNRELATED = (
    "The violin has four strings.",
    "Plant tulip bulbs before the first frost.",
    "Our flight lands in Lima on Sunday.",
    "How much tax is due on this invoice?",
    "The printer is out of toner.",
    "She scored twice in the second half.",
)


def passages(value: Record | Summary) -> list[str]:
    """A text in pieces that a small model reads whole."""
    document = document_of(value)
    most = _PASSAGE * _MOST_PASSAGES
    title, body = collapse(document.title[:most]), collapse(without_repeated_note(document.body[: most * 2]))
    lead = "" if title.rstrip(".…") in body else title
    text = well_formed(collapse(f"{lead}\n{body}\n{document.lists[:most]}")) or document.other or document.id
    pieces: list[str] = []
    while text and len(pieces) < _MOST_PASSAGES:
        space = text.rfind(" ", _PASSAGE // 2, _PASSAGE) if len(text) > _PASSAGE else -1
        end = space if space > 0 else _PASSAGE
        pieces.append(text[:end])
        text = text[end:].lstrip()
    return pieces


class Builder:
    """The cache is used only under `lock`, and the model only outside it."""

    def __init__(
        self,
        cache: Cache,
        index: RecordIndex,
        vectors: Vectors,
        embedder: Embedder,
        lock: AbstractContextManager[object],
    ) -> None:
        self._cache = cache
        self._index = index
        self._vectors = vectors
        self._embedder = embedder
        self._lock = lock

    def steps(self) -> Iterator[Progress]:
        with self._lock:
            space, waiting = self._vectors.space, self._index.unembedded()
        # Without a store, there is nothing to ask the model.
        if space is None and not waiting:
            return
        if space is None or space.signature != self._embedder.signature:
            self._start_afresh()
        yield from self._load()
        with self._lock:
            total = self._index.unembedded()
        done = 0
        while done < total and (count := self._embed_some()):
            done += count
            yield Progress(WHAT, min(done, total), total)

    def _start_afresh(self) -> None:
        unrelated = self._embedder.embed(_UNRELATED, _SECONDS)
        with self._lock, self._cache.writing():
            self._index.drop_vectors()
            self._vectors.set_space(self._embedder.signature, unrelated)

    def _load(self) -> Iterator[Progress]:
        while True:
            with self._lock:
                if not self._vectors.load_more():
                    return
            yield Progress(WHAT, 0)

    def _text_of(self, doc: int) -> list[str]:
        return passages(value) if (value := self._index.stored(doc)) else []

    def _embed_some(self) -> int:
        with self._lock:
            space = self._vectors.space
            rows = self._cache.run("SELECT doc FROM unembedded ORDER BY doc DESC LIMIT ?", [_AT_ONCE])
            texts = {doc: pieces for (doc,) in rows if (pieces := self._text_of(doc))}
        if not texts or space is None or space.signature != self._embedder.signature:
            return 0
        matrix = self._embedder.embed([piece for pieces in texts.values() for piece in pieces], _SECONDS)
        if matrix.shape[1] != space.dimensions:
            self._start_afresh()
            raise ModelError("The model has changed under the same name, so its vectors are made again.")
        with self._lock, self._cache.writing():
            if self._vectors.space == space:
                self._store(texts, matrix, space)
        return len(texts)

    def _store(self, texts: dict[int, list[str]], matrix: Matrix, space: Space) -> None:
        start, firsts = 0, {}
        for doc, pieces in texts.items():
            # While the model ran, the text may have changed, or another process may have done this.
            waiting = "SELECT 1 FROM unembedded WHERE doc = ?"
            if self._text_of(doc) == pieces and self._cache.run(waiting, [doc]):
                self._cache.run("DELETE FROM unembedded WHERE doc = ?", [doc])
                self._vectors.add(doc, matrix[start : start + len(pieces)])
                firsts[doc] = start
            start += len(pieces)
        while self._vectors.load_more():
            pass
        nearest = self._vectors.nearest(matrix[list(firsts.values())], _MOST_RELATED + 1, space.floor)
        for doc, found in zip(firsts, nearest, strict=True):
            close = (self._index.stored(other) for other in found if other != doc and found[other] >= RELATED)
            others = [other for other in close if isinstance(other, Record)]
            if isinstance(record := self._index.stored(doc), Record):
                self._index.introduce(record, others)
