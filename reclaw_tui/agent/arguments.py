"""A tool's arguments: the schema that clients are shown, and the check that goes with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from reclaw_tui.model.errors import UsageError
from reclaw_tui.text.phrases import listed, quoted
from reclaw_tui.text.safe import well_formed

_TYPES = {
    str: ("string", "a text"),
    int: ("integer", "a whole number"),
    bool: ("boolean", "true or false"),
    dict: ("object", "an object"),
}


@dataclass(frozen=True, slots=True)
class Argument:
    name: str
    type: type
    description: str
    required: bool = False
    default: object = None
    choices: tuple[str, ...] = ()
    # The length of a text, or the size of a number.
    most: int = 0

    @property
    def schema(self) -> dict[str, object]:
        schema: dict[str, object] = {"type": _TYPES[self.type][0], "description": self.description}
        if self.default is not None:
            schema["default"] = self.default
        if self.choices:
            schema["enum"] = list(self.choices)
        if self.most:
            schema |= {"minimum": 1, "maximum": self.most} if self.type is int else {"maxLength": self.most}
        return schema

    def read(self, value: Any) -> object:
        if isinstance(value, str):
            value = well_formed(value).strip()
        elif isinstance(value, float) and value.is_integer():
            value = int(value)
        # Models often fill in an argument that they do not mean to give.
        if value is None or value == "":
            if self.required:
                raise UsageError(f"The argument {self.name} is missing or empty.")
            return self.default
        if problem := self._problem(value):
            raise UsageError(f"The argument {self.name} must be {problem}.")
        return value

    def _problem(self, value: Any) -> str:
        if type(value) is not self.type:
            return _TYPES[self.type][1]
        if self.choices and value not in self.choices:
            return listed(self.choices, "or")
        if isinstance(value, int) and self.most and not 1 <= value <= self.most:
            return f"from 1 to {self.most}"
        return (
            f"at most {self.most:,} characters long"
            if isinstance(value, str) and 0 < self.most < len(value)
            else ""
        )


def schema_of(arguments: Sequence[Argument]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {argument.name: argument.schema for argument in arguments},
        "required": [argument.name for argument in arguments if argument.required],
        "additionalProperties": False,
    }


def read_arguments(arguments: Sequence[Argument], given: Mapping[str, object]) -> list[object]:
    """Their values, in order."""
    names = [argument.name for argument in arguments]
    if unknown := [name for name in given if name not in names]:
        raise UsageError(
            f"There is no argument {quoted(well_formed(unknown[0]))}. Use {listed(names, 'or')}."
        )
    return [argument.read(given.get(argument.name)) for argument in arguments]
