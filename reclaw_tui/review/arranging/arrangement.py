"""Planning one decision that moves, copies or adds entries. It reviews nothing, and loses nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from reclaw_tui.model.changes import Decision
from reclaw_tui.model.clock import now
from reclaw_tui.model.entries import Lines, Role
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import File
from reclaw_tui.model.texts import Block
from reclaw_tui.review.arranging import places
from reclaw_tui.review.arranging.cargo import (
    Cargo,
    Parcel,
    about,
    all_wait,
    at_level,
    block_for,
    cargo_of,
    file_name,
    heading_parcel,
    in_form_of,
    piece_for,
)
from reclaw_tui.review.arranging.places import Spot, Target
from reclaw_tui.review.entries.documents import DocumentStore, NewFile
from reclaw_tui.review.entries.index import EntryIndex
from reclaw_tui.review.entries.texts.editing import FileEdit
from reclaw_tui.review.entries.texts.form import piece_from
from reclaw_tui.review.entries.texts.ids import key_of
from reclaw_tui.review.entries.texts.parsed import Parsed
from reclaw_tui.review.entries.texts.rewriting import Rewriting
from reclaw_tui.text.lines import indentation
from reclaw_tui.text.phrases import quoted
from reclaw_tui.text.safe import collapse


def _by_file(spots: Iterable[Spot]) -> dict[File, list[str]]:
    names = defaultdict(list)
    for spot in spots:
        names[spot.file].append(spot.name)
    return names


class Arrangement:
    def __init__(self, index: EntryIndex) -> None:
        self._stores, self.edits = index.document_stores, index.edits()
        # The ids of the entries that come, and of those that go.
        self.made: list[str] = []
        self._gone: list[str] = []

    def _line_for(self, file: File) -> Spot | None:
        """In the index, if that is a file which has one there."""
        if index := self._stores[file[0]].index_of(file[1]):
            lines = self.edits.of(file[0], index).tracked.current.lines_about(file[1])
            return Spot((file[0], index), lines[0]) if lines else None
        return None

    def take(self, spots: Sequence[Spot], target: File, *, stays: bool = False) -> list[Cargo]:
        """Within its own store a topic file stays where it is, and its line moves."""
        is_listing = (
            not self._stores[target[0]].index_of(target[1])
            or not self.edits.of(*target).tracked.current.exists
        )
        lines = (
            (one.file[0] == target[0] and is_listing and self._line_for(one.file)) or one for one in spots
        )
        found: list[Cargo] = []
        for file, names in _by_file(lines).items():
            edit = self.edits.of(*file)
            for top in places.tops_of(edit.tracked.current, names):
                found += (
                    self._unpacked(edit, top, stays)
                    if file[0] != target[0]
                    else [self._taken(edit, top, stays)]
                )
        if not found:
            raise Refused("There is nothing there to move.")
        return found

    def _taken(self, edit: FileEdit, top: int, stays: bool) -> Cargo:
        text, file = edit.tracked.current, (edit.tracked.store.key, edit.tracked.document.path)
        cargo, line = cargo_of(edit.tracked, top), self._line_for(file)
        if cargo.whole and line:
            index = self.edits.of(*line.file)
            cargo = cargo._replace(whole=(*cargo.whole[:2], index.entry(line.name).text))
            self._remove(index, [line.name] * (not stays))
        self._remove(edit, [text.ids[place] for place in text.family(top) if not stays])
        return cargo

    def _unpacked(self, edit: FileEdit, top: int, stays: bool) -> Iterator[Cargo]:
        """A line of an index means nothing in another store, so its file goes instead."""
        cargo, text, rest = self._taken(edit, top, stays), edit.tracked.current, []
        topics = []
        for parcel in cargo.parcels:
            entry = text.entries[parcel.place or 0]
            if (
                entry.role is Role.PART
                and (topic := self.edits.of(edit.tracked.store.key, entry.about)).tracked.current.entries
            ):
                topics.append(self._taken(topic, 0, stays)._replace(heading=entry.heading))
            else:
                rest.append(parcel)
        if not topics or any(one.is_content for one in rest):
            yield cargo._replace(parcels=rest)
        yield from topics

    def _remove(self, edit: FileEdit, names: Sequence[str]) -> None:
        def step(rewriting: Rewriting) -> None:
            for name in names:
                rewriting.remove(name)

        if names:
            edit.arrange(step)
            self._gone += names

    def put(self, cargoes: Sequence[Cargo], target: Target) -> None:
        """In the form of the target's agent."""
        edit = self.edits.of(*target.file)
        store, text = edit.tracked.store, edit.tracked.current
        if edit.tracked.document.is_one_entry:
            parcels = [one for cargo in cargoes for one in cargo.parcels]
            name = target.file[1].removesuffix(".md")
            new = store.new_file(name, about(parcels)) or NewFile("")
            line = self.write_file(store, new._replace(path=target.file[1]), parcels, name)
            if not (text.exists or self._line_for(target.file)):
                self._list([line], Target((store.key, store.index_of(target.file[1]))))
        elif store.index_path == target.file[1]:
            own = {id(cargo) for cargo in cargoes if cargo.parcels[0].block.id in text.places}
            self._list(
                [cargo if id(cargo) in own else self._as_topic(store, cargo) for cargo in cargoes], target
            )
        else:
            self.insert(cargoes, target)

    def _list(self, lines: Sequence[Cargo], target: Target) -> None:
        """Where topics have no index, none is made: the agent would take it for the whole."""
        edit = self.edits.of(*target.file)
        if edit.tracked.current.exists or not any(edit.tracked.store.folder.root.glob("*.md")):
            self.insert(lines, target)

    def unused(self, store: DocumentStore, title: str, said: str) -> NewFile | None:
        for number in count(1):
            new = store.new_file(file_name(title) + f"-{number}" * (number > 1), said)
            if not new or not (
                (store.key, new.path) in self.edits.files
                or new.path.casefold() in map(str.casefold, store.loaded)
                or store.document(new.path)
            ):
                return new
        raise AssertionError

    def _as_topic(self, store: DocumentStore, cargo: Cargo) -> Cargo:
        title = cargo.whole[0].removesuffix(".md") if cargo.whole else cargo.title
        new, parcels = self.unused(store, title, about(cargo.parcels)), cargo.parcels
        assert new
        if not cargo.whole:
            return self.write_file(store, new, parcels, title)._replace(heading=cargo.heading)
        path, lines, said = cargo.whole
        new = NewFile(new.path if store.document(path) or (store.key, path) in self.edits.files else path)
        (line,) = self.write_file(store, new, [parcels[0]._replace(lines=lines)], title).parcels
        own = (
            line._replace(lines=store.lines_for(said.replace(f"({path})", f"({new.path})"))) if said else line
        )
        return Cargo([own if f"({new.path})" in own.lines[0] else line], cargo.heading)

    def write_file(
        self,
        store: DocumentStore,
        new: NewFile,
        parcels: Sequence[Parcel],
        title: str,
        by: DocumentStore | None = None,
    ) -> Cargo:
        """Returns the line that points to it, in the form of the store `by`."""
        edit = self.edits.of(store.key, new.path)
        tracked, waits = edit.tracked, all_wait(parcels)
        if tracked.document.is_one_entry:
            # Blame follows one of them: what is still to be reviewed goes first.
            traced = max(parcels, key=lambda one: (one.is_content, one.waits))
            block = block_for(tracked.form, traced)._replace(id=tracked.form.ids.of_file)

            def with_added(old: Parsed, added: Sequence[Parcel]) -> Parsed:
                start = [*old.content.lines, ""] if old.exists else new.head
                lines = [
                    line
                    for n, one in enumerate(added)
                    for line in (*[""] * (one.apart and n > 0), *(one.lines or [one.words]))
                ]
                content = store.content_of(
                    new.path, "".join(f"{line}\n" for line in (*start, *lines)).encode()
                )
                return Parsed.of(content, old.blocks or [block]) if added else old

            reviewed = [] if waits else [one for one in parcels if not one.waits]
            edit.set_texts(with_added(tracked.current, parcels), with_added(tracked.reviewed, reviewed))
            self.made.append(block.id)
        else:
            head = [Parcel(new.head[:-1], "", Block("", "", now()), waits, is_content=False)] * bool(new.head)
            first, *rest = in_form_of(tracked.form, parcels)
            self._place(edit, [*head, first._replace(apart=True), *rest], len(tracked.current.entries) - 1)
        lines = (by or store).pointer_to(store.root / new.path, title, about(parcels))
        return Cargo([Parcel(lines, lines[0], Block("", "", now()), waits)])

    def insert(self, cargoes: Sequence[Cargo], target: Target) -> None:
        """Without a heading, an entry goes under one like its own, and a section to the end."""
        edit = self.edits.of(*target.file)
        text, form, title = edit.tracked.current, edit.tracked.form, places.title_of(edit.tracked.current)
        last, base = len(text.entries) - 1, places.section_level(text)
        if form.store.separator or target.after:
            after = text.family(*places.tops_of(text, [target.after]))[-1] if target.after else last
            self._place(
                edit,
                [*in_form_of(form, [one for cargo in cargoes for one in cargo.parcels])],
                after,
                target.after,
            )
            return
        has_sections = any(place != title for place in places.headings_of(text)) or not text.entries
        groups: dict[tuple[bool, bool, str], list[Cargo]] = defaultdict(list)
        for cargo in cargoes:
            name = target.heading or cargo.heading * (has_sections and not cargo.is_section)
            groups[bool(name) and places.heading_named(text, name) is None, cargo.is_section, name].append(
                cargo
            )
        made: set[str] = set()
        for (is_new, is_section, name), group in sorted(groups.items(), key=lambda pair: pair[0][:2]):
            heading = places.heading_named(text, name) if name else title
            if heading is not None and any(
                text.ids[heading] == one.block.id for cargo in group for one in cargo.parcels
            ):
                raise Refused(f"{quoted(group[0].title)} cannot go under itself.")
            level = (
                base
                if is_new
                else base - 1
                if heading in (None, title)
                else places.level_of(text.entries[heading or 0])
            )
            parcels = [one for cargo in group for one in at_level(cargo, level + 1 if is_section else 0)]
            if is_new and name not in made:
                parcels.insert(0, heading_parcel(name, base, parcels))
                made.add(name)
            at_end = is_new or (is_section and heading is None)
            after = (
                last
                if at_end
                else text.family(heading or 0)[-1]
                if is_section
                else places.own_end(text, heading)
            )
            self._place(edit, list(in_form_of(form, parcels)), after)

    def _place(self, edit: FileEdit, parcels: Sequence[Parcel], after: int, beside: str = "") -> None:
        """What only moves within its file keeps its id."""
        text, form, moved = edit.tracked.current, edit.tracked.form, set(self._gone)
        margin = indentation(edit.entry(beside).lines[0]) if beside else ""
        pieces = []
        for one in parcels:
            is_own = one.block.id in text.places and one.block.id in moved
            lines = tuple(line and margin + line for line in one.lines)
            pieces.append(piece_for(one._replace(lines=lines), one.block if is_own else block_for(form, one)))
            moved.discard(one.block.id)
        waiting = [piece.block.id for piece, one in zip(pieces, parcels, strict=True) if one.waits]
        edit.arrange(lambda rewriting: rewriting.insert(pieces, after), waiting)
        self.made += (piece.block.id for piece, one in zip(pieces, parcels, strict=True) if one.is_content)

    def step(self, spots: Sequence[Spot], down: bool) -> None:
        """Past the neighbour; or, from either end of a section, into the next."""
        (file, names), *others = _by_file(self._line_for(one.file) or one for one in spots).items()
        edit = self.edits.of(*file)
        text = edit.tracked.current
        tops = places.tops_of(text, names) if all(names) else []
        kinds = {(text.entries[top].parent, text.entries[top].role is Role.HEADING) for top in tops}
        if others or len(kinds) != 1 or edit.tracked.document.is_one_entry:
            raise Refused("Only entries or sections that stand side by side in one file move up and down.")
        ((parent, is_section),) = kinds
        row = [
            n
            for n in places.children_of(text, parent)
            if (text.entries[n].role is Role.HEADING) == is_section
        ]
        beyond = [n for n in row if n > tops[-1]] if down else [n for n in row[::-1] if n < tops[0]]
        headings = [n for n in places.headings_of(text) if n > tops[-1]]
        is_loose = not is_section and parent == places.heading_above(text, tops[0])
        if beyond:
            after = text.family(beyond[0])[-1] if down else beyond[0] - 1
        elif is_loose and down and headings:
            after = headings[0]
        elif is_loose and not down and parent not in (None, places.title_of(text)):
            after = places.own_end(
                text, max((n for n in places.headings_of(text) if n < (parent or 0)), default=None)
            )
        else:
            raise Refused(
                f"It is the {'last' if down else 'first'} of its list. To go further, move it to a heading."
            )
        moved = [place for top in tops for place in text.family(top)]

        def step(rewriting: Rewriting) -> None:
            rewriting.prunes = False
            rewriting.insert((piece_from(text, place) for place in moved), after)

        self._remove(edit, [text.ids[place] for place in moved])
        edit.arrange(step)
        self.made += (spot.name for spot in spots)

    def rename(self, spot: Spot, words: str) -> None:
        edit = self.edits.of(*spot.file)
        places.tops_of(edit.tracked.current, [spot.name])
        store, old = edit.tracked.store, edit.entry(spot.name)
        lines: Lines = store.reworded(spot.file[1], old.lines, collapse(words.lstrip("# ")), {}).lines
        if lines == old.lines:
            raise Refused(f"{quoted(old.text)} is unchanged.")
        edit.arrange(lambda rewriting: rewriting.replace(spot.name, lines))

    def require_room(self, file: File) -> None:
        """Raises Refused if it would push anything out of the prompt."""
        edit = self.edits.of(*file)
        store, after = edit.tracked.store, edit.texts()[0].content
        use = store.prompt_use(after) if edit.tracked.document.loaded else None
        if use and use.is_over and len(after.data or b"") > len(edit.tracked.current.content.data or b""):
            raise Refused(f"{file[1]} of {store.owner} is full: it would have {use.gauge}. Make room first.")

    def decision(self, action: str, title: str, note: str) -> Decision:
        subjects = tuple(map(key_of, dict.fromkeys((*self.made, *self._gone))))
        return Decision(action, title, subjects, tuple(self.edits.changes()), note)
