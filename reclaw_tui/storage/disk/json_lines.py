"""JSON Lines files, read so that one bad line costs only itself."""

import codecs
import json
import re
from typing import NamedTuple

from reclaw_tui.model import limits
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.storage.disk.json_files import JsonObject, parse_json
from reclaw_tui.text.decoding import decode


class Line(NamedTuple):
    number: int
    content: bytes


def lines_of(data: bytes) -> list[Line]:
    """Those that are not blank. Raises Unreadable if the whole is not text."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        try:
            data = decode(data).encode()
        except ValueError as error:
            raise Unreadable(str(error)) from None
    if b"\0" in data[:1024].partition(b"}\n")[0]:
        raise Unreadable("it is binary, not JSON Lines")
    if re.match(rb"(?:\xef\xbb\xbf)?\s*\[\s*\{", data) and data.rstrip().endswith(b"]"):
        raise Unreadable("it is one JSON array, not JSON Lines; convert it with jq -c '.[]'")
    # Files that were joined with cat have a byte-order mark in the middle; DOS ends one with ctrl+Z.
    contents = (line.removeprefix(codecs.BOM_UTF8).strip(b" \t\x1a") for line in data.splitlines())
    return [Line(number, content) for number, content in enumerate(contents, 1) if content]


def parse_line(line: Line) -> JsonObject:
    if len(line.content) > limits.LARGEST_IMPORT_LINE:
        raise Unreadable(f"it is {limits.too_large(limits.LARGEST_IMPORT_LINE)}")
    try:
        value = parse_json(line.content.decode())
    except UnicodeDecodeError:
        raise Unreadable("it is not valid UTF-8 text") from None
    except json.JSONDecodeError as error:
        raise Unreadable(f"it is not valid JSON (column {error.colno})") from None
    except ValueError as error:
        raise Unreadable(str(error)) from None
    if not isinstance(value, dict):
        raise Unreadable("it is not a JSON object")
    return value


def dump_line(value: JsonObject) -> bytes:
    """In ASCII, so that stored text is inert on a terminal, and no character passes for a line end."""
    return json.dumps(value, separators=(",", ":")).replace("\x7f", "\\u007f").encode() + b"\n"
