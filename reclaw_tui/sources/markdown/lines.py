"""A file's bytes as lines, numbered as an editor numbers them."""

import re
from collections.abc import Iterable

from reclaw_tui.model.entries import Lines
from reclaw_tui.model.errors import Unreadable

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_MARK = "\ufeff".encode()


def with_endings(data: bytes | None) -> list[str]:
    """Raises Unreadable with the cause."""
    try:
        return _LINE.findall((data or b"").decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Unreadable(
            f"it is not UTF-8 text (line {line} has the byte 0x{error.object[error.start]:02x})"
        ) from None


def bare(lines: Iterable[str]) -> Lines:
    return tuple(line.rstrip("\r\n") for line in lines)


def lines_in(data: bytes | None) -> Lines:
    """Raises Unreadable with the cause."""
    lines = bare(with_endings(data))
    if data and b"\0" in data:
        raise Unreadable("it is not UTF-8 text (it has zero bytes, as UTF-16 does)")
    return lines


def encoded(lines: Iterable[str], like: bytes | None) -> bytes:
    """With the byte order mark that the file had."""
    return _MARK * (like or b"").startswith(_MARK) + "".join(lines).encode()
