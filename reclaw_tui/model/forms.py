"""Text that an operator edits, whether in a dialog or in their editor."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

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


class UnsavedText(NamedTuple):
    # edit, merge or capture.
    action: str
    # The keys of the items that the form was about.
    items: tuple[str, ...]
    title: str
    values: Values
    # The form was still open, and the operator has not been told since.
    interrupted: bool = False
