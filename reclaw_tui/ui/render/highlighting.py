"""Colouring the commands and the code in a text. Every character stays as it is."""

import re
from collections.abc import Iterator

from rich.text import Span

_CODE = re.compile(r"(?ms)^ *(`{3,}|~{3,})[^\n]*\n(?P<block>.*?)(?:^ *\1|\Z)|`(?P<inline>[^`\n]+)`")
_PARTS = re.compile(
    r"""(?P<good>"[^"\n]*"|'[^'\n]*')|(?P<muted>(?<!\S)(?:\#.*|&&|\|\|?|;))"""
    r"|(?:^|(?<=[|;&] )|(?<=^sudo ))(?P<program>[\w./-]+)(?=\s|$)",
    re.MULTILINE,
)


def of_command(text: str, offset: int = 0) -> Iterator[Span]:
    for found in _PARTS.finditer(text):
        yield Span(offset + found.start(), offset + found.end(), found.lastgroup or "")


def of_prose(text: str) -> Iterator[Span]:
    for found in _CODE.finditer(text) if "`" in text or "~~~" in text else ():
        yield Span(*found.span(), "command")
        if found["block"]:
            yield from of_command(found["block"], found.start("block"))
