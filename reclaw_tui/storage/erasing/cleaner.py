"""Erasing inside files and rows, so that their structure and every other byte stay as they are."""

import codecs
import json
import re
from collections.abc import Iterator

from reclaw_tui.model.changes import Row, Value
from reclaw_tui.storage.erasing.eraser import MARKER, Eraser
from reclaw_tui.storage.sqlite.rows import row_from_json, row_to_json

# The fields by which the stores find and sort their items.
_NAMES = """id record_id draft_id lesson_id source_id session_id session_key item replaced_by supersedes
    conflicts_with linked_record_ids lineage supersededBy memoryId memoryIds relatedMemoryIds trajectoryId
    status category draft_type created updated created_at last_validated_at at"""
_STRUCTURAL = frozenset(_NAMES.split())
_TOKEN = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|-?\d[\d.eE+-]*', re.DOTALL)
_HEADER = re.compile(r"(---\r?\n(?:[^\n]*\n)*?---[^\n]*)(.*)", re.DOTALL)
_HEADER_LINE = re.compile(r"^([ \t]*(\w+): *)?([^\r\n]*)", re.MULTILINE)
_SURROGATE = re.compile("[\ud800-\udfff]")
_WIDE = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def _codec(content: bytes) -> tuple[str, str]:
    """An encoding and an error handler that give these very bytes back."""
    for mark, name in _WIDE:
        if content.startswith(mark) and len(content) % len(mark) == 0:
            try:
                content.decode(name, "surrogatepass")
            except UnicodeDecodeError:
                break
            return name, "surrogatepass"
    return "utf-8", "surrogateescape"


def as_text(content: bytes) -> str:
    return content.decode(*_codec(content))


def _parsed(text: str) -> object:
    """The object or array that a text spells, if it does."""
    if not text.lstrip().startswith(("{", "[")):
        return None
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def _strings(value: object) -> Iterator[str]:
    waiting = [value]
    while waiting:
        if isinstance(value := waiting.pop(), str):
            yield value
        elif isinstance(value, dict):
            waiting += reversed([inner for name, inner in value.items() if name not in _STRUCTURAL])
        elif isinstance(value, list):
            waiting += reversed(value)


def texts_of_file(content: bytes) -> Iterator[str]:
    """What a file says, without its own escapes."""
    text = as_text(content).removeprefix("\ufeff")
    if (parsed := _parsed(text)) is not None:
        yield from _strings(parsed)
    elif match := _HEADER.fullmatch(text):
        yield match[2]
        for _, name, value in _HEADER_LINE.findall(match[1]):
            if name not in _STRUCTURAL:
                yield from _strings(_parsed(value) or value)
    elif text.startswith("{"):
        for line in text.split("\n"):
            yield from _strings(_parsed(line) or line)
    else:
        yield text


def texts_of_row(row: Row) -> Iterator[str]:
    for name, value in row.items():
        text = as_text(value) if isinstance(value, bytes) else value
        if isinstance(text, str) and name not in _STRUCTURAL:
            parsed = _parsed(text)
            yield from _strings(parsed if name == "row" or isinstance(parsed, list) else text)


class Cleaner:
    def __init__(self, eraser: Eraser) -> None:
        self.eraser = eraser

    def suspects(self, text: str) -> bool:
        """The journal and the archive hold bytes as hex, and wide text with its zeros escaped."""
        return '"hex' in text or "\\u0000" in text or self.eraser.suspects(text)

    def file(self, content: bytes) -> bytes:
        codec = _codec(content)
        text = content.decode(*codec)
        if not self.eraser.suspects(text):
            return content
        bare = text.removeprefix("\ufeff")
        return (text[: len(text) - len(bare)] + self._document(bare)).encode(*codec)

    def row(self, row: Row) -> Row:
        return {name: self.cell(name, value) for name, value in row.items()}

    def cell(self, column: str, value: Value) -> Value:
        if column in _STRUCTURAL:
            return value
        if isinstance(value, bytes):
            return self.file(value)
        if not isinstance(value, str):
            return value
        if column == "row" and isinstance(archived := _parsed(value), dict):
            before = row_from_json(archived)
            after = self.row(before)
            return value if after == before else json.dumps(row_to_json(after), ensure_ascii=False)
        return self.text(value)

    def text(self, text: str) -> str:
        if not self.eraser.suspects(text):
            return text
        return self.eraser.erase(text) if _parsed(text) is None else self._json(text, stored_text=True)

    def _document(self, text: str) -> str:
        if _parsed(text) is not None:
            return self._json(text, stored_text=False)
        if match := _HEADER.fullmatch(text):
            return _HEADER_LINE.sub(self._header_line, match[1]) + self.eraser.erase(match[2])
        lines = text.split("\n")
        if len(lines) > 1 and any(line.startswith("{") for line in lines[:2]):
            return "\n".join(self._document(line) if self.eraser.suspects(line) else line for line in lines)
        return self.eraser.erase(text)

    def _header_line(self, line: re.Match[str]) -> str:
        return line[0] if line[2] in _STRUCTURAL else (line[1] or "") + self.text(line[3])

    def _json(self, text: str, *, stored_text: bool) -> str:
        """In JSON that is only something the agent saw, no key, id or number is a store's own."""
        key = ""

        def token(match: re.Match[str]) -> str:
            nonlocal key
            literal = match[1]
            if literal is None:
                return f'"{MARKER}"' if stored_text and self._is_assigned(key, match[0]) else match[0]
            value = json.loads(literal, strict=False)
            if match[2]:
                key = value
            if not stored_text and (match[2] or key in _STRUCTURAL):
                return match[0]
            cleaned = MARKER if not match[2] and self._is_assigned(key, value) else self.text(value)
            if cleaned == value:
                return match[0]
            written = json.dumps(cleaned, ensure_ascii=literal.isascii())
            return _SURROGATE.sub(lambda half: f"\\u{ord(half[0]):04x}", written) + (match[2] or "")

        return _TOKEN.sub(token, text)

    def _is_assigned(self, key: str, value: str) -> bool:
        """Whether it is a secret as the value of this key, which a common word needs to be one."""
        if not any(secret.value == value for secret in self.eraser.secrets):
            return False
        pair = f'"{key}": "{value}"'
        return self.eraser.erase(pair) != pair
