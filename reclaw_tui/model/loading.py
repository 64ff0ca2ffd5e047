"""What an agent loads: each file, with when and why, and where it is cut."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.model.entries import PromptUse

ALWAYS, ON_DEMAND, NEVER = "always", "on-demand", "never"


def units(text: str) -> int:
    """As JavaScript counts."""
    return len(text.encode("utf-16-le", "replace")) // 2


def _bytes(text: str) -> int:
    return len(text.encode(errors="replace"))


class Limit(NamedTuple):
    """Of a file that is longer than `most`, so much of the start and of the end is given. With 0, all is."""

    most: int = 0
    head: int = 0
    tail: int = 0
    in_bytes: bool = False

    def kept(self, text: str) -> tuple[str, str]:
        """The start and the end of a text that is over it."""
        encoding, width = ("utf-8", 1) if self.in_bytes else ("utf-16-le", 2)
        data = text.rstrip().encode(encoding, "replace")
        head, tail = data[: self.head * width], data[len(data) - self.tail * width :]
        return head.decode(encoding, "ignore"), tail.decode(encoding, "ignore")

    def use(self, location: Path, lines: Sequence[str]) -> PromptUse:
        """The lines have their endings."""
        measure = _bytes if self.in_bytes else units
        size, effect = measure("".join(lines).rstrip()), "middle" if self.tail else "end"
        use = PromptUse(location, size, self.most, unit="bytes" if self.in_bytes else "characters")
        if not use.is_over:
            return use
        ends = enumerate(accumulate(map(measure, lines)))
        lost = [n for n, end in ends if end - 1 > self.head and end - measure(lines[n]) < size - self.tail]
        cut = range(lost[0], lost[-1] + 1) if lost else range(0)
        return use._replace(cut=cut, effect=f"the agent is given it without the {effect}")


class Load(NamedTuple):
    """One file, as a session meets it."""

    path: Path
    when: str
    # A phrase. Of one that is never loaded, a clause that says why not.
    why: str
    # The folder under which it is watched. Without one, it is a memory store's, or is only named.
    root: Path | None = None
    limit: Limit = Limit()
    # Its front matter and block comments are not given.
    drops_markup: bool = False
    # If it is given only with some paths, those.
    paths: str = ""
    # Its imports that lead nowhere.
    broken: tuple[str, ...] = ()
    # It is found only through another file, or by searching the project.
    is_indirect: bool = False
    is_import: bool = False
    # An administrator keeps it.
    is_managed: bool = False
    # It may not be read, or cannot be. It is named, with its size.
    is_unread: bool = False

    def applied(self, use: PromptUse, line_count: int) -> PromptUse:
        return use._replace(cut=range(line_count), left_out=self.why) if self.when == NEVER else use


class Session(NamedTuple):
    """One way in which an agent starts."""

    # As people call that agent.
    owner: str
    # Its own folder: a home, a profile or a workspace.
    home: Path
    # Where it works. Without one, it is what all its sessions share.
    folder: Path | None = None
