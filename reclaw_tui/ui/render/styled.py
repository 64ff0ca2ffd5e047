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
from reclaw_tui.ui.render.themes import Theme

# By the tone of a text, that of the words in it that are marked.
_MARKS = {"removed": "lost", "good": "gained"}
_CONSOLE = Console(color_system="standard", force_terminal=True, width=80)


def in_tones(parts: Iterable[tuple[str, str]], tone: str = "") -> Text:
    """Texts, each with its tone, on top of a common one. A theme gives the tones their colours."""
    plain, spans = "", []
    for text, own_tone in parts:
        start, plain = len(plain), plain + visible(text)
        if own_tone and text:
            spans.append(StyleSpan(start, len(plain), own_tone))
    return Text(plain, tone, end="", spans=spans)


def styled(text: str, tone: str = "", marks: Iterable[Span] = ()) -> Text:
    parts, position = [], 0
    for start, end in marks:
        parts += [(text[position:start], ""), (text[start:end], _MARKS.get(tone, "marked"))]
        position = end
    return in_tones([*parts, (text[position:], "")], tone)


@lru_cache(maxsize=512)
def _style(base: Style, definitions: tuple[str, ...]) -> Style:
    return Style.chain(base, *map(Style.parse, definitions))


def segments(text: Text, base: Style, theme: Theme) -> list[Segment]:
    """What `Text.render` gives, several times as fast for a line of a few spans."""
    plain, spans, found = text.plain, text.spans, []
    cuts = sorted({0, len(plain), *(span.start for span in spans), *(span.end for span in spans)})
    for start, end in pairwise(cuts):
        tones = (text.style, *(span.style for span in spans if span.start <= start < span.end))
        definitions = tuple(theme[str(tone)] for tone in tones if tone)
        # Colours inside a reversed row would turn into patches of background.
        found.append(
            Segment(plain[start:end], _style(base, ("reverse",) if "reverse" in definitions else definitions))
        )
    return found


def joined(*parts: Text | str) -> Text:
    return Text.assemble(*(styled(part) if isinstance(part, str) else part for part in parts), end="")


def selected(text: Text) -> Text:
    return Text.assemble(text, style="selected", end="")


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
