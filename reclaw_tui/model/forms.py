"""Text that an operator edits, whether in a dialog or in their editor."""

from collections.abc import Mapping
from dataclasses import dataclass

Values = Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Field:
    label: str
    value: str
    # The field's share of the height; 0 is a single line.
    lines: int = 0
    hint: str = ""


@dataclass(frozen=True, slots=True)
class Form:
    title: str
    # What saving does, such as "save" or "merge and accept".
    verb: str
    fields: tuple[Field, ...]
