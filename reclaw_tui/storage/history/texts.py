"""Texts, each stored as its difference from another, in plain JSON that a scrub can reach."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.texts import ABSENT, Block, Text
from reclaw_tui.storage.history.database import TEXTS
from reclaw_tui.storage.sqlite.database import Database
from reclaw_tui.text.diff import differing

# A text is stored whole once the differences that lead to it are so many times its size.
_LONGEST_CHAIN = 4
_CHAIN = f"""WITH RECURSIVE chain AS (
        SELECT id, base, delta FROM {TEXTS} WHERE id = ? UNION ALL
        SELECT t.id, t.base, t.delta FROM {TEXTS} t JOIN chain ON t.id = chain.base AND t.id < chain.id)
    SELECT base, delta FROM chain ORDER BY id"""

# Each is the start and the end of a stretch of the base's blocks, and the blocks that take its place.
Delta = list[tuple[int, int, Sequence[Block]]]


def _dumped(delta: Delta) -> str:
    """Only what is not text is escaped."""
    written = json.dumps(delta, ensure_ascii=False, separators=(",", ":"))
    return written.encode(errors="backslashreplace").decode()


def _loaded(stored: str) -> Delta:
    """Raises Unreadable."""
    try:
        return [
            (
                int(start),
                int(end),
                [
                    Block(name + "", text + "", at, first, tuple(parts))
                    for name, text, at, first, parts in blocks
                ],
            )
            for start, end, blocks in json.loads(stored)
        ]
    except (ValueError, TypeError):
        raise Unreadable("what the history holds of it is damaged") from None


def _applied(stored: str, blocks: list[Block]) -> list[Block]:
    for start, end, added in reversed(_loaded(stored)):
        blocks[start:end] = added
    return blocks


def rewritten(stored: str, rewrite: Callable[[str], str]) -> str:
    """A stored difference, with other words in its blocks. Raises Unreadable."""
    old = _loaded(stored)
    new: Delta = [(*span, [one._replace(text=rewrite(one.text)) for one in blocks]) for *span, blocks in old]  # type: ignore[misc]
    return stored if new == old else _dumped(new)


class Texts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def load(self, number: int) -> Text:
        """Raises Unreadable."""
        if not number:
            return ABSENT
        chain = self._database.select(TEXTS, _CHAIN, [number])
        if not chain or chain[0]["base"]:
            raise Unreadable("what the history holds of it is damaged")
        blocks: list[Block] = []
        for _, delta in chain:
            _applied(delta, blocks)
        return Text(tuple(blocks), number)

    def load_all(self, file: int, numbers: Sequence[int]) -> Iterator[Text]:
        """Texts of one file. That is quick where each rests on the one before. Raises Unreadable."""
        sql = f"SELECT id, base, delta FROM {TEXTS} WHERE file = ?"
        deltas = {number: (base, delta) for number, base, delta in self._database.select(TEXTS, sql, [file])}
        text = ABSENT
        for number in numbers:
            base, delta = deltas.get(number, (None, ""))
            text = (
                Text(tuple(_applied(delta, list(text.blocks))), number)
                if base == text.number
                else self.load(number)
            )
            yield text

    def blocks_of(self, file: int) -> Iterator[Block]:
        """Every block that any text of a file has had, the oldest first. Raises Unreadable."""
        for (delta,) in self._database.select(
            TEXTS, f"SELECT delta FROM {TEXTS} WHERE file = ? ORDER BY id", [file]
        ):
            yield from (block for _, _, blocks in _loaded(delta) for block in blocks)

    @staticmethod
    def store(db: sqlite3.Connection, file: int, text: Text, base: Text = ABSENT) -> Text:
        """Returns it with its number. `base` is a stored text that it is like."""
        if text.number or not text.blocks:
            return text
        if base.number and text == base:
            return base
        rows = db.execute(f"SELECT weight FROM {TEXTS} WHERE id = ?", [base.number]).fetchall()
        stretches = differing(base.blocks, text.blocks) if rows else ()
        delta = _dumped([(old.start, old.stop, text.blocks[new.start : new.stop]) for old, new in stretches])
        weight = rows[0][0] + len(delta) if rows else 0
        if not rows or weight > _LONGEST_CHAIN * sum(len(block.text) + 50 for block in text.blocks):
            base, weight, delta = ABSENT, 0, _dumped([(0, 0, text.blocks)])
        sql = f"INSERT INTO {TEXTS} VALUES (NULL, ?, ?, ?, ?)"
        return Text(text.blocks, db.execute(sql, [file, base.number, weight, delta]).lastrowid or 0)
