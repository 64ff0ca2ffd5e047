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
    # It only goes with the text, so that `saying` leaves it as it is.
    aside: bool = False


@dataclass(frozen=True, slots=True)
class Form:
    title: str
    # What saving does, such as "save" or "merge and accept".
    verb: str
    fields: tuple[Field, ...]
    # What the detail warned of, since the form covers that.
    warnings: tuple[str, ...] = ()

    def saying(self, text: str) -> Values:
        """As in a commit message: the first line is the title, and any others are the body."""
        if all(field.aside for field in self.fields[1:]):
            return {self.fields[0].label: text}
        title, _, body = text.strip().partition("\n")
        return {self.fields[0].label: title, **({self.fields[1].label: body.strip()} if body else {})}


class UnsavedText(NamedTuple):
    # edit, merge or capture.
    action: str
    # The keys of the items that the form was about.
    items: tuple[str, ...]
    title: str
    values: Values
    # The form was still open, and the operator has not been told since.
    interrupted: bool = False
