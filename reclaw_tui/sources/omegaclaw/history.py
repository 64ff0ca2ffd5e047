"""history.metta: a record for each turn. It is never rotated, so only what is new in it is read again."""

import os
import re
import stat
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.model import limits
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.sources.omegaclaw.chroma import agent_time
from reclaw_tui.sources.omegaclaw.turns import Turn, parse_turn
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.folder import version_of
from reclaw_tui.text.safe import collapse, opening

TURN_PREFIX = "turn_"
# The agent is given this many characters from the end of the file.
CONTEXT = 30_000
# A record that was cut short has no line end, so the next header may follow it on the same line.
_HEADER = rb'\("(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)"(?:(?<![^\n].{22})|(?= ?\r?\n))'
_LONGEST_HEADER = 25
_CHUNK = 1 << 20
# A record is stamped once all of its commands have run, and so after the memories that they made.
_SLOWEST_TURN = 3600
_MOST_COMPARED = 500


class Entry(NamedTuple):
    """A record as it is in the file. They sort by time, and then by place."""

    time: float
    line: int
    content: bytes

    @property
    def id(self) -> str:
        return TURN_PREFIX + version_of(b"%d %b" % (self.line, self.content[:22]))[:12]

    @property
    def raw(self) -> str:
        return self.content.decode(errors="replace")

    @property
    def turn(self) -> Turn:
        return parse_turn(opening(self.raw, limits.LONGEST_EXAMINED))


class LatestPin(NamedTuple):
    entry: Entry
    text: str
    in_context: bool


class HistoryFile:
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.entries: list[Entry] = []
        self._by_time: list[Entry] | None = None
        # The file that they came from, and where in it the last one starts.
        self._inode = self._offset = 0

    def follow(self, path: Path) -> Iterator[tuple[int, int]]:
        """Read what is new, giving the bytes done and their total. Raises Unreadable with the cause."""
        try:
            with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
                status = os.fstat(file.fileno())
                if not stat.S_ISREG(status.st_mode):
                    raise Unreadable("it is not a regular file")
                last = self.entries[-1].content if self.entries else b""
                if status.st_ino != self._inode or os.pread(file.fileno(), len(last), self._offset) != last:
                    self.clear()
                self._inode, size = status.st_ino, _CHUNK
                while True:
                    start = self._offset
                    self._take(content := os.pread(file.fileno(), size, start))
                    if len(content) < size:
                        break
                    if self._offset == start and size > limits.LARGEST_EVENT:
                        raise Unreadable(f"it has a record {limits.too_large(limits.LARGEST_EVENT)}")
                    size = (
                        _CHUNK
                        if self._offset > start
                        else min(size * 2, limits.LARGEST_EVENT + _LONGEST_HEADER)
                    )
                    yield self._offset, status.st_size
        except OSError as error:
            raise Unreadable(files.cause_of(error)) from None
        if not self.entries and len(content.strip()) > 30:
            raise Unreadable("it has no record that starts with a time")

    def _take(self, content: bytes) -> None:
        """`content` starts at the last record, which may have grown."""
        headers = list(re.finditer(_HEADER, content))
        if not headers:
            return
        line = self.entries.pop().line if self.entries else 1 + content.count(b"\n", 0, headers[0].start())
        for header, end in zip(headers, [*(h.start() for h in headers[1:]), len(content)], strict=True):
            record = content[header.start() : end]
            self.entries.append(Entry(agent_time(header[1].decode()), line, record))
            line += record.count(b"\n")
        self._offset += headers[-1].start()
        self._by_time = None

    @property
    def by_time(self) -> list[Entry]:
        """The file's own order is not quite this: clocks are put back."""
        if self._by_time is None:
            self._by_time = sorted(self.entries, key=lambda entry: entry.time)
        return self._by_time

    def _index(self, moment: float) -> int:
        return bisect_left(self.by_time, moment, key=lambda entry: entry.time)

    def around(self, moment: float, count: int) -> list[Entry]:
        at = self._index(moment)
        return [entry for entry in self.by_time[max(0, at - count) : at + count] if entry.time]

    def maker_of(self, text: str, time: float) -> Entry | None:
        """The turn that remembered this text at this time. OmegaClaw keeps no link between the two."""
        at, sought = self._index(time), collapse(text)
        for entry in self.by_time[at : at + _MOST_COMPARED] if time else ():
            if entry.time > time + _SLOWEST_TURN:
                break
            commands = entry.turn.commands if b"(remember" in entry.content else ()
            if any(
                c.name == "remember" and sought in (collapse(c.received), collapse(c.shown)) for c in commands
            ):
                return entry
        return None

    def latest_pin(self) -> LatestPin | None:
        """OmegaClaw stores no pin: one exists only as a command in a record."""
        for later, entry in enumerate(reversed(self.entries)):
            pins = [c for c in entry.turn.commands if c.name == "pin"] if b"(pin" in entry.content else []
            if pins:
                own = len(entry.raw) - max(0, entry.raw.rfind(pins[-1].written))
                after = sum(
                    len(other.raw) for other in islice(reversed(self.entries), min(later, CONTEXT // 20))
                )
                return LatestPin(entry, pins[-1].shown, own + after <= CONTEXT)
        return None
