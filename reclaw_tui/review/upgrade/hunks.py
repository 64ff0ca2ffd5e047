"""Format 2 kept the lines that a decision changed. This finds the whole file before and after it."""

import zlib
from collections.abc import Sequence
from typing import Any

from reclaw_tui.model.changes import checksum
from reclaw_tui.model.entries import Content
from reclaw_tui.model.texts import decoded, encoded
from reclaw_tui.review.entries.texts.form import Form
from reclaw_tui.text.lines import MARK, bare, split_lines
from reclaw_tui.text.union import wording_of

Json = dict[str, Any]
Sides = tuple[bytes | None, bytes | None]
# It is in no file, so that an undo under it is refused, as it would have been.
_LOST_HEADING = "###### A heading that has changed\n"


def _name_of(text: str) -> str:
    first_line = text[:200].partition("\n")[0]
    return f"{zlib.crc32(wording_of(first_line).encode()):08x}"


def sides_of(form: Form, change: Json, later: bytes | None) -> Sides:
    """`later` is the file as it was at some time since."""
    if "hunks" not in change:
        was, now = (None if side is None else encoded(side) for side in (change["before"], change["after"]))
        return was, now
    hunks = [{"line": 0, "removed": [], "added": [], **hunk} for hunk in change["hunks"]]
    store, path = form.store, form.document.path
    if store.separator or form.document.is_one_entry or not store.would_list(path):
        old, new = (
            encoded("".join(line for hunk in hunks for line in hunk[side])) for side in ("removed", "added")
        )
        return _checked(old, change["before"]), _checked(new, change["after"])
    mark = MARK * decoded(later).startswith(MARK)
    before, after = (split_lines(decoded(later).removeprefix(MARK)) for _ in range(2))
    if checksum(later) == change["before"]:
        for hunk in reversed(hunks):
            after[hunk["line"] : hunk["line"] + len(hunk["removed"])] = hunk["added"]
    else:
        _take_back(form, hunks, before, after, is_exact=checksum(later) == change["after"])
    old, new = (encoded(mark + "".join(lines)) for lines in (before, after))
    return (old if old or change["before"] else None), (new if new or change["after"] else None)


def _checked(data: bytes, expected: str | None) -> bytes | None:
    """Only its checksum tells whether it had a byte order mark."""
    marked = MARK.encode() + data
    return None if expected is None else marked if checksum(marked) == expected else data


def _take_back(
    form: Form, hunks: Sequence[Json], before: list[str], after: list[str], is_exact: bool
) -> None:
    """From the top, so that each hunk finds above it what was there when it was made."""
    for hunk in hunks:
        removed, added, at = hunk["removed"], hunk["added"], hunk["line"]
        if not is_exact:
            starts = (
                n for n in range(len(before)) if added and bare(before[n : n + len(added)]) == bare(added)
            )
            if (at := min(starts, key=lambda n: abs(n - hunk["line"]), default=None)) is None:
                content = form.store.content_of(form.document.path, encoded("".join(before)))
                if (at := _place_in(content, hunk)) is None:
                    for lines in (before, after):
                        lines += ("\n", _LOST_HEADING)
                    at = len(before)
                # Lines that the agent has changed since are not in the file, so an undo is refused.
                shift = len(after) - len(before)
                after[at + shift : at + shift] = added
                added = []
        if at and at == len(before) and not before[-1].endswith(("\n", "\r")):
            before[-1] += "\n"
        before[at : at + len(added)] = removed


def _place_in(content: Content, hunk: Json) -> int | None:
    """The line at which it belongs: beside a former neighbour, under its own headings."""
    under = tuple(hunk.get("under", ()))
    paths = [tuple(map(_name_of, entry.subject)) for entry in content.entries]
    names = [_name_of(entry.text) for entry in content.entries]
    family = [n for n, path in enumerate(paths) if path[: len(under)] == under]
    for place in (n for n in family if paths[n] == under):
        if names[place] == hunk.get("below"):
            return content.entries[place].start
    for place in (n for n in family if paths[n] == under and names[n] == hunk.get("above")):
        own = (n for n in family if n > place and paths[n][: len(under) + 1] == (*under, names[place]))
        return content.entries[max(own, default=place)].end
    if not under and not hunk.get("above"):
        return 0
    parents = (content.entries[n].end for n, path in enumerate(paths) if (*path, names[n]) == under)
    if (top := next(parents, None) if under else 0) is None:
        return None
    # Both neighbours have changed, so only its line is left to go by.
    siblings = (content.entries[n] for n in family if paths[n] == under)
    ends = (one.end for one in siblings if one.end <= hunk["line"] and not one.lines[0].startswith("#"))
    return max(ends, default=top)
