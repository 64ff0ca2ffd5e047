"""Sentences and lines, with their places."""

from collections.abc import Iterator

from reclaw_tui.text.diff import Span
from reclaw_tui.text.patterns import lazy

_SENTENCE = lazy(r"\S(?:[^\n.!?。！？]++|[.!?]++(?=\S))*+[.!?。！？]*+")
# The length to which the plugin cuts a title, without dots to show it.
_TITLE_CUT = 180


def sentences(text: str) -> Iterator[Span]:
    """A line's end is a sentence's end. A dot inside a name or a number is not."""
    return (match.span() for match in _SENTENCE.regex.finditer(text))


def was_cut(text: str) -> bool:
    return text.endswith(("...", "…")) or (
        _TITLE_CUT - 1 <= len(text) <= _TITLE_CUT and text[-1] not in ".!?"
    )
