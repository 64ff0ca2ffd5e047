"""Changes as the operator reads them: in the order of their file, with a flag's reason at its line."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from reclaw_tui.model.detail import Line
from reclaw_tui.model.entries import Entry
from reclaw_tui.model.flags import GUARDED
from reclaw_tui.model.items import EDITED, MOVED
from reclaw_tui.model.statements import APART
from reclaw_tui.review.entries.texts.difference import NEW, OLD, Difference
from reclaw_tui.review.entries.texts.parsed import Parsed
from reclaw_tui.review.judging.flagging import Concern
from reclaw_tui.text.diff import Span, differing, differing_spans, spans_by_line

_AROUND = 2
_LONGEST_CONTEXT = 300
_MOST_MARKED = 40
# Beside a diff's own signs, a file's bullets would read as more of them.
_BULLETS = {"-": "•", "+": "◦"}
_BULLET = re.compile(r"\A(\s*)([-+])(?= )")
_TONES = {"-": "removed", "+": "good", " ": "muted", ">": ""}

# What is wrong with the entry at a place in the file.
Reasons = Callable[[int], Sequence[Concern]]


def _shown(entry: Entry) -> list[str]:
    lines, is_code = [], False
    for line in entry.lines:
        is_code ^= line.lstrip().startswith(("```", "~~~"))
        lines.append(
            (line if is_code else _BULLET.sub(lambda found: found[1] + _BULLETS[found[2]], line)).expandtabs(
                4
            )
        )
    return lines


class Gutter:
    """Each line has its number in the file as it is now, and its sign."""

    def __init__(self, text: Parsed) -> None:
        self._width = len(str(len(text.content.lines)))

    def line(self, text: str, number: int | None, sign: str, marks: Sequence[Span] = ()) -> Line:
        lead = f"{'' if number is None else number + 1:>{self._width}} {sign}"
        if sign == " ":
            return Line(text[:_LONGEST_CONTEXT] or " ", lead, "muted", one_line=True)
        return Line(text or " ", lead, _TONES[sign], tuple(marks))

    def remark(self, text: str, tone: str = "muted", sign: str = " ") -> Line:
        return Line(text, f"{'':{self._width}} {sign}", tone)

    def whole(self, entry: Entry, sign: str) -> list[Line]:
        return [
            self.line(text, None if sign == "-" else entry.start + n, sign)
            for n, text in enumerate(_shown(entry))
        ]

    def context(self, entry: Entry, waits: bool = False) -> Line:
        """One that `waits` is another change, and must not pass for reviewed."""
        line = self.line(_shown(entry)[0] + " …" * (len(entry.lines) > 1), entry.start, " ")
        return replace(line, lead=f"{line.lead[:-1]}+") if waits else line

    def edit(self, olds: Sequence[Entry], new: Entry) -> Iterator[Line]:
        """By line, and within the lines that differ, by word."""
        before, after = [line for old in olds for line in _shown(old)], _shown(new)
        stretches = list(differing(before, after))
        near = {n for _, come in stretches for n in range(come.start - _AROUND, come.stop + _AROUND)}
        done = 0
        for gone, come in (*stretches, (range(0), range(len(after), len(after)))):
            for n in range(done, come.start):
                if n in near or not stretches:
                    yield self.line(after[n], new.start + n, " ")
                elif n - 1 in near or not n:
                    yield self.remark("…")
            old, lines = before[gone.start : gone.stop], after[come.start : come.stop]
            lost, gained = _marks(old, lines)
            yield from (self.line(text, None, "-", marks) for text, marks in zip(old, lost, strict=True))
            yield from (
                self.line(after[n], new.start + n, "+", marks) for n, marks in zip(come, gained, strict=True)
            )
            done = come.stop

    def with_reasons(self, lines: Sequence[Line], concerns: Sequence[Concern]) -> Iterator[Line]:
        """Each below the line that has the words at fault, or else below the last."""
        below: dict[int, list[Line]] = {}
        for concern in concerns:
            words = (
                concern.quote[slice(*concern.marks[0])].strip().partition("\n")[0] if concern.marks else ""
            )
            holding = (
                n for n, line in enumerate(lines) if words and words in line.text and line.tone != "removed"
            )
            tone = "danger" if concern.flag in GUARDED else "warning"
            below.setdefault(next(holding, len(lines) - 1), []).append(
                self.remark(f"{concern.flag}: {concern.reason}", tone, "!")
            )
        for number, line in enumerate(lines):
            yield from (line, *dict.fromkeys(below.get(number, ())))


def _marks(old: Sequence[str], new: Sequence[str]) -> tuple[list[list[Span]], list[list[Span]]]:
    """For each line of either side, its words that the other lacks."""
    is_marked = old and new and len(old) + len(new) <= _MOST_MARKED
    spans = differing_spans("\n".join(old), "\n".join(new)) if is_marked else ([], [])

    return list(spans_by_line(old, spans[0])), list(spans_by_line(new, spans[1]))


def in_place(text: Parsed, place: int, concerns: Sequence[Concern]) -> list[Line]:
    """An entry that has not changed, among its neighbours."""
    gutter, entries = Gutter(text), text.entries
    return [
        *map(gutter.context, entries[max(place - _AROUND, 0) : place]),
        *gutter.with_reasons(gutter.whole(entries[place], ">"), concerns),
        *map(gutter.context, entries[place + 1 : place + 1 + _AROUND]),
    ]


def diff_lines(difference: Difference, names: Collection[str], reasons: Reasons) -> Iterator[Line]:
    """Of these changes, with what travels with them, their headings, and the entries on either side."""
    (old, new), gutter = difference.texts, Gutter(difference.texts[NEW])
    changes = [change for name, change in difference.changes.items() if name in names]
    chosen = [
        {n for one in changes for n in (*one.places[side], *difference.carried_by(one, side))}
        for side in (OLD, NEW)
    ]
    # An edit is shown where its entry is now, and a move at both ends.
    edited = {one.places[NEW][0]: one for one in changes if one.kind == EDITED}
    formers = {
        place: [
            n
            for n in one.places[OLD]
            if n == one.places[OLD][0] or difference.ids[OLD][n] in new.blocks[place].parts
        ]
        for place, one in edited.items()
    }
    formers |= {
        n: [difference.in_place[NEW][n]]
        for n in chosen[NEW] - formers.keys()
        if n in difference.in_place[NEW]
    }
    chosen[OLD] -= {n for places in formers.values() for n in places}
    slots = [slot for slot in difference.slots if slot[NEW] is not None or slot[OLD] in chosen[OLD]]
    own = {n for n, slot in enumerate(slots) if slot[NEW] is None or slot[NEW] in chosen[NEW]}
    near = {n + step for n in own for step in (-1, 1)}
    headings = {n for place in chosen[NEW] for n in new.above(place)}
    headings.update(difference.same[OLD].get(n, -1) for place in chosen[OLD] for n in old.above(place))
    moved = {one.places[NEW][0]: one.places[OLD][0] for one in changes if one.kind == MOVED}
    moved |= {place: formers[place][0] for place in edited if place not in difference.in_place[NEW]}
    last = -1
    for number, (former, place) in enumerate(slots):
        if number not in own and number not in near and place not in headings:
            continue
        if last >= 0 and number > last + 1:
            yield gutter.remark("…")
        last = number
        if place is None:
            yield from gutter.whole(old.entries[former or 0], "-")
        elif number not in own:
            yield gutter.context(new.entries[place], waits=place not in difference.same[NEW])
        else:
            olds = [old.entries[n] for n in sorted(formers.get(place, ()))]
            lines = (
                list(gutter.edit(olds, new.entries[place])) if olds else gutter.whole(new.entries[place], "+")
            )
            yield from gutter.with_reasons(lines, reasons(place))
            if place in moved and (was := old.entries[moved[place]].subject) != new.entries[place].subject:
                yield gutter.remark(f"moved here from {APART.join(was) or 'the top of the file'}")
