"""What a file held at one time, cut into blocks that cover every byte."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple


class Block(NamedTuple):
    """An entry, a heading or the like, with the blank lines below it. The first has those above it too."""

    # The id of its entry. A file that has only blank lines is one block without any.
    id: str
    # A byte that is not UTF-8 is kept as an escape.
    text: str
    # When it came to say that, and whether that was before we first looked.
    at: float = 0.0
    first_look: bool = False
    # The ids of the entries whose words it has taken in.
    parts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Text:
    """Without blocks, there was no such file."""

    blocks: tuple[Block, ...] = ()
    # What the history calls it, once it is stored.
    number: int = field(default=0, compare=False)

    @cached_property
    def data(self) -> bytes | None:
        return encoded("".join(block.text for block in self.blocks)) if self.blocks else None


ABSENT = Text()


def decoded(data: bytes | None) -> str:
    return (data or b"").decode(errors="surrogateescape")


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
