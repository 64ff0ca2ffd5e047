"""What is taken from one place to another, and its form in the file that it comes to."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reclaw_tui.model.clock import now
from reclaw_tui.model.entries import Lines, Role
from reclaw_tui.model.texts import Block
from reclaw_tui.review.arranging.places import heading_above, level_of, title_of
from reclaw_tui.review.entries.texts.form import Form, Piece
from reclaw_tui.review.entries.tracker import Tracked
from reclaw_tui.text.lines import indentation
from reclaw_tui.text.safe import collapse, shorten

_DEEPEST, _LONGEST_TITLE, _LONGEST_ABOUT, _LONGEST_NAME = 6, 50, 110, 40


class Parcel(NamedTuple):
    """One entry or heading."""

    # Without lines, it has only words, and takes the form of the file that it comes to.
    lines: Lines
    words: str
    block: Block
    # It has not been reviewed, and a move does not change that.
    waits: bool = False
    level: int = 0
    is_content: bool = True
    # Whether a blank line stood above it, and its place where it was.
    apart: bool = False
    place: int | None = None
    # The words of the heading or the bullet above it, if that goes with it.
    context: str = ""


class Cargo(NamedTuple):
    """An entry or a section, with all that is under it."""

    parcels: Sequence[Parcel]
    # The words of the heading that it was under, unless that is the file's title.
    heading: str = ""
    # Of a file that is one entry: its path, its lines, and the words of its line in the index.
    whole: tuple[str, Lines, str] | None = None

    @classmethod
    def saying(cls, text: str) -> "Cargo":
        return cls([Parcel((), text, Block("", "", now()))])

    @property
    def is_section(self) -> bool:
        return bool(self.parcels[0].level)

    @property
    def title(self) -> str:
        return title_for(self.parcels)


def plain(words: str) -> str:
    return collapse(re.sub(r"\]\([^()]*\)|[\[\]*`]", "", words))


def _quotable(parcels: Sequence[Parcel]) -> list[Parcel]:
    """What we write about them counts as reviewed if any of them is, so it must then quote only that."""
    said = [one for one in parcels if one.level or one.is_content] or list(parcels)
    return said if all_wait(parcels) else [one for one in said if not one.waits]


def all_wait(parcels: Sequence[Parcel]) -> bool:
    return all(one.waits for one in [one for one in parcels if one.is_content] or parcels)


def title_for(parcels: Sequence[Parcel]) -> str:
    return shorten(plain(_quotable(parcels)[0].words), _LONGEST_TITLE)


def about(parcels: Sequence[Parcel]) -> str:
    """Enough for an agent to tell whether to read them."""
    quotable = _quotable(parcels)
    said = [one for one in quotable[1:] if one.level] or [one for one in quotable if one.is_content]
    each = max(_LONGEST_ABOUT // max(len(said), 1), _LONGEST_NAME)
    return shorten("; ".join(shorten(plain(one.words), each) for one in said[:_DEEPEST]), _LONGEST_ABOUT)


def file_name(title: str) -> str:
    name = "-".join(re.findall(r"[^\W_]+", title.casefold()))
    whole_words = name[: _LONGEST_NAME + 1].rpartition("-")[0] if name[_LONGEST_NAME:] else name
    return whole_words or name[:_LONGEST_NAME] or "notes"


def cargo_of(tracked: Tracked, top: int) -> Cargo:
    text, waiting = tracked.current, tracked.difference.differing[1]
    entry, is_markdown = text.entries[top], not (tracked.store.separator or tracked.document.is_one_entry)
    margin = len(indentation(entry.lines[0]))
    # A row says nothing without its table's header.
    header = [n for n in text.above(top) if text.entries[n].role is Role.STRUCTURE]

    places = dict.fromkeys((*header[::-1], *text.family(top)))

    def parcel(place: int) -> Parcel:
        one = text.entries[place]
        lines = tuple(line[margin:] if line[:margin].isspace() else line for line in one.lines) * is_markdown
        is_apart = bool(text.gap(place)) or one.role is Role.HEADING
        facts = text.ids[place] in waiting, level_of(one), not one.role.is_structure, is_apart, place
        context = text.entries[one.parent].text if one.parent is not None and one.parent in places else ""
        return Parcel(lines, one.text, text.blocks[place], *facts, context.partition("\n")[0])

    above = heading_above(text, top)
    heading = "" if above in (None, title_of(text)) else entry.heading
    whole = (tracked.document.path, entry.lines, "") if tracked.document.is_one_entry else None
    return Cargo(list(map(parcel, places)), heading, whole)


def heading_parcel(words: str, level: int, under: Sequence[Parcel]) -> Parcel:
    words, waits = collapse(words.lstrip("# ")), all(one.waits for one in under)
    return Parcel((f"{'#' * level} {words}",), words, Block("", "", now()), waits, level, False, True)


def at_level(cargo: Cargo, level: int) -> Iterator[Parcel]:
    """So that its first heading has that level."""
    shift = level - cargo.parcels[0].level
    for one in cargo.parcels:
        is_changed = one.level and shift
        yield (
            one._replace(lines=(f"{'#' * min(one.level + shift, _DEEPEST)} {one.words}",))
            if is_changed
            else one
        )


def in_form_of(form: Form, parcels: Sequence[Parcel]) -> Iterator[Parcel]:
    """Each with lines that are one entry there."""
    store = form.store
    for one in parcels:
        if one.lines and not store.separator:
            yield one
        elif one.is_content:
            # Where nothing is under anything, the entry must say what it is about.
            lines = store.lines_for(f"{one.context.rstrip(':.')}: {one.words}" if one.context else one.words)
            path = store.front_of(form.document.path)
            found = store.content_of(path, "\n".join(lines).encode(errors="replace")).entries
            for number, entry in enumerate(found):
                is_apart = bool(number) and entry.start > found[number - 1].end
                yield one._replace(lines=entry.lines, apart=is_apart, place=None)


def block_for(form: Form, parcel: Parcel) -> Block:
    """Ids belong to files, so it gets a new one, and names the one that it had."""
    former = parcel.block
    return Block(
        form.ids.make(parcel.words), "", former.at, former.first_look, (former.id,) * bool(former.id)
    )


def piece_for(parcel: Parcel, block: Block) -> Piece:
    return Piece(block, "\n".join(parcel.lines) + "\n", apart=parcel.apart)
