"""One row of a list."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from reclaw_tui.model.flags import GUARDED
from reclaw_tui.model.items import CHANGES, LOG, MEMORY, Branch, Item
from reclaw_tui.review.arranging.outline import CUT
from reclaw_tui.review.finding.query import CATEGORY_LABELS
from reclaw_tui.review.judging.shapes import fold_in_words
from reclaw_tui.text.safe import one_line
from reclaw_tui.ui.render.gauges import gauge
from reclaw_tui.ui.render.styled import in_tones, padded
from reclaw_tui.ui.state.pane import GONE

_PLAIN_STATUSES = ("pending", "done")
_STATUS_TONES = {"unreadable": "danger", "damaged": "danger", "locked": "warning", "open": "good"}
SIGNS = {
    "added": ("+", "good"),
    "edited": ("~", "warning"),
    "removed": ("-", "danger"),
    "moved": ("→", "command"),
}
_EMPHASIS = re.compile(r"\*\*(?=[^\s/*])([^*]*[^\s/*])\*\*")
_FLAGS_WIDTH, _LABEL_WIDTH, _LEAST_SHOWN = 11, 20, 12
# The columns are fitted to so many of a list's rows.
_SAMPLED = 300
# What the other columns must leave for the title and the flags.
_LEAST_ROOM, _ROOM_FOR_ALL_FLAGS = 42, 100


class Columns(NamedTuple):
    """The width of the row, and of each column before the title. One that would say nothing has none."""

    width: int
    agent: int = 0
    project: int = 0
    kind: int = 0
    source: int = 0
    age: int = 4


def _agent_of(item: Item) -> str:
    """An OpenClaw agent goes by its own name."""
    return (
        item.owner.rpartition(" ")[2] or "openclaw"
        if item.agent == "notes" and not item.project
        else item.agent
    )


def _project_of(item: Item) -> str:
    return item.project.rpartition("/")[2]


def _kind_of(item: Item) -> str:
    """For an entry, its file. A daily note is known by its day."""
    if item.pane == LOG:
        return item.source
    if not (item.line or item.pane == CHANGES):
        return CATEGORY_LABELS.get(item.category, item.category)
    name = item.source.partition(":")[2].rpartition("/")[2].removesuffix(".md") or item.source
    # Each subagent has an index of the same name.
    name = item.owner.partition("/")[2] or name if name == "MEMORY" else name
    return re.sub(r"^\d{4}-(?=\d\d-\d\d)", "", name)


def _source_of(item: Item) -> str:
    source = item.source.partition(":")[0]
    return "" if item.pane in (LOG, CHANGES) or source == item.agent else source


def columns_for(items: Sequence[Item], width: int) -> Columns:
    """A column that would cut most of its names is dropped. The detail has them."""
    items = items[:: len(items) // _SAMPLED + 1]

    def widest(texts: Iterable[str], most: int, alone: bool = False) -> int:
        sizes = sorted(map(cell_len, found := list(texts)))
        is_worth_it = len(set(found)) > (not alone) and sizes[len(sizes) * 3 // 4] <= most
        return min(sizes[-1], most) if is_worth_it else 0

    most = 24 if width >= _ROOM_FOR_ALL_FLAGS else 14
    columns = Columns(
        width,
        widest(filter(None, map(_agent_of, items)), most),
        widest(map(_project_of, items), most),
        widest(map(_kind_of, items), most, alone=True),
        widest(filter(None, map(_source_of, items)), 12),
        4 * (not items or not all(item.is_undated for item in items)),
    )
    for name in ("source", "project", "agent", "kind"):
        if width - sum(size + 1 for size in columns[1:] if size) - 3 < _LEAST_ROOM:
            columns = columns._replace(**{name: 0})
    return columns


def row_text(item: Item, columns: Columns, note: str = "", *, selected: bool, marked: bool = False) -> Text:
    """`note` stands at the very end."""
    if item.kind == CUT:
        return in_tones(
            [
                (">" if selected else " ", "accent"),
                (f" ── {item.title} ".ljust(columns.width - 2, "─") + " ", "danger"),
            ],
            "selected" * selected,
        )
    if item.branch:
        return _tree_row(
            item.branch,
            item.title,
            item.change,
            tuple(_badges(item, columns.width >= _ROOM_FOR_ALL_FLAGS)),
            columns.width,
            selected,
            marked,
            note,
        )
    note = fold_in_words(item) if item.copies else note
    return _row(item, item.age, columns, note, selected, marked)


def _badges(item: Item, is_wide: bool) -> list[tuple[str, str]]:
    usual = item.status in _PLAIN_STATUSES or (item.pane == MEMORY and item.status in ("accepted", "active"))
    if not usual and not (item.flags and item.status == "open"):
        return [(item.status, _STATUS_TONES.get(item.status, "muted"))]
    badges = [
        (flag, "danger" if flag in GUARDED else "warning") for flag in (*item.flags, *["cut"] * item.cut)
    ]
    shown = 2 if is_wide else 1
    return (
        [*badges[: shown - 1], (f"{badges[shown - 1][0]}+", badges[shown - 1][1])]
        if badges[shown:]
        else badges
    )


@lru_cache(maxsize=512)
def _row(item: Item, age: str, columns: Columns, note: str, selected: bool, marked: bool) -> Text:
    cells = (_agent_of(item), _project_of(item), _kind_of(item), _source_of(item))
    own = zip(cells, columns[1:5], ("label", "command", "muted", "muted"), strict=True)
    start = [
        (">" if selected else " ", "accent"),
        ("*" if marked else " ", "accent"),
        SIGNS.get(item.change, ("", "")),
        (f"{age:>{columns.age}} " if columns.age else " " * bool(item.change), "muted"),
        *((f"{padded(text, size)} ", tone) for text, size, tone in own if size),
    ]
    badges = (
        (f"{one_line(text)} ", tone) for text, tone in _badges(item, columns.width >= _ROOM_FOR_ALL_FLAGS)
    )
    end = [(" ", ""), *badges, (note and f"{note} ", "strong" if item.copies else "muted")]
    room = columns.width - sum(cell_len(text) for text, _ in (*start, *end))
    tone = "muted" if item.status in (GONE, "undone") else "strong" if marked else ""
    return in_tones(
        (*start, (padded(_EMPHASIS.sub(r"\1", item.title), room), tone), *end), "selected" if selected else ""
    )


@lru_cache(maxsize=512)
def _tree_row(
    branch: Branch,
    title: str,
    change: str,
    badges: tuple[tuple[str, str], ...],
    width: int,
    selected: bool,
    marked: bool,
    note: str,
) -> Text:
    is_leaf, counts = branch.is_open is None, Counter(item.change for item in branch.items)
    sign = SIGNS.get(change, ("•", "muted")) if is_leaf else ("▾" if branch.is_open else "▸", "muted")
    start = [
        (">" if selected else " ", "accent"),
        ("*" if marked else " ", "accent"),
        (" " * (branch.depth * 2 - bool(branch.depth)), ""),
        sign,
        (" ", ""),
    ]
    tally = [
        (f"{SIGNS[kind][0]}{counts[kind]:,} ", SIGNS[kind][1])
        for kind in SIGNS
        if counts[kind] and not is_leaf
    ]
    flags = [(f"{one_line(text)} ", tone) for text, tone in badges]
    gap = _FLAGS_WIDTH * (not is_leaf) - sum(cell_len(text) for text, _ in flags)
    end = [(" ", ""), *tally, (" " * gap, ""), *flags, (note and f"{note} ", "muted")]
    if branch.size is not None:
        used = gauge(branch.use) if branch.use and branch.use.limit and not branch.use.left_out else Text()
        shown = [(used.plain[span.start : span.end], str(span.style)) for span in used.spans]
        end = [(" ", ""), *shown, (f" {branch.size:>8,} " * bool(branch.size), "muted")]
    title, stressed = _EMPHASIS.sub(r"\1", title), _EMPHASIS.findall(title)
    room = width - sum(cell_len(text) for text, _ in (*start, *end))
    is_file, is_alarming = branch.depth == 1, branch.remark.startswith(("lost", "deleted"))
    parts = [
        (
            _EMPHASIS.sub(r"\1", branch.label),
            "label" if not branch.depth else "strong" if is_file or marked else "muted" if is_leaf else "",
        ),
        (branch.remark, "danger" if is_alarming else "muted"),
        (title * is_leaf, "strong" if marked else ""),
    ]
    row = in_tones(
        (*start, *_sharing([part for part in parts if part[0]], room, branch.label.endswith(".md")), *end),
        "selected" if selected else "",
    )
    for words in stressed:
        if (at := row.plain.find(one_line(words))) >= 0:
            row.stylize("strong", at, at + len(one_line(words)))
    return row


def _sharing(parts: Sequence[tuple[str, str]], room: int, is_name: bool) -> Iterator[tuple[str, str]]:
    """Each leaves the next its share, and short ones line up."""
    for number, (text, tone) in enumerate(parts, 1):
        rest = sum(cell_len(other) for other, _ in parts[number:])
        # A name that is cut tells nothing, and the detail has the rest.
        share = room - 2 if number == 1 and is_name else room // 2
        size = (
            min(max(cell_len(text), _LABEL_WIDTH * (number == 1)), max(room - rest - 2, share))
            if rest
            else room
        )
        if number > 1 and min(cell_len(text), _LEAST_SHOWN) > size:
            yield " " * max(room, 0), ""
            return
        yield padded(text, size) + "  " * bool(rest), tone
        room -= size + 2
