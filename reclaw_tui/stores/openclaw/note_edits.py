"""Adding and removing a note's lines, in bytes, so that all others stay exactly as they are."""

from typing import NamedTuple

DAILY_HEADING = "## Session Sync — "
LASTING_HEADING = "## From the channels"
_OUR_HEADINGS = (DAILY_HEADING.encode(), LASTING_HEADING.encode())


def _bare(content: bytes | None) -> list[bytes]:
    return (content or b"").splitlines()


def _ending(content: bytes) -> bytes:
    return b"\r\n" if content.partition(b"\n")[0].endswith(b"\r") else b"\n"


def _last_heading(lines: list[bytes]) -> bytes:
    return next((line for line in reversed(lines) if line.startswith(b"#")), b"")


def appended(content: bytes | None, heading: bytes, added: list[bytes]) -> bytes:
    """With the lines at its end, under the heading."""
    content = content or b""
    lines, ending = _bare(content), _ending(content)
    if heading and _last_heading(lines) != heading:
        added = [*([b""] if lines and lines[-1].strip() else []), heading, b"", *added]
    unfinished = bool(content) and not content.endswith((b"\n", b"\r"))
    return content + ending * unfinished + b"".join(line + ending for line in added)


def without(content: bytes, start: int, end: int) -> bytes:
    """Without those lines, and without a heading of ours that is then left with nothing under it."""
    lines = content.splitlines(keepends=True)
    above = next((n for n in reversed(range(start)) if lines[n].strip()), None)
    below = next((line for line in lines[end:] if line.strip()), b"#")
    if above is not None and lines[above].startswith(_OUR_HEADINGS) and below.startswith(b"#"):
        start = above - 1 if above and not lines[above - 1].strip() else above
    return b"".join(lines[:start] + lines[end:])


class Edit(NamedTuple):
    """The one run of lines in which two versions of a note differ."""

    # The lines that come before it.
    above: list[bytes]
    removed: list[bytes]
    added: list[bytes]
    # The heading that the added lines are under.
    heading: bytes
    at_end: bool

    @classmethod
    def between(cls, before: bytes | None, after: bytes | None) -> "Edit":
        old, new = _bare(before), _bare(after)
        shortest = min(len(old), len(new))
        start = next((n for n in range(shortest) if old[n] != new[n]), shortest)
        tail = next((n for n in range(shortest - start) if old[-1 - n] != new[-1 - n]), shortest - start)
        removed, added = old[start : len(old) - tail], new[start : len(new) - tail]
        heading = _last_heading(new[:start] + added[: added.index(_words(added)[0]) if _words(added) else 0])
        return cls(old[:start], _words(removed), _words(added), heading, at_end=not tail)

    def has_reached(self, before: bytes | None, current: bytes | None) -> bool:
        run = self.added or self.removed
        gained = len(_places(_bare(current), run)) - len(_places(_bare(before), run))
        return not run or (gained > 0 if self.added else gained < 0)

    def applied_to(self, before: bytes | None, current: bytes | None) -> bytes:
        """What is already as the edit wants it is left so."""
        content = current or b""
        if self.has_reached(before, current):
            return content
        if places := _places(_bare(content), self.removed):
            start = self._nearest(places)
            content = without(content, start, start + len(self.removed))
        return self._inserted(content) if self.added else content

    def _nearest(self, places: list[int]) -> int:
        return min(places, key=lambda place: abs(place - len(self.above)))

    def _inserted(self, content: bytes) -> bytes:
        bare, lines = _bare(content), content.splitlines(keepends=True)
        anchor = next((n for n in reversed(range(len(self.above))) if self.above[n].strip()), None)
        places = [] if anchor is None else _places(bare, self.above[anchor:])
        at = self._nearest(places) + len(self.above[anchor:]) if places else 0
        if self.at_end or at == len(bare) or _last_heading(bare[:at]) != self.heading:
            return appended(content, self.heading, self.added)
        return b"".join((*lines[:at], *(line + _ending(content) for line in self.added), *lines[at:]))


def _words(lines: list[bytes]) -> list[bytes]:
    """Without the blank lines and the headings at either end, which follow from where the rest goes."""
    kept = [n for n, line in enumerate(lines) if line.strip() and not line.startswith(_OUR_HEADINGS)]
    return lines[kept[0] : kept[-1] + 1] if kept else []


def _places(lines: list[bytes], run: list[bytes]) -> list[int]:
    return [n for n, line in enumerate(lines) if run and line == run[0] and lines[n : n + len(run)] == run]
