"""JSON files whose unknown keys must survive, and forgiving readers for the known ones."""

import json
import math
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from reclaw_tui.model import limits
from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.storage.disk.folder import Folder
from reclaw_tui.text.decoding import decode
from reclaw_tui.text.safe import well_formed
from reclaw_tui.text.union import distinct

T = TypeVar("T")
JsonObject = dict[str, Any]


def require_bounded(value: object, most_values: float = math.inf) -> None:
    """Raises ValueError. What passes can be compared, copied and written again, however deep the stack is."""
    level, count = [value], 0
    for _ in range(limits.DEEPEST + 1):
        holders = [part for part in level if isinstance(part, list | dict)]
        if not holders:
            return
        if (count := count + sum(map(len, holders))) > most_values:
            raise ValueError(f"it holds more than the limit of {most_values:,} values")
        level = [part for one in holders for part in (one.values() if isinstance(one, dict) else one)]
    raise ValueError(limits.TOO_DEEP)


def _finite(written: str) -> float:
    if not math.isfinite(number := float(written)):
        raise ValueError(f"it holds {written[:20]}, which is not a number that JSON has")
    return number


def _whole(written: str) -> int:
    try:
        return int(written)
    except ValueError:
        raise ValueError("it holds too long a number") from None


_STRICT = json.JSONDecoder(parse_float=_finite, parse_int=_whole, parse_constant=_finite)


def parse_json(text: str, most_values: float = math.inf, decoder: json.JSONDecoder = _STRICT) -> Any:
    """Raises ValueError with the cause."""
    try:
        value = decoder.decode(text)
    except RecursionError:
        raise ValueError(limits.TOO_DEEP) from None
    if len(text) > most_values or text.count("[") + text.count("{") > limits.DEEPEST:
        require_bounded(value, most_values)
    return value


def parse_object(content: bytes, most_values: float = limits.MOST_VALUES) -> JsonObject:
    try:
        text = decode(content)
        if not text.strip():
            raise Unreadable("it is empty")
        value = parse_json(text, most_values)
    except json.JSONDecodeError as error:
        cut_short = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        problem = "it is cut short" if cut_short else "it is not valid JSON"
        raise Unreadable(f"{problem} (line {error.lineno}, column {error.colno})") from None
    except ValueError as error:
        raise Unreadable(str(error)) from None
    if not isinstance(value, dict):
        raise Unreadable("it is not a JSON object")
    return value


def dump_object(value: Mapping[str, Any]) -> bytes:
    """As JavaScript writes it: two spaces, and an escape for half a character."""
    try:
        text = json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False)
    except (ValueError, RecursionError):
        raise Refused("The file holds a value that cannot be written back as JSON.") from None
    return text.encode("utf-8", "backslashreplace") + b"\n"


def text_of(value: object) -> str:
    if isinstance(value, str):
        return well_formed(value)
    if isinstance(value, list):
        return "\n".join(text_of(part) for part in value if not isinstance(part, list))
    return "" if value is None else well_formed(json.dumps(value, ensure_ascii=False, default=repr))


def text_at(holder: JsonObject, key: str) -> str:
    """Blank unless it is a string."""
    return well_formed(value) if isinstance(value := holder.get(key), str) else ""


def objects_at(holder: JsonObject, key: str) -> Iterator[JsonObject]:
    """The object under that key, or those in the list there."""
    value = holder.get(key)
    return (one for one in (value if isinstance(value, list) else [value]) if isinstance(one, dict))


def texts_of(value: object) -> tuple[str, ...]:
    return distinct(map(text_of, value if isinstance(value, list) else [value])) if value else ()


def share_of(value: object, default: float) -> float:
    """A number from 0 to 1."""
    try:
        number = float(value) if isinstance(value, int | float | str) else math.nan
    except (ValueError, OverflowError):
        return default
    return default if math.isnan(number) else min(1.0, max(0.0, number))


class JsonFolder(Folder[T]):
    def writing(self, path: str, before: bytes | None, after: bytes) -> FileChange:
        change = super().writing(path, before, after)
        # Each value has a line of its own.
        if after.count(b"\n") > limits.MOST_VALUES:
            try:
                parse_object(after)
            except Unreadable as error:
                raise Refused(f"Cannot write {self.root / path}: {error}.") from None
        return change

    def fields(self, content: bytes) -> Mapping[str, object]:
        return parse_object(content)

    def transplant(self, names: list[str], source: bytes, content: bytes) -> bytes:
        donor, patched = parse_object(source), parse_object(content)
        for name in names:
            if name in donor:
                patched[name] = donor[name]
            else:
                patched.pop(name, None)
        return dump_object(patched)


class FlatJsonFolder(JsonFolder[T]):
    """Its items are the JSON files directly in it that are not hidden."""

    def holds(self, path: str) -> bool:
        return path.endswith(".json") and "/" not in path and not path.startswith(".")
