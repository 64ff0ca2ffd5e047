"""An edit as the journal keeps it: the changed lines, and their place among the headings."""

import codecs
import zlib
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from reclaw_tui.model.changes import Hunk, LineChange, checksum
from reclaw_tui.model.entries import Content, Entry
from reclaw_tui.sources.markdown.lines import encoded, with_endings
from reclaw_tui.sources.markdown.outline import Run
from reclaw_tui.text.union import wording_of


def name_of(text: str) -> str:
    """Enough to know a heading or a neighbour again. Their words would be more for a scrub to reach."""
    first_line = text[:200].partition("\n")[0]
    return f"{zlib.crc32(wording_of(first_line).encode()):08x}"


class _Side:
    def __init__(self, content: Content, runs: Sequence[range]) -> None:
        self.lines = with_endings(content.data)
        self._entries = content.entries
        starts = [entry.start for entry in content.entries]
        inside = (range(bisect_left(starts, run.start), bisect_left(starts, run.stop)) for run in runs)
        # The place of each run's first entry.
        self.places = [places[0] if places else None for places in inside]
        touched = set(self.places)
        self._others = Counter(
            (entry.subject, wording_of(entry.text))
            for place, entry in enumerate(content.entries)
            if place not in touched
        )

    def entry(self, run: int) -> Entry | None:
        return None if (place := self.places[run]) is None else self._entries[place]

    def twins(self, run: int) -> int:
        return self._others[entry.subject, wording_of(entry.text)] if (entry := self.entry(run)) else 0

    def sibling(self, run: int, step: int) -> str:
        place, entries = self.places[run], self._entries
        assert place is not None
        others = (entries[n] for n in range(place + step, len(entries) if step > 0 else -1, step))
        return next((name_of(other.text) for other in others if other.parent == entries[place].parent), "")


def hunks_of(before: Content, after: Content, runs: Sequence[Run]) -> tuple[Hunk, ...]:
    old, new = _Side(before, [run for run, _ in runs]), _Side(after, [run for _, run in runs])
    hunks = []
    for number, (gone, come) in enumerate(runs):
        sides = tuple(old.lines[gone.start : gone.stop]), tuple(new.lines[come.start : come.stop])
        side = old if old.entry(number) else new
        if entry := side.entry(number):
            under, twins = tuple(map(name_of, entry.subject)), (old.twins(number), new.twins(number))
            neighbours = side.sibling(number, -1), side.sibling(number, 1)
            hunks.append(Hunk(gone.start, *sides, under, *neighbours, entry.gap, twins))
        else:
            hunks.append(Hunk(gone.start, *sides))
    return tuple(hunks)


def stretches_of(
    change: LineChange, before: Content, after: Content
) -> Iterator[tuple[list[int], list[int]]]:
    """For each hunk, the places of the entries that start in it, on either side."""
    old, new = ({entry.start: n for n, entry in enumerate(side.entries)} for side in (before, after))
    for hunk, undoing in zip(change.hunks, change.reversed().hunks, strict=True):
        yield (
            [old[n] for n in range(hunk.line, hunk.line + len(hunk.removed)) if n in old],
            [new[n] for n in range(undoing.line, undoing.line + len(hunk.added)) if n in new],
        )


def whole(folder: str, path: str, before: bytes | None, after: bytes | None) -> LineChange:
    """For a small file that is replaced as one."""
    hunk = Hunk(0, tuple(with_endings(before)), tuple(with_endings(after)))
    return LineChange(folder, path, (hunk,), checksum(before), checksum(after))


def result_of_whole(change: LineChange) -> bytes | None:
    """Only its checksum tells whether it had a byte order mark."""
    plain = "".join(change.hunks[0].added).encode()
    marked = codecs.BOM_UTF8 + plain
    return None if change.after is None else marked if checksum(marked) == change.after else plain


def applied(hunks: Sequence[Hunk], data: bytes | None) -> bytes:
    """To exactly the file that they were made from."""
    lines = with_endings(data)
    for hunk in reversed(hunks):
        lines[hunk.line : hunk.line + len(hunk.removed)] = hunk.added
    return encoded(lines, data)


def runs_between(before: Content, after: Content) -> Iterator[Run]:
    """For an edit that is known only by its result, as the first format of the journal kept them."""
    old, new = with_endings(before.data), with_endings(after.data)
    same = next((n for n, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), None)
    same = min(len(old), len(new)) if same is None else same
    for kind, *bounds in SequenceMatcher(None, old[same:], new[same:]).get_opcodes():
        old_start, old_end, new_start, new_end = (same + bound for bound in bounds)
        if kind == "equal":
            continue
        gone, come = _pieces(before, old_start, old_end), _pieces(after, new_start, new_end)
        if len(gone) == len(come):
            yield from zip(gone, come, strict=True)
        else:
            yield from ((piece, range(new_start, new_start)) for piece in gone)
            yield from ((range(old_end, old_end), piece) for piece in come)


def _pieces(content: Content, start: int, end: int) -> list[range]:
    """An entry each, with the blank lines below it."""
    starts = [entry.start for entry in content.entries if start <= entry.start < end]
    return [range(*pair) for pair in pairwise([start, *starts[1:], end])] if end > start else []
