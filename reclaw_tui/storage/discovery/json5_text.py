"""Reading JSON5. The library takes a second for 70 KB, so what people commonly write is made JSON first."""

import json
import re
from typing import Any

from reclaw_tui.model import limits

_COMMENT = r"//[^\r\n\u2028\u2029]*+|/\*.*?\*/"
_GAP = rf"(?:[ \t\r\n]|{_COMMENT})*+"
# What is never closed runs to the end, and is left for the parser to refuse.
_PIECE = (
    rf"""(?s)(?P<comment>{_COMMENT})|'(?P<single>(?:[^'\\]|\\.)*+)'|"(?:[^"\\]|\\.)*+"|(?:/\*|["']).*"""
    rf"|[\[{{]{_GAP},|(?P<comma>,)(?={_GAP}[\]}}])|(?P<key>[A-Za-z_$][A-Za-z0-9_$]*+)(?={_GAP}:)|[\w$]++"
)
_REQUOTED = {"\\'": "'", '"': '\\"'}


def loads(text: str) -> Any:
    """Raises ValueError with the place, or RecursionError."""
    try:
        return json.loads(re.sub(_PIECE, _as_json, text))
    except json.JSONDecodeError as error:
        if len(text) > limits.LARGEST_RARE_JSON5:
            raise ValueError(
                f"line {error.lineno} is not valid, or is a rare form of JSON5 in a file that is "
                f"{limits.too_large(limits.LARGEST_RARE_JSON5)} for those"
            ) from None
    import json5

    return json5.loads(text)


def _as_json(piece: re.Match[str]) -> str:
    if piece.lastgroup == "single":
        return '"' + re.sub(r'\\.|"', lambda part: _REQUOTED.get(part[0], part[0]), piece["single"]) + '"'
    if piece.lastgroup == "key":
        return f'"{piece[0]}"'
    return " " + "\n" * piece[0].count("\n") if piece.lastgroup else piece[0]
