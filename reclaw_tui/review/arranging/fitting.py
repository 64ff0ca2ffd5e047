"""Bringing a file under its limit, by moving parts of it to files that the agent reads on demand."""

from collections.abc import Callable, Iterator, Sequence
from math import sqrt
from typing import NamedTuple

from reclaw_tui.model.audience import Audience
from reclaw_tui.model.clock import DAY, now
from reclaw_tui.model.entries import PromptUse, Role
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import File
from reclaw_tui.review.arranging import places
from reclaw_tui.review.arranging.arrangement import Arrangement
from reclaw_tui.review.arranging.cargo import about, heading_parcel, plain, title_for
from reclaw_tui.review.arranging.places import Spot, Target
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.index import EntryIndex
from reclaw_tui.review.entries.texts.parsed import Parsed
from reclaw_tui.text.safe import shorten

POINTERS = "In other files"
# The agent goes on writing, so some room is left.
_AIM = 0.9
# No part is larger than this share of the limit, if it can be divided.
_LARGEST = 0.5
_OLD_AFTER, _LONGEST_TITLE = 90 * DAY, 50


class Part(NamedTuple):
    """A section, or a run of entries."""

    title: str
    names: tuple[str, ...]
    # In the unit of the file's limit.
    size: int
    # When any of it was last written; and whether that is only a bound.
    written: float
    is_undated: bool
    uses: int

    @property
    def dispensability(self) -> float:
        """What is large, old and unused goes first."""
        return self.size * (1 + min((now() - self.written) / _OLD_AFTER, 1)) / sqrt(1 + self.uses)


class Fitting:
    def __init__(self, index: EntryIndex, file: File, uses_of: Callable[[str], int]) -> None:
        """Raises Refused if there is nothing to do. `uses_of` counts an entry's recalls, by its id."""
        self._index, self.file, self._uses_of = index, file, uses_of
        self._tracked = tracked = index.tracked(*file)
        use = tracked.store.prompt_use(tracked.current.content) if tracked.document.loaded else None
        if use is None or not use.is_over:
            raise Refused(f"{file[1]} is not over a limit." + f" It has {use and use.gauge}." * bool(use))
        self.before, text = use, tracked.current
        self.parts = list(self._parts(text, places.title_of(text)))

    @property
    def caution(self) -> str:
        agents = self._tracked.store.agents
        is_private = not Audience(is_shared=True).reads(agents, self.file[1])
        return f"A group chat is not given {self.file[1]}, but can search the new files." * bool(
            agents and is_private
        )

    def _size(self, text: Parsed, top: int) -> int:
        lines = text.lines[text.entries[top].start : text.entries[text.family(top)[-1]].end]
        return len(lines) if self.before.unit == "lines" else sum(map(len, lines))

    def _parts(self, text: Parsed, parent: int | None) -> Iterator[Part]:
        most, run, size = self.before.limit * _LARGEST, list[int](), 0
        heading = "" if parent is None or parent == places.title_of(text) else text.entries[parent].text
        children = places.children_of(text, parent)
        loose = [
            n for n in children if text.entries[n].role is not Role.HEADING and text.entries[n].text != "v1"
        ]
        for top in loose:
            run, size = [*run, top], size + self._size(text, top)
            if size >= most / 2 or top == loose[-1]:
                yield self._part(text, run, ": ".join(filter(None, (heading, text.entries[run[0]].text))))
                run, size = [], 0
        for top in (
            n for n in children if text.entries[n].role is Role.HEADING and text.entries[n].text != POINTERS
        ):
            if self._size(text, top) > most:
                yield from self._parts(text, top)
            else:
                yield self._part(text, [top], text.entries[top].text)

    def _part(self, text: Parsed, tops: Sequence[int], title: str) -> Part:
        every = [place for top in tops for place in text.family(top)]
        latest = max(every, key=lambda place: text.entries[place].time or text.blocks[place].at)
        stated, block = text.entries[latest].time, text.blocks[latest]
        return Part(
            shorten(plain(title), _LONGEST_TITLE),
            tuple(text.ids[top] for top in tops),
            sum(self._size(text, top) for top in tops),
            stated or block.at,
            block.first_look and not stated,
            sum(self._uses_of(text.ids[place]) for place in every),
        )

    def proposal(self) -> set[Part]:
        """A file opens with what matters most, so its first part goes last."""
        order = sorted(self.parts, key=lambda part: (part is self.parts[0], -part.dispensability))
        chosen, size = set[Part](), self.before.size
        for part in order:
            if (
                size <= self.before.limit * _AIM
                and (size := self._size_after(chosen)) <= self.before.limit * _AIM
            ):
                break
            chosen.add(part)
            size -= part.size
        return chosen

    def _stores(self) -> Iterator[DocumentStore]:
        """Its own; then its agent's memory; then its agent's skills."""
        own = self._tracked.store
        others = (one for one in self._index.document_stores.values() if one.name == own.name)
        near = (one for one in others if one.root in (own.root, own.root.parent, own.home))
        return iter(sorted(near, key=lambda one: (one.instructs, one is not own, -len(one.root.parts))))

    def arrangement(self, chosen: set[Part]) -> tuple[Arrangement, dict[Part, File]]:
        """With the file that each part goes to. Raises Refused."""
        arrangement, own, pointers, files = Arrangement(self._index), self._tracked.store, [], {}
        for part in (part for part in self.parts if part in chosen):
            cargoes = arrangement.take([Spot(self.file, name) for name in part.names], self.file)
            parcels = [one for cargo in cargoes for one in cargo.parcels]
            if (heading := cargoes[0].heading) and not cargoes[0].is_section:
                parcels.insert(0, heading_parcel(heading, 2, parcels))
            title = title_for(parcels)
            found = ((one, arrangement.unused(one, title, about(parcels))) for one in self._stores())
            store, new = next((pair for pair in found if pair[1]), (own, None))
            if new is None:
                raise Refused(f"{own.owner} has no folder beside {self.file[1]} that it reads on demand.")
            pointers.append(arrangement.write_file(store, new, parcels, title, own))
            files[part] = store.key, new.path
        if pointers:
            arrangement.insert(pointers, Target(self.file, POINTERS))
        return arrangement, files

    def use_after(self, arrangement: Arrangement) -> PromptUse:
        after = arrangement.edits.of(*self.file).texts()[0]
        return self._tracked.store.prompt_use(after.content) or self.before

    def _size_after(self, chosen: set[Part]) -> int:
        """In the unit of the limit that it was over."""
        use = self.use_after(self.arrangement(chosen)[0])
        return use.size * self.before.limit // use.limit
