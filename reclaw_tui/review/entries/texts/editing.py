"""Planning what one decision does to some files, and to their reviewed texts.

Keeping changes only the reviewed text, and reverting only the file. An edit of our own changes both alike.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set

from reclaw_tui.model.changes import FileChange, Rewrite, TextChange
from reclaw_tui.model.clock import now
from reclaw_tui.model.entries import Entry, Lines
from reclaw_tui.model.errors import Refused, Stale
from reclaw_tui.model.limits import too_large
from reclaw_tui.model.texts import Block, Text
from reclaw_tui.review.entries.texts.difference import NEW, OLD, Change, Difference
from reclaw_tui.review.entries.texts.form import Form
from reclaw_tui.review.entries.texts.parsed import Parsed
from reclaw_tui.review.entries.texts.rewriting import Rewriting
from reclaw_tui.review.entries.tracker import Tracked
from reclaw_tui.text.phrases import quoted


class FileEdit:
    """It keeps and reverts first, and then makes our own edits."""

    def __init__(self, tracked: Tracked, load: Callable[[int], Text]) -> None:
        self.tracked, self._load = tracked, load
        self._kept: set[Change] = set()
        self._reverted: set[Change] = set()
        self._steps: list[Callable[[Rewriting], None]] = []
        self._returning: list[str] = []
        self._whole: Parsed | None = None
        self._waiting: set[str] = set()
        self._reviewed: Parsed | None = None
        self._is_arranged = False

    @property
    def is_partial(self) -> bool:
        """Whether it changes some entries of the file, rather than none or the whole."""
        return bool(self._steps or self._reverted) and not self._whole

    def entry(self, name: str) -> Entry:
        return self.tracked.current.entries[self.tracked.current.places[name]]

    def keep(self, name: str) -> None:
        self._kept.update(filter(None, [self.tracked.difference.changes.get(name)]))

    def leave_waiting(self, name: str) -> None:
        """Whatever else is done to it does not review it."""
        self._waiting.add(name)

    def revert(self, name: str) -> None:
        if name not in self.tracked.difference.changes:
            raise Stale(f"{self.tracked.document.path} has changed since it was shown.")
        self._reverted.add(self.tracked.difference.changes[name])

    def remove(self, name: str) -> None:
        self._steps.append(lambda rewriting: rewriting.remove(name))

    def replace(self, name: str, lines: Lines) -> None:
        """Editing an entry reviews it."""
        self.keep(name)
        self._steps.append(lambda rewriting: rewriting.replace(name, lines))

    def correct(self, name: str, lines: Lines) -> None:
        """Only a part of the entry was shown, so if it waits, it still does."""
        if name in self.tracked.difference.changes:
            self.leave_waiting(name)
        self._steps.append(lambda rewriting: rewriting.replace(name, lines))

    def add(self, lines: Lines, after: int | None = None) -> None:
        self._steps.append(lambda rewriting: rewriting.add(lines, after))

    def arrange(self, step: Callable[[Rewriting], None], waiting: Iterable[str] = ()) -> None:
        """It reviews nothing: what waited in the file still does, and so do the `waiting` that come."""
        self._waiting.update(*self.tracked.difference.differing, waiting)
        self._steps.append(step)
        self._is_arranged = True

    def set_texts(self, current: Parsed, reviewed: Parsed) -> None:
        """For a file that is one entry, of which only a part may have been reviewed."""
        self._whole, self._reviewed = current, reviewed

    def bring_back(self, name: str) -> None:
        """What has departed, under its own headings, which come back too if they have left."""
        self._returning.append(name)

    def become(self, data: bytes | None, like: Sequence[Parsed], waits: Callable[[Entry], bool]) -> None:
        """`like` are earlier texts, whose entries it may have again. What `waits` stays unreviewed."""
        tracked = self.tracked
        gone = tracked.departed.values()
        earlier = [*like, tracked.current, tracked.reviewed]
        self._whole = whole = tracked.form.identified(data, earlier, Block("", "", now()), gone)
        known = {*tracked.reviewed.wordings}
        self._waiting = {
            whole.ids[n]
            for n, entry in enumerate(whole.entries)
            if whole.wordings[n] not in known and waits(entry)
        }

    def _with_returned(self, text: Parsed) -> Parsed:
        form, departed = self.tracked.form, self.tracked.departed
        for number in sorted({departed[name].text for name in self._returning}, reverse=True):
            former = form.parsed(self._load(number))
            names = {name for name in self._returning if departed[name].text == number}
            difference = Difference(form, former, text)
            for name, parent in [(one, n) for one in names for n in former.above(former.places[one])]:
                above = former.ids[parent]
                if not (
                    former.entries[parent].role.is_structure
                    or above in names
                    or above in text.places
                    or parent in difference.same[OLD]
                ):
                    said = quoted(departed[name].words), quoted(former.entries[parent].text)
                    raise Refused(f"{said[0]} was under {said[1]}; bring back {above} first.")
            text = difference.with_entries(NEW, names)
        return text

    def texts(self) -> tuple[Parsed, Parsed]:
        """What the file and its reviewed text would be. Raises Refused."""
        tracked, form = self.tracked, self.tracked.form
        kept = {change for change in self._kept if change.id not in self._waiting}
        reviewed = tracked.difference.kept(kept) if kept else tracked.reviewed
        before = tracked.difference.reverted(self._reverted) if self._reverted else tracked.current
        rewriting = Rewriting(form, self._whole or self._with_returned(before))
        for step in self._steps:
            step(rewriting)
        if (after := rewriting.result()) is not before:
            if not self._whole:
                form.store.require_room(before.content, after.content)
            reviewed = self._reviewed or vouched(form, reviewed, before, after, self._waiting)
        return after, reviewed

    def changes(self) -> Iterator[TextChange | FileChange]:
        """Raises Refused."""
        tracked, (after, reviewed) = self.tracked, self.texts()
        yield text_change(tracked, after, reviewed)
        # What is only put elsewhere is not to be forgotten.
        if after.content.data != tracked.current.content.data and not self._is_arranged:
            yield from tracked.store.accompanying(tracked.current.content, after.content)


def vouched(
    form: Form, reviewed: Parsed, before: Parsed, after: Parsed, but: Set[str] = frozenset()
) -> Parsed:
    """The reviewed text, once we have made one text of the other."""
    if not but and reviewed.exists == before.exists and reviewed.wordings == before.wordings:
        return after
    ours = Difference(form, before, after).differing
    result = Difference(form, reviewed, after).with_entries(OLD, {*ours[OLD], *ours[NEW]} - but)
    return after if result.wordings == after.wordings else result


def text_change(tracked: Tracked, after: Parsed, reviewed: Parsed, optional: bool = False) -> TextChange:
    """Raises Refused if the file may not be written."""
    folder, path, current = tracked.store.folder, tracked.document.path, tracked.current
    file = Rewrite(current.text, after.text) if after.content.data != current.content.data else None
    if file:
        folder.require_editable(path, current.content.data)
        # Never what we would then refuse to read, since that could not be undone.
        if len(after.content.data or b"") > folder.largest:
            raise Refused(f"{folder.locate(path)} would be {too_large(folder.largest)}.")
    seen = Rewrite(tracked.reviewed.text, reviewed.text) if reviewed is not tracked.reviewed else None
    return TextChange(folder.name, path, file, seen, optional)


class Edits:
    """To the files of one decision."""

    def __init__(
        self,
        track: Callable[[str, str], Tracked],
        load: Callable[[int], Text],
        check: Callable[[Collection[FileEdit]], None],
    ) -> None:
        """`check` may refuse what is planned."""
        self._track, self._load, self._check = track, load, check
        self.files: dict[tuple[str, str], FileEdit] = {}

    def of(self, folder: str, path: str) -> FileEdit:
        """Raises Refused if it cannot be read."""
        if (folder, path) not in self.files:
            self.files[folder, path] = FileEdit(self._track(folder, path), self._load)
        return self.files[folder, path]

    def again(self) -> "Edits":
        """With nothing planned, over the files as they were read for this."""
        read = {place: edit.tracked for place, edit in self.files.items()}
        return Edits(lambda *place: read.get(place) or self._track(*place), self._load, self._check)

    def remove(self, folder: str, path: str, name: str) -> None:
        """With the line that stands for its file."""
        (edit := self.of(folder, path)).remove(name)
        if index := self._index_for(edit):
            for line in index.tracked.current.lines_about(path):
                index.remove(line)

    def reword(self, folder: str, path: str, name: str, text: str, fields: Mapping[str, str]) -> None:
        edit = self.of(folder, path)
        lines, index_line = edit.tracked.store.reworded(path, old := edit.entry(name).lines, text, fields)
        edit.keep(name)
        if lines != old:
            edit.replace(name, lines)
        # Where there is no index, none is made: the agent would take it for the whole.
        if index_line is None or not (index := self._index_for(edit)):
            return
        current = index.tracked.current
        places = {one.about: n for n, one in reversed(list(enumerate(current.entries))) if one.about}
        if path not in places:
            index.add((index_line,), max(places.values(), default=None))
        elif index_line:
            index.replace(current.ids[places[path]], (index_line,))
        else:
            index.remove(current.ids[places[path]])

    def bring_back(self, folder: str, path: str, name: str) -> None:
        (edit := self.of(folder, path)).bring_back(name)
        if (index := self._index_for(edit)) and not index.tracked.current.lines_about(path):
            for line in [one.id for one in index.tracked.departed.values() if one.about == path][-1:]:
                index.bring_back(line)

    def _index_for(self, edit: FileEdit) -> FileEdit | None:
        store = edit.tracked.store
        index = self.of(store.key, path) if (path := store.index_of(edit.tracked.document.path)) else None
        return index if index and index.tracked.current.exists else None

    def changes(self, only: FileEdit | None = None) -> Iterable[TextChange | FileChange]:
        """Raises Refused."""
        self._check(edits := [only] if only else self.files.values())
        return [change for edit in edits for change in edit.changes()]
