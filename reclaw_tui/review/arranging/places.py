"""Where something is in a text, and where something is to go."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from reclaw_tui.model.entries import Entry, Role
from reclaw_tui.model.errors import Stale
from reclaw_tui.model.items import File
from reclaw_tui.review.entries.texts.parsed import Parsed

_USUAL_LEVEL = 2


class Spot(NamedTuple):
    """An entry or a heading, with all that is under it. Without a name, all of the file."""

    file: File
    name: str = ""


class Target(NamedTuple):
    file: File
    # The id or the words of a heading. One that is not there is made.
    heading: str = ""
    # Or the id of the entry that it is to follow.
    after: str = ""


def level_of(entry: Entry) -> int:
    """Of a heading; 0 for anything else."""
    if entry.role is not Role.HEADING:
        return 0
    marks = re.match(r"\s*(#+)", entry.lines[0])
    return len(marks[1]) if marks else 1 if "=" in entry.lines[-1] else 2


def headings_of(text: Parsed) -> list[int]:
    return [place for place, entry in enumerate(text.entries) if entry.role is Role.HEADING]


def title_of(text: Parsed) -> int | None:
    """A first heading of the first level, under which all the rest is."""
    first = next(iter(headings_of(text)), None)
    is_title = first is not None and level_of(text.entries[first]) == 1
    return (
        first if is_title and first is not None and text.family(first)[-1] == len(text.entries) - 1 else None
    )


def section_level(text: Parsed) -> int:
    """That of its outermost sections."""
    title = title_of(text)
    return min((level_of(text.entries[n]) for n in headings_of(text) if n != title), default=_USUAL_LEVEL)


def heading_above(text: Parsed, place: int) -> int | None:
    return next((one for one in text.above(place) if text.entries[one].role is Role.HEADING), None)


def children_of(text: Parsed, parent: int | None) -> list[int]:
    """Front matter and rules stay where they are, so they are left out. A table is its header."""
    return [
        place
        for place, entry in enumerate(text.entries)
        if entry.parent == parent and (entry.role is not Role.STRUCTURE or text.under(place))
    ]


def own_end(text: Parsed, heading: int | None) -> int:
    """The place after which an entry is the last of that heading's own."""
    last = -1 if heading is None else heading
    for place in range(last + 1, len(text.entries)):
        if text.entries[place].role is Role.HEADING:
            break
        last = last if text.is_filler(place) else place
    return last


def heading_named(text: Parsed, name: str) -> int | None:
    words = name.lstrip("# ").casefold()
    named = (n for n in headings_of(text) if text.ids[n] == name or text.entries[n].text.casefold() == words)
    return next(named, None)


def tops_of(text: Parsed, names: Iterable[str]) -> list[int]:
    """Their places in order, but for any that is under another. Raises Stale."""
    places: set[int] = set()
    for name in names:
        if name and name not in text.places:
            raise Stale(f"{text.content.path} has changed since it was shown.")
        places.update([text.places[name]] if name else children_of(text, title_of(text)))
    return sorted(place for place in places if places.isdisjoint(text.above(place)))
