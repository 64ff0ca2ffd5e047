"""An item's detail as its panel shows it. Its heading goes into the frame, and nothing is said twice."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rich.text import Text

from reclaw_tui.model.detail import Alert, Block, Heading, Line, Section, SideBySide, section
from reclaw_tui.model.items import Item
from reclaw_tui.text.safe import collapse
from reclaw_tui.ui.render.gauges import gauge
from reclaw_tui.ui.render.layout import lay_out
from reclaw_tui.ui.render.styled import in_tones, joined, styled

_LONGEST_TEXT, _AT_A_GLANCE = 6000, 240


class Detail(NamedTuple):
    title: Text
    lines: list[Text]
    gauge: Text


def _says(blocks: Sequence[Block], title: str) -> bool:
    """Whether the body starts by saying it."""
    sections = (s for b in blocks[:3] for s in ((b.left, b.right) if isinstance(b, SideBySide) else (b,)))
    lines = (line for one in sections if isinstance(one, Section) for line in one.lines[:3])
    start = title.rstrip(".… ")
    return any(start in collapse(line.text[: len(start) * 2 + 200]) for line in lines)


def _without_quotes(blocks: Sequence[Block]) -> Iterator[Block]:
    """An alert quotes its place in the text. If that text is short and just above, the words at fault do."""
    shown = ""
    for block in blocks:
        if isinstance(block, Section):
            shown += "\n".join(line.text for line in block.lines if len(line.text) < _AT_A_GLANCE)
        elif isinstance(block, Alert) and len(block.lines) == 1:
            quote = block.lines[0]
            if quote.marks and quote.text in shown:
                at_fault = collapse(quote.text[slice(*quote.marks[0])])
                block = replace(block, lines=(Line(at_fault, marks=((0, len(at_fault)),)),))
        yield block


def _joined_alerts(blocks: Iterable[Block]) -> list[Block]:
    """Several for one reason give it once."""
    shown: list[Block] = []
    for block in blocks:
        last = shown[-1] if shown else None
        if isinstance(block, Alert) and isinstance(last, Alert) and block.message == last.message:
            shown[-1] = replace(last, lines=(*last.lines, *block.lines))
        else:
            shown.append(block)
    return shown


def detail_of(blocks: Sequence[Block], item: Item, row: Text | None, width: int, room: int) -> Detail:
    """`row` is the item's row, if that is in view. `room` is how wide a title the frame has room for."""
    heading, *rest = (block for block in blocks if not (isinstance(block, Section) and block.restates))
    assert isinstance(heading, Heading)
    title, facts = collapse(heading.title), [collapse(fact) for fact in heading.facts if fact]
    is_own = title[:100].rstrip(".… ") == collapse(item.title)[:100].rstrip(".… ")
    parts = [] if is_own else [(title, "strong")]
    while facts and row is not None and sum(len(text) + 3 for text, _ in parts) + len(facts[0]) <= room:
        parts.append((facts.pop(0), "muted"))
    if row is None or (parts and len(parts[0][0]) > room):
        is_told, parts, facts = (
            is_own and _says(rest, title),
            [],
            [collapse(fact) for fact in heading.facts if fact],
        )
    else:
        is_told = not is_own or title in row.plain or _says(rest, title)
    above = section("", *[Line(title, tone="strong")] * (not is_told))
    # The facts that the frame has no room for follow the text.
    below = section("", *[Line(" · ".join(facts), tone="muted")] * bool(facts))
    lines = lay_out([*above, *_joined_alerts(_without_quotes(rest)), *below], width, _LONGEST_TEXT)
    shown = in_tones([part for n, one in enumerate(parts) for part in ((" · " * bool(n), "muted"), one)])
    use = heading.use
    used = (
        joined(gauge(use), styled(f"  {use.location.name}: {use.gauge}", "muted"))
        if use and (use.limit or use.left_out)
        else Text()
    )
    return Detail(shown, lines, used)
