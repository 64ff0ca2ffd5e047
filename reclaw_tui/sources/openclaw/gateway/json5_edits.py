"""Changing one value of a JSON5 text, and leaving every other character as it is, comments included."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import pyjson5

_COMMENT = r"//[^\r\n]*|/\*[\s\S]*?\*/"
_TOKEN = (
    rf"(?:[\s\ufeff]|{_COMMENT})*+"
    r"""("(?:[^"\\]|\\[\s\S])*+"|'(?:[^'\\]|\\[\s\S])*+'|[{}\[\]:,]|[^\s{}\[\]:,/"']+)"""
)


@dataclass
class Node:
    # From its key, if it has one, to the end of its value.
    start: int
    end: int = 0
    value_start: int = 0
    key: str = ""
    # `{`, `[`, or a single value as written.
    token: str = ""
    children: list["Node"] = field(default_factory=list)
    comma: int | None = None

    def child(self, key: str) -> "Node | None":
        """Of a repeated key, the last counts."""
        return next((node for node in reversed(self.children) if self.token == "{" and node.key == key), None)

    @property
    def string(self) -> str:
        return _spelled(self.token) if self.token[0] in "\"'" else ""


def _spelled(token: str) -> str:
    return str(pyjson5.decode(token if token[0] in "\"'" else f'"{token}"'))


def parse(text: str) -> Node:
    """The text must be valid JSON5."""
    tokens = _tokens(text)
    first = next(tokens)
    return _value(Node(first.start(1)), first, tokens)


def _tokens(text: str) -> Iterator[re.Match[str]]:
    pattern, position = re.compile(_TOKEN), 0
    while token := pattern.match(text, position):
        yield token
        position = token.end()
    raise ValueError("it is cut short")


def _value(node: Node, token: re.Match[str], tokens: Iterator[re.Match[str]]) -> Node:
    node.token, node.value_start = token[1], token.start(1)
    while node.token in ("{", "[") and (token := next(tokens))[1] not in ("}", "]"):
        if token[1] == ",":
            node.children[-1].comma = token.start(1)
            continue
        child = Node(token.start(1))
        if node.token == "{":
            child.key, _, token = _spelled(token[1]), next(tokens), next(tokens)
        node.children.append(_value(child, token, tokens))
    node.end = token.end()
    return node


def with_value(text: str, node: Node, keys: Sequence[str], value: object) -> str:
    """Set what the keys lead to from `node`, making the objects on the way."""
    if keys and (child := node.child(keys[0])):
        return with_value(text, child, keys[1:], value)
    is_member = bool(keys) and node.token == "{"
    for key in reversed(keys[is_member:]):
        value = {key: value}
    if is_member:
        return with_first(text, node, f"{json.dumps(keys[0])}: {json.dumps(value)}")
    return text[: node.value_start] + json.dumps(value) + text[node.end :]


def with_first(text: str, parent: Node, written: str) -> str:
    """Put a member or an element before the others, where it needs no trailing comma."""
    at = parent.value_start + 1
    if not parent.children:
        return text[:at] + written + text[at:]
    first = parent.children[0].start
    if not (indent := re.search(r"\r?\n[ \t]*\Z", text[at:first])):
        return f"{text[:first]}{written}, {text[first:]}"
    # A comment beside the bracket stays beside it.
    if beside := re.match(rf"(?:[ \t]*(?:{_COMMENT}))+", text[at:first]):
        at += beside.end()
    return f"{text[:at]}{indent[0]}{written},{text[at:]}"


def without(text: str, parent: Node, node: Node) -> str:
    start, end, index = node.start, node.end, parent.children.index(node)
    if node.comma is not None:
        text = text[: node.comma] + text[node.comma + 1 :]
    if (own_line := re.search(r"\r?\n[ \t]*\Z", text[:start])) and re.match(r"[ \t]*\r?\n", text[end:]):
        start = own_line.start()
    elif node.comma is not None and text[end] == " ":
        end += 1
    text = text[:start] + text[end:]
    # Plain JSON has to stay plain.
    if node.comma is None and index and (comma := parent.children[index - 1].comma) is not None:
        text = text[:comma] + text[comma + 1 :]
    return text
