"""A note's bytes as text, whichever editor saved them."""

import re

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.limits import LARGEST_NOTE, too_large
from reclaw_tui.text.decoding import decode

_BINARY = "it is binary, not text"


def require_note_size(size: int) -> None:
    if size > LARGEST_NOTE:
        raise Unreadable(f"it is {too_large(LARGEST_NOTE)} for a note")


def decode_note(data: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding if that had to be guessed. Raises Unreadable."""
    require_note_size(len(data))
    guess = _unmarked_utf16(data)
    try:
        text = data.decode(guess) if guess else decode(data)
    except ValueError as error:
        _require_text(data.decode("latin-1"))
        # Western text has a few accents among plain letters. Other old encodings cannot be told apart.
        if re.search(rb"[\x80-\xff]{4}|[\x81\x8d\x8f\x90\x9d]|[\xc2-\xf4][\x80-\xbf]", data):
            raise Unreadable(f"{error}; save it as UTF-8") from None
        text, guess = data.decode("cp1252"), "Windows-1252"
    # DOS editors end a file with ctrl+Z.
    text = text.removesuffix("\x1a")
    _require_text(text)
    return text, guess


def _unmarked_utf16(data: bytes) -> str:
    if len(data) % 2 or data.startswith((b"\xff\xfe", b"\xfe\xff", b"\0\0")):
        return ""
    halves = {"UTF-16-LE": data[1::2], "UTF-16-BE": data[::2]}
    return next((name for name, high in halves.items() if high.count(0) * 2 > len(high)), "")


def _require_text(text: str) -> None:
    # Pasted terminal output has escapes and bells, so those do not count.
    controls = len(re.findall(r"[\x01-\x06\x0e-\x1a\x1c-\x1f]", text))
    if "\0" in text or controls * 50 > len(text) or text.startswith("%PDF-"):
        raise Unreadable(_BINARY)
