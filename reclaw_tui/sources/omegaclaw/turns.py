"""One record of history.metta. It is often not the S-expression that it looks like."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reclaw_tui.text.patterns import lazy

_HUMAN = '"HUMAN_MESSAGE: "'
_FEEDBACK = "ERROR_FEEDBACK:"
_TOKENS = {"_quote_": '"', "_newline_": "\n", "_apostrophe_": "'"}
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r"}
_STRING = r'"(?:[^"\\]|\\.)*+"'
_WELL_FORMED = lazy(rf'\(([^\s()"]++)((?:\s++(?:{_STRING}|[^\s()"]++))*+)\s*+\)(?=\s*+(?:\(|\Z))')
_OPENING = lazy(r'\(([^\s()"]*+)\s*+("?)')
_NEXT = {"": lazy(r"\)\s+\("), '"': lazy(r'"\)\s+\(')}


class Command(NamedTuple):
    name: str
    # As it stands in the file, without the quotes around a single argument.
    written: str

    @property
    def shown(self) -> str:
        return self.written.replace('\\"', '"')

    @property
    def received(self) -> str:
        """What the skill was given: a backslash in the file is an escape, whether meant as one or not."""
        return re.sub(r"\\(.)", lambda escape: _CONTROLS.get(escape[1], escape[1]), self.written)


class Turn(NamedTuple):
    message: str
    commands: tuple[Command, ...]
    feedback: str
    # False if the record stops short, as the last one does while it is being written.
    whole: bool


def parse_turn(raw: str) -> Turn:
    """`raw` starts with its header."""
    lines = re.split(r"\r?\n", raw.split('"', 2)[-1].strip())
    message = ""
    if lines[0].startswith(_HUMAN):
        message = lines.pop(0).removeprefix(_HUMAN).strip()
        message = re.sub("|".join(_TOKENS), lambda token: _TOKENS[token[0]], message)
    at = next((n for n, line in enumerate(lines) if line.lstrip().startswith(_FEEDBACK)), len(lines))
    response, feedback = lines[:at], "\n".join(lines[at:]).strip().removeprefix(_FEEDBACK).strip()
    closed = bool(response) and response[-1].strip() == ")"
    whole = closed or feedback.endswith("))")
    listed = "\n".join(response[:-1] if closed else response).strip().removeprefix("(")
    if whole or listed.endswith("))"):
        listed = listed.removesuffix(")")
    return Turn(
        message, tuple(_commands(listed.strip())), feedback.removesuffix(")") if whole else feedback, whole
    )


def _commands(text: str) -> Iterator[Command]:
    at = 0
    while at < len(text):
        if match := _WELL_FORMED.regex.match(text, at):
            name, argument, end = match[1], match[2], match.end()
        elif opening := _OPENING.regex.match(text, at):
            following = _NEXT[opening[2]].regex.search(text, opening.end())
            end = following.end() - 1 if following else len(text)
            name, argument = opening[1], text[opening.start(2) : end].rstrip().removesuffix(")")
        else:
            name, argument, end = "", text[at:], len(text)
        yield Command(name, _unquoted(argument.strip()))
        at = end
        while text[at : at + 1].isspace():
            at += 1


def _unquoted(argument: str) -> str:
    """Several arguments keep their quotes."""
    inner = argument[1:].removesuffix('"')
    return inner if argument.startswith('"') and not re.search(r'(?<!\\)"', inner) else argument
