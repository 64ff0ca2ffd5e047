"""The host's end of the conversation: sized messages come in, and marked lines go out."""

import json
import os
import select
from typing import Any

# It tells our lines from whatever the login shell prints.
MARK = "@reclaw@"
_LENGTH_BYTES = 8


def framed(content: bytes) -> bytes:
    return len(content).to_bytes(_LENGTH_BYTES) + content


def receive(patience: float | None = None) -> bytes:
    """Raises EOFError if the link is cut, or is silent for `patience` seconds."""
    return _read(int.from_bytes(_read(_LENGTH_BYTES, patience)), patience)


def _read(size: int, patience: float | None) -> bytes:
    content = bytearray()
    while len(content) < size:
        if not select.select([0], [], [], patience)[0] or not (part := os.read(0, size - len(content))):
            raise EOFError
        content += part
    return bytes(content)


def answer(value: Any, kind: str = "ok") -> None:
    print(f"\n{MARK} {kind} {json.dumps(value)}", flush=True)
