"""A file's bytes as lines, numbered as an editor numbers them."""

import re
from collections.abc import Iterable, Iterator, Sequence

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
MARK = "\ufeff"


def split_lines(text: str) -> list[str]:
    """With their endings."""
    return _LINE.findall(text)


def with_endings(data: bytes | None) -> list[str]:
    """As an agent reads them."""
    return split_lines((data or b"").decode("utf-8-sig", "backslashreplace"))


def bare(lines: Iterable[str]) -> tuple[str, ...]:
    return tuple(line.rstrip("\r\n") for line in lines)


def lines_in(data: bytes | None) -> tuple[str, ...]:
    return bare(line.replace("\0", "") for line in with_endings(data))


def flaw_in(data: bytes | None) -> str:
    """Why it is not UTF-8 text, if it is not."""
    try:
        return "it has zero bytes, as UTF-16 does" * ("\0" in (data or b"").decode())
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        return f"line {line} has the byte 0x{error.object[error.start]:02x}"


def without_markup(lines: Sequence[str]) -> Iterator[int]:
    """The numbers of the lines that are neither front matter nor a block comment."""
    has_front = tuple(lines[:1]) == ("---",) and "---" in lines[1:]
    start, in_comment = lines.index("---", 1) + 1 if has_front else 0, False
    for number, line in enumerate(lines[start:], start):
        if in_comment or line.lstrip().startswith("<!--"):
            in_comment = "-->" not in line
            if in_comment or line.rstrip().endswith("-->"):
                continue
        yield number


def indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
