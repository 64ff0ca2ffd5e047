"""Adding and removing a note's lines, in bytes, so that all others stay exactly as they are."""

from difflib import SequenceMatcher
from typing import NamedTuple

from reclaw_tui.text import safe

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


def one_line(text: str) -> bytes:
    """With no comment: stored text must not make a heading or one of OpenClaw's markers."""
    return safe.one_line(text).replace("<!--", "<! --").encode()


def gained(before: bytes | None, after: bytes | None) -> set[bytes]:
    return {line for line in set(_bare(after)) - set(_bare(before)) if _words([line])}


def without_lines(content: bytes, lines: set[bytes]) -> bytes:
    for line in lines:
        if places := _places(_bare(content), [line]):
            content = without(content, places[0], places[0] + 1)
    return content


def with_lines(content: bytes, lines: set[bytes], source: bytes) -> bytes:
    """With those of the lines that it lacks, where `source` had them."""
    lacking = without_lines(source, lines - set(_bare(content)))
    return source if content == lacking else carried_over(lacking, source, content)


def reworded(content: bytes, lines: set[bytes], text: str) -> bytes:
    """Each of those lines keeps its channel, and says the text."""
    return b"".join(
        b"".join((*bare.partition(b"] ")[:2], one_line(text), line[len(bare) :])) if bare in lines else line
        for bare, line in zip(_bare(content), content.splitlines(keepends=True), strict=True)
    )


def has_reached(before: bytes | None, after: bytes | None, current: bytes | None) -> bool:
    return all(edit.has_reached(before, current) for edit in _edits(before, after))


def carried_over(before: bytes | None, after: bytes | None, current: bytes | None) -> bytes:
    """What the step from `before` to `after` makes of a note that has changed since."""
    content = current or b""
    for edit in _edits(before, after):
        content = edit.applied_to(before, content)
    return content


class Edit(NamedTuple):
    """One run of lines in which two versions of a note differ."""

    # The lines that come before it.
    above: list[bytes]
    removed: list[bytes]
    added: list[bytes]
    # The heading that the added lines are under.
    heading: bytes
    at_end: bool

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


def _edits(before: bytes | None, after: bytes | None) -> list[Edit]:
    old, new = _bare(before), _bare(after)
    shortest = min(len(old), len(new))
    start = next((n for n in range(shortest) if old[n] != new[n]), shortest)
    tail = next((n for n in range(shortest - start) if old[-1 - n] != new[-1 - n]), shortest - start)
    matcher = SequenceMatcher(
        lambda line: not line, old[start : len(old) - tail], new[start : len(new) - tail], False
    )
    edits = []
    for kind, *bounds in matcher.get_opcodes():
        old_start, old_end, new_start, new_end = (start + bound for bound in bounds)
        removed, added = _words(old[old_start:old_end]), _words(new[new_start:new_end])
        if kind != "equal" and (removed or added):
            heading = _last_heading(new[: new.index(added[0], new_start) if added else new_start])
            edits.append(Edit(old[:old_start], removed, added, heading, at_end=old_end == len(old)))
    return edits


def _words(lines: list[bytes]) -> list[bytes]:
    """Without the blank lines and the headings at either end, which follow from where the rest goes."""
    kept = [n for n, line in enumerate(lines) if line.strip() and not line.startswith(_OUR_HEADINGS)]
    return lines[kept[0] : kept[-1] + 1] if kept else []


def _places(lines: list[bytes], run: list[bytes]) -> list[int]:
    return [n for n, line in enumerate(lines) if run and line == run[0] and lines[n : n + len(run)] == run]
