"""A change to an index, line by line. Each topic has its own line, so two changes seldom meet."""

from collections.abc import Callable, Iterator

from reclaw_tui.text.diff import differing


def _lines(text: str | None) -> list[str]:
    return (text or "").splitlines(keepends=True)


def _steps(before: str | None, after: str) -> Iterator[tuple[str, str]]:
    """Every line of both, each with a space, a minus or a plus."""
    old, new, done = _lines(before), _lines(after), 0
    for gone, come in differing([line.rstrip() for line in old], [line.rstrip() for line in new]):
        yield from ((" ", line) for line in new[done : come.start])
        yield from (("-", old[n]) for n in gone)
        yield from (("+", new[n]) for n in come)
        done = come.stop
    yield from ((" ", line) for line in new[done:])


def _joined(lines: list[str]) -> str:
    return "".join([line if line.endswith("\n") else f"{line}\n" for line in lines[:-1]] + lines[-1:])


def changed_lines(before: str | None, after: str, sign: str = "+-") -> list[str]:
    return [line.rstrip() for own, line in _steps(before, after) if own in sign and line.strip()]


def with_only(before: str | None, after: str, is_taken: Callable[[str], bool]) -> str:
    """The first text, with those of the second's changes whose lines are taken."""
    return _joined(
        [line for sign, line in _steps(before, after) if sign == " " or (sign == "+") == is_taken(line)]
    )


def merged(before: str | None, after: str, current: str | None) -> str | None:
    """The same change, made to what the index is now. None if a line that it removes has changed."""
    if current == before:
        return after
    lines, at = _lines(current), 0
    known = {line.rstrip() for line in _lines(before)}
    for sign, line in _steps(before, after):
        places = [n for n, other in enumerate(lines) if other.rstrip() == line.rstrip()]
        place = next((n for n in places if n >= at), places[0] if places and line.strip() else None)
        if sign == "-" and line.strip():
            if place is None:
                return None
            del lines[at := place]
        elif sign == "+" and (place is None if line.strip() else lines[at - 1 : at] != [line]):
            # What others have added there since came first.
            while at < len(lines) and lines[at].rstrip() not in known and line.strip():
                at += 1
            if line.strip() or not lines[at:]:
                lines.insert(at, line.rstrip("\r\n") + "\r\n" if "\r\n" in (current or "") else line)
                at += 1
        elif place is not None and line.strip():
            at = place + 1
    return _joined(lines)
