"""An item's detail as lines of a given width, for the console and for `show`."""

from collections.abc import Iterable
from itertools import zip_longest

from rich.cells import cell_len
from rich.text import Text

from reclaw_tui.model.detail import Alert, Block, Heading, Line, Section, SideBySide
from reclaw_tui.text.safe import collapse
from reclaw_tui.ui.render.highlighting import of_command, of_prose
from reclaw_tui.ui.render.styled import fitted, joined, padded, styled, wrapped

_NARROWEST_COLUMN = 24
_WIDEST_COLUMN = 70
_PROSE = ("", "strong")


def lay_out(blocks: Iterable[Block], width: int, longest: int | None = None) -> list[Text]:
    """`longest` cuts any one text short, since wrapping megabytes would stall the screen."""
    lines: list[Text] = []
    for block in blocks:
        lines += [Text()] if lines else []
        lines += _block(block, width, longest)
    return lines


def _block(block: Block, width: int, longest: int | None) -> list[Text]:
    if isinstance(block, Heading):
        facts = Line(
            " · ".join(collapse(fact) for fact in (*block.facts, block.use and block.use.gauge) if fact),
            tone="muted",
        )
        return _lines(
            (Line(collapse(block.title), tone="strong"), *[facts] * bool(facts.text)), width, longest
        )
    if isinstance(block, Alert):
        message = Line(
            block.message, "·" if block.tone == "muted" else "!", block.tone.replace("muted", "strong")
        )
        below = _lines(block.lines, width - 2, longest)
        return _lines([message], width, longest) + [joined("  ", line) for line in below]
    if isinstance(block, SideBySide):
        return _columns(block, width, longest)
    return _section(block, width, longest)


def _section(section: Section, width: int, longest: int | None) -> list[Text]:
    label = [Line(section.label, tone="accent")] if section.label else []
    return _lines((*label, *section.lines), width, longest)


def _columns(block: SideBySide, width: int, longest: int | None) -> list[Text]:
    column = min((width - 3) // 2, _WIDEST_COLUMN)
    if column < _NARROWEST_COLUMN:
        return [*_section(block.left, width, longest), Text(), *_section(block.right, width, longest)]
    sides = (_section(side, column, longest) for side in (block.left, block.right))
    rule = styled(" │ ", "border")
    return [
        joined(fitted(left, column), rule, right) for left, right in zip_longest(*sides, fillvalue=Text())
    ]


def _lines(lines: Iterable[Line], width: int, longest: int | None) -> list[Text]:
    result = []
    for line in lines:
        text = styled(line.text[:longest], line.tone, line.marks)
        colouring = of_command if line.tone == "command" else of_prose if line.tone in _PROSE else None
        # Under the marks, which matter more.
        text.spans = [*(colouring(text.plain) if colouring else ()), *text.spans]
        if longest and len(line.text) > longest:
            text = joined(text, styled(f"… and {len(line.text) - longest:,} more characters", "warning"))
        lead = styled(" " * line.indent + (f"{line.lead} " if line.lead else ""), line.lead_tone or line.tone)
        room = width - lead.cell_len
        if line.one_line:
            text = styled(padded(line.text, min(room, cell_len(line.text))), line.tone)
        for number, part in enumerate(wrapped(text, room)):
            result.append(joined(" " * lead.cell_len if number else lead, part) if lead else part)
    return result
