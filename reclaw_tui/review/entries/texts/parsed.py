"""A text with its entries, one for each block."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

from reclaw_tui.model.entries import Content, Entry, Role
from reclaw_tui.model.texts import ABSENT, Block, Text, decoded
from reclaw_tui.text.lines import MARK, indentation, split_lines
from reclaw_tui.text.safe import collapse

_FENCE = re.compile(r"^\s*(?:```|~~~)", re.MULTILINE)
_BULLET = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+")
_CODE_INDENT = 4
_OWN_LINE = re.compile(r"\s*(?:[-*+•#>|]|\d+[.)]\s|[\w-]+:)")


def cut(content: Content) -> list[str]:
    """The texts of its blocks."""
    lines = split_lines(decoded(content.data))
    bounds = [0, *(entry.start for entry in content.entries[1:]), len(lines)]
    return [] if content.data is None else ["".join(lines[start:end]) for start, end in pairwise(bounds)]


def wording_in(entry: Entry) -> str:
    """The same for lines that differ only in their endings, in blank lines, and in how prose is wrapped."""
    lines = entry.lines
    if len(lines) > 1 and _FENCE.search("\n".join(lines)):
        return "\n".join(map(str.rstrip, lines)).strip("\n")
    parts: list[str] = []
    margin = len(bullet[0].expandtabs(4)) if lines and (bullet := _BULLET.match(lines[0])) else 0
    for line in filter(str.strip, lines):
        indent = indentation(line)
        is_code = len(indent.expandtabs(4)) >= margin + _CODE_INDENT
        # Indentation says what a line belongs to, unless that only continues the line above.
        lead = "\n" + indent if not parts or is_code or _OWN_LINE.match(line) else " "
        parts.append(lead + (line.strip() if is_code or "`" in line else collapse(line)))
    return "".join(parts)


@dataclass(frozen=True, eq=False)
class Parsed:
    content: Content
    text: Text

    @classmethod
    def of(cls, content: Content, blocks: Iterable[Block]) -> "Parsed":
        """Of the blocks, one for each entry, all but the text is taken."""
        named = blocks if content.entries else [Block("", "")]
        made = tuple(
            one if one.text == text else one._replace(text=text)
            for text, one in zip(cut(content), named, strict=False)
        )
        return cls(content, Text(made) if made else ABSENT)

    @property
    def entries(self) -> Sequence[Entry]:
        return self.content.entries

    @property
    def blocks(self) -> Sequence[Block]:
        return self.text.blocks if self.entries else ()

    @property
    def exists(self) -> bool:
        return self.content.data is not None

    @property
    def is_marked(self) -> bool:
        """With a byte order mark."""
        return (self.content.data or b"").startswith(MARK.encode())

    @cached_property
    def ids(self) -> list[str]:
        return [block.id for block in self.blocks]

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.ids)}

    @cached_property
    def wordings(self) -> list[str]:
        return list(map(wording_in, self.entries))

    @cached_property
    def lines(self) -> list[str]:
        """Byte for byte, with their endings, but without a byte order mark."""
        return split_lines(decoded(self.content.data).removeprefix(MARK))

    def lines_about(self, path: str) -> list[str]:
        """Of an index: the ids of the lines that stand for that file."""
        return [name for name, entry in zip(self.ids, self.entries, strict=True) if entry.about == path]

    def body(self, place: int) -> str:
        return "".join(self.lines[self.entries[place].start : self.entries[place].end])

    def gap(self, place: int) -> str:
        """What stands above an entry and belongs to none. Past the last, it is the end of the file."""
        start = self.entries[place - 1].end if place else 0
        return "".join(self.lines[start : self.entries[place].start if place < len(self.entries) else None])

    def above(self, place: int) -> Iterator[int]:
        """Its parent bullets and headings, the nearest first."""
        while (parent := self.entries[place].parent) is not None:
            yield (place := parent)

    @cached_property
    def _families(self) -> dict[int, list[int]]:
        families: dict[int, list[int]] = {}
        for place in range(len(self.entries)):
            for parent in self.above(place):
                families.setdefault(parent, []).append(place)
        return families

    def under(self, place: int) -> list[int]:
        """All that it is above, but for what is only filler."""
        return [one for one in self._families.get(place, ()) if not self.is_filler(one)]

    def family(self, place: int) -> list[int]:
        """It, and all that it is above."""
        return [place, *self._families.get(place, ())]

    def fillers_under(self, place: int) -> list[int]:
        return list(filter(self.is_filler, self._families.get(place, ())))

    def is_filler(self, place: int) -> bool:
        """A rule, or a program's marker."""
        entry = self.entries[place]
        return entry.role is Role.STRUCTURE and (
            entry.text.startswith("<!--") or not re.search(r"[^\W_]", entry.text)
        )


def starts_of(texts: Iterable[str]) -> list[int]:
    """Of each, and then of whatever follows."""
    return list(accumulate(map(len, texts), initial=0))
