"""The one boundary between stored text and a terminal."""

import re

# Controls, direction overrides, characters that hide text, and halves of surrogate pairs.
# The joiners U+200C and U+200D stay: several scripts and emoji need them.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff"
    "\ud800-\udfff\U000e0000-\U000e007f]"
)
_SURROGATE = re.compile("[\ud800-\udfff]")


def _stand_in(match: re.Match[str]) -> str:
    code = ord(match[0])
    if code < 0x100:
        return f"\\x{code:02x}"
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"


def visible(text: str) -> str:
    """Spell out every character that a terminal would obey or hide. Line feeds and tabs stay."""
    return _UNSAFE.sub(_stand_in, text.replace("\r\n", "\n"))


def collapse(text: str) -> str:
    return " ".join(text.split())


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    line = collapse(text[: limit * 8])
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def opening(text: str, limit: int) -> str:
    """At most `limit` characters. It ends between words, since half a secret is no longer recognised."""
    if len(text) <= limit:
        return text
    end = max(text.rfind(" ", 0, limit + 1), text.rfind("\n", 0, limit + 1))
    return text[: end if end > limit // 2 else limit]


def one_line(text: str) -> str:
    return visible(collapse(text))


def well_formed(text: str) -> str:
    """Replace the halves of characters that JavaScript leaves when it cuts a string."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
