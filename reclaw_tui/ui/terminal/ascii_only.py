"""ASCII-only mode: a last pass over whatever is about to be drawn."""

import os
import unicodedata
from functools import lru_cache

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

_LOOKALIKES = {
    character: plain
    for characters, plain in (
        ("─━—–·", "-"),
        ("│┃", "|"),
        ("╭╮╰╯┌┐└┘┬┴├┤┼", "+"),
        ("…", "~"),
        ("→", ">"),
        ("“”", '"'),
        ("‘’", "'"),
        ("▁▂", "_"),
        ("▃▄▅▆", "="),
        ("█▇▉▊▋▌▍▎▏", "#"),
        ("›▸", ">"),
        ("▾", "v"),
        ("•◦", "*"),
        ("░", "."),
    )
    for character in characters
}


def locale_lacks_utf8() -> bool:
    # Python rewrites LC_CTYPE in the C locale, so that one cannot be believed.
    locale = (os.environ.get("LC_ALL") or os.environ.get("LANG") or "").lower()
    return locale in ("c", "posix") or ("." in locale and "utf" not in locale)


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    """ASCII of the same width, so that columns stay in line."""
    base = _LOOKALIKES.get(character) or unicodedata.normalize("NFKD", character)[0]
    width = cell_len(character)
    return (base if base.isascii() else "?" * width).ljust(width)[:width]


class AsciiOnly(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            segment if segment.text.isascii() else Segment("".join(map(_plain, segment.text)), segment.style)
            for segment in segments
        ]
