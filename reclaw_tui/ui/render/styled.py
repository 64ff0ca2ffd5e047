"""Styled text. Everything drawn passes through `in_tones`, so stored text never reaches a terminal raw."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Span as StyleSpan
from rich.text import Text

from reclaw_tui.text.diff import Span
from reclaw_tui.text.safe import one_line, visible

# The terminal's own colours, so that light and dark backgrounds both work. Yellow fails on light ones.
TONES = {
    "": "",
    "muted": "dim",
    "strong": "bold",
    "accent": "bold blue",
    "command": "cyan",
    "good": "green",
    "warning": "magenta",
    "danger": "bold red",
    "marked": "bold underline magenta",
    "selected": "reverse",
}
_CONSOLE = Console(color_system="standard", force_terminal=True, width=80)


def in_tones(parts: Iterable[tuple[str, str]], tone: str = "") -> Text:
    """Texts, each with its tone, on top of a common one."""
    plain, spans = "", []
    for text, own_tone in parts:
        start, plain = len(plain), plain + visible(text)
        if own_tone and text:
            spans.append(StyleSpan(start, len(plain), TONES[own_tone]))
    return Text(plain, TONES[tone], end="", spans=spans)


def styled(text: str, tone: str = "", marks: Iterable[Span] = ()) -> Text:
    parts, position = [], 0
    for start, end in marks:
        parts += [(text[position:start], ""), (text[start:end], "marked")]
        position = end
    return in_tones([*parts, (text[position:], "")], tone)


@lru_cache(maxsize=256)
def _style(base: Style, names: tuple[str | Style, ...]) -> Style:
    return Style.chain(
        base, *(Style.parse(name) if isinstance(name, str) else name for name in names if name)
    )


def segments(text: Text, base: Style) -> list[Segment]:
    """What `Text.render` gives, several times as fast for a line of a few spans."""
    plain, spans = text.plain, text.spans
    cuts = sorted({0, len(plain), *(span.start for span in spans), *(span.end for span in spans)})
    return [
        Segment(
            plain[start:end],
            _style(base, (text.style, *(s.style for s in spans if s.start <= start < s.end))),
        )
        for start, end in pairwise(cuts)
    ]


def joined(*parts: Text | str) -> Text:
    return Text.assemble(*(styled(part) if isinstance(part, str) else part for part in parts), end="")


def selected(text: Text) -> Text:
    """Colours inside a reversed row would turn into patches of background."""
    return styled(text.plain, "selected")


def fitted(text: Text, width: int) -> Text:
    """Cut or padded to exactly this width."""
    text = text.copy()
    text.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return text


def padded(text: str, width: int) -> str:
    """One line, cut or padded to exactly this width."""
    line, width = one_line(text), max(width, 1)
    return set_cell_size(line, width) if cell_len(line) <= width else set_cell_size(line, width - 1) + "…"


def cell(text: str, width: int, tone: str = "") -> Text:
    return styled(padded(text, width), tone)


def spread(left: Text, right: Text, width: int) -> Text:
    """One text at each end of a line. The left one gives way."""
    return joined(fitted(left, width - right.cell_len), right)


def wrapped(text: Text, width: int) -> list[Text]:
    if "\n" not in text.plain and "\t" not in text.plain and text.cell_len <= width:
        return [text]
    return list(text.wrap(_CONSOLE, max(width, 4), overflow="fold", tab_size=4))
