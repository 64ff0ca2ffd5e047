"""A file being edited, as a tree of entries. Lines that no edit names stay byte for byte as they are."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from reclaw_tui.model.entries import Content, Entry, Lines, Role
from reclaw_tui.model.errors import Refused
from reclaw_tui.sources.markdown.lines import bare, encoded, with_endings
from reclaw_tui.sources.markdown.words import BULLET, level_of, words_of
from reclaw_tui.text.phrases import quoted

# Lines of the old file, and the lines of the new one that take their place.
Run = tuple[range, range]


@dataclass(eq=False, slots=True)
class Block:
    """An entry, or one blank line. Its lines have their endings; a removed one has no new lines."""

    old: list[str]
    new: list[str]
    text: str = ""
    is_heading: bool = False
    parent: "Block | None" = None
    line: int = 0
    # Where it starts in the result.
    start: int = field(default=0, init=False)

    @property
    def subject(self) -> tuple[str, ...]:
        return (*self.parent.subject, self.parent.text) if self.parent else ()

    def is_within(self, other: "Block | None") -> bool:
        return other is None or self is other or (self.parent is not None and self.parent.is_within(other))


class Outline:
    def __init__(self, content: Content) -> None:
        self._content = content
        lines = with_endings(content.data)
        self._ending = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"
        self.blocks: list[Block] = []
        # By their place in the content.
        self.entries: list[Block] = []
        done = 0
        for entry in content.entries:
            self.blocks += (Block([line], [line]) for line in lines[done : entry.start])
            own, done = lines[entry.start : entry.end], entry.end
            parent = None if entry.parent is None else self.entries[entry.parent]
            self.entries.append(Block(own, own, entry.text, entry.role is Role.HEADING, parent, entry.start))
            self.blocks.append(self.entries[-1])
        self.blocks += (Block([line], [line]) for line in lines[done:])
        self._entries = set(self.entries)

    def present(self) -> Iterator[Block]:
        return (block for block in self.blocks if block.new and block in self._entries)

    def remove(self, block: Block, blanks_above: int = 0, blanks_below: int = 0) -> None:
        block.new = []
        for step, count in ((-1, blanks_above), (1, blanks_below)):
            for _ in range(count):
                if (other := self._beside(block, step)) and other not in self._entries:
                    other.new = []

    def replace(self, block: Block, lines: Lines) -> None:
        last = block.old[-1] if block.old else self._ending
        ending = last[len(last.rstrip("\r\n")) :]
        block.new = [line + (ending or self._ending) for line in lines[:-1]] + [lines[-1] + ending]
        block.text = words_of(lines)

    def insert(
        self, lines: Lines, parent: Block | None, after: Block | None, before: Block | None, gap: int
    ) -> Block:
        own = [line + self._ending for line in lines]
        block = Block([], own, words_of(lines), bool(level_of(lines)), parent)
        at = self._end_of_content(block, after, before)
        blanks = 0
        while at < len(self.blocks) and blanks < gap and not self._is_present(following := self.blocks[at]):
            at, blanks = at + 1, blanks + bool(following.new)
        lacks_gap = gap and not blanks and any(other.new for other in self.blocks[:at])
        self.blocks[at:at] = [*([self._blank()] if lacks_gap else []), block]
        self._entries.add(block)
        if (blanks or lacks_gap) and (below := self._beside(block, 1)) and below.is_heading:
            self.blocks.insert(self.blocks.index(block) + 1, self._blank())
        return block

    def _end_of_content(self, block: Block, after: Block | None, before: Block | None) -> int:
        """The place just below the entry that the block is to follow."""
        family = [other for other in self.present() if other.is_within(block.parent)]
        # Under a heading, the sections come after everything else.
        sections = (n for n, other in enumerate(family) if other.is_heading and other is not block.parent)
        first_section = next(sections, len(family))
        count = len(family)
        if after in family:
            count = max(n for n, other in enumerate(family) if other.is_within(after)) + 1
        elif before in family:
            count = family.index(before)
        count = max(count, first_section) if block.is_heading else min(count, first_section)
        return self.blocks.index(family[count - 1]) + 1 if count else 0

    def _blank(self) -> Block:
        return Block([], [self._ending])

    def _is_present(self, block: Block) -> bool:
        return bool(block.new) and block in self._entries

    def _beside(self, block: Block, step: int) -> Block | None:
        at = self.blocks.index(block) + step
        while 0 <= at < len(self.blocks) and not self.blocks[at].new:
            at += step
        return self.blocks[at] if 0 <= at < len(self.blocks) else None

    def result(self, parse: Callable[[bytes], Content]) -> tuple[Content, list[Run]]:
        """Raises Refused if any entry would no longer read as it is meant to."""
        content = parse(self._written())
        if self._misread(content.entries):
            self._set_apart()
            content = parse(self._written())
        if block := self._misread(content.entries):
            raise Refused(f"That would change how {quoted(block.text)} reads in {content.path}.")
        return content, self._runs()

    def _written(self) -> bytes:
        lines: list[str] = []
        last: Block | None = None
        for block in self.blocks:
            if block.new and last and not last.new[-1].endswith(("\n", "\r")):
                lines[-1] += self._ending
                last.new = [*last.new[:-1], lines[-1]]
            block.start = len(lines)
            lines += block.new
            last = block if block.new else last
        return encoded(lines, self._content.data)

    def _misread(self, entries: tuple[Entry, ...]) -> Block | None:
        starting = {entry.start: entry for entry in entries}
        for block in self.present():
            entry, parent = starting.get(block.start), block.parent
            if entry is None or (entry.role is Role.HEADING) != block.is_heading:
                return block
            if block.new == block.old and len(entry.lines) != len(block.new):
                return block
            found = None if entry.parent is None else entries[entry.parent].start
            if found != (parent and parent.start) or (parent and not parent.new):
                return block
        headings = {block.start for block in self.present() if block.is_heading}
        made = (entry for entry in entries if entry.role is Role.HEADING and entry.start not in headings)
        return next((Block([], [], entry.text) for entry in made), None)

    def _set_apart(self) -> None:
        """A blank line wherever an edit has brought together two entries that Markdown would join."""
        blocks: list[Block] = []
        above, touched = None, False
        for block in self.blocks:
            touched = touched or block.new != block.old
            if block.new:
                joins = above in self._entries and block in self._entries and touched
                if joins and above and not all(BULLET.match(bare(b.new)[0]) for b in (above, block)):
                    blocks.append(self._blank())
                above, touched = block, block.new != block.old
            blocks.append(block)
        self.blocks = blocks

    def _runs(self) -> list[Run]:
        """One for each changed entry, with the changed blank lines beside it."""
        runs: list[Run] = []
        line, is_open, has_entry = 0, False, False
        for block in self.blocks:
            old, new = range(line, line + len(block.old)), range(block.start, block.start + len(block.new))
            line = old.stop
            if block.new != block.old:
                is_entry = block in self._entries
                if is_open and not (has_entry and is_entry):
                    former = runs.pop()
                    old, new = range(former[0].start, old.stop), range(former[1].start, new.stop)
                    is_entry = is_entry or has_entry
                runs.append((old, new))
                has_entry = is_entry
            is_open = block.new != block.old
        return runs
