"""The agents' files in an export, and making them again under another home."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from reclaw_tui.model.changes import Change, Decision
from reclaw_tui.model.entries import Document, Entry
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.flags import DANGEROUS
from reclaw_tui.model.items import Progress
from reclaw_tui.model.texts import Block, decoded, encoded
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.deciding.decisions import Plan
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.flags import concerns_of
from reclaw_tui.review.entries.listings import each_once
from reclaw_tui.review.entries.source import DocumentSource
from reclaw_tui.review.entries.texts.difference import NEW, OLD, Difference
from reclaw_tui.review.entries.texts.editing import FileEdit, text_change
from reclaw_tui.review.entries.texts.merging import merged
from reclaw_tui.storage.discovery.openclaw_home import state_dir_of
from reclaw_tui.storage.discovery.places import Place, Places, expand, is_path
from reclaw_tui.storage.disk.json_files import JsonObject, text_of
from reclaw_tui.storage.disk.json_lines import Line, parse_line
from reclaw_tui.text.phrases import abbreviated, counted
from reclaw_tui.text.safe import well_formed
from reclaw_tui.workflows.transfer import NothingNew

FILE = "file"


def _portable(path: Path, home: Path) -> str:
    """From its agent's home, or else from the user's."""
    return f"./{path.relative_to(home)}" if path.is_relative_to(home) else abbreviated(path)


def exported_files(backend: Backend, fail: Callable[[str, Unreadable], None]) -> Iterator[JsonObject]:
    list(backend.discover(due_only=False))
    stores = backend.queues.entries.document_stores
    for key, listing in each_once({key: list(store.documents()) for key, store in stores.items()}).items():
        store = stores[key]
        place = {
            "agent": store.name,
            "name": next(iter(store.agents), ""),
            "root": _portable(store.root, store.home) if store.is_found else abbreviated(store.root),
            "project": abbreviated(Path(store.project)) if store.project.startswith("/") else "",
        }
        for one in (one for one in listing if store.is_exported(one[0])):
            try:
                if isinstance(one, Document) and (data := store.folder.read(one.path)) is not None:
                    yield {"type": FILE, "data": {**place, "path": one.path, "text": decoded(data)}}
                elif not isinstance(one, Document) and one.why:
                    raise Unreadable(one.why)
            except Unreadable as error:
                fail(well_formed(str(store.root / one[0])), error)


def files_among(lines: Iterable[Line]) -> dict[int, JsonObject]:
    """By the number of its line. A line that cannot be read is left for the rest of the import to name."""
    found = {}
    for line in (line for line in lines if f'"{FILE}"'.encode() in line.content):
        with suppress(Unreadable):
            if (entry := parse_line(line)).get("type") == FILE and isinstance(
                data := entry.get("data"), dict
            ):
                found[line.number] = data
    return found


def expecting(places: Places, files: Iterable[JsonObject]) -> Places:
    """With the agents of these files, though they may not have run on this host yet."""
    wanted = {text_of(one.get("agent")) for one in files}
    coming = {name: Place(home, "the import") for name, home in places.absent.items() if name in wanted}
    places = replace(places, agents={**places.agents, **coming})
    is_usual = "notes" in wanted and places.usual and places.state_dir is None
    return replace(places, state_dir=state_dir_of(Path.home())) if is_usual else places


@dataclass
class FileImport:
    backend: Backend
    name: str
    # By the numbers of their lines.
    files: dict[int, JsonObject]
    created: int = 0
    present: int = 0
    differing: dict[int, str] = field(default_factory=dict)
    # How many entries of a file that differs are left out.
    dangerous: dict[int, int] = field(default_factory=dict)
    bad: dict[int, str] = field(default_factory=dict)
    _targets: dict[int, tuple[DocumentStore, str]] = field(default_factory=dict)

    @property
    def plans(self) -> list[Plan]:
        return [Plan(FILE, self.name, self._decide)] * bool(self._targets)

    def prepare(self) -> Iterator[Progress]:
        """Only a store that its source gives is ever written to. What is there gets its first look."""
        for number, data in self.files.items():
            try:
                self._targets[number] = self._target(data)
            except (Unreadable, Refused) as error:
                self.bad[number] = str(error).rstrip(".")
        yield from self.backend.queues.entries.refresh() if self._targets else ()

    def _target(self, data: JsonObject) -> tuple[DocumentStore, str]:
        agent, name, root, project, path = (
            text_of(data.get(key)) for key in ("agent", "name", "root", "project", "path")
        )
        source = self.backend.sources.get(agent)
        if not (
            isinstance(data.get("text"), str) and all(map(is_path, (root, project, path))) and root and path
        ):
            raise Unreadable("it lacks its file's place or text")
        if not isinstance(source, DocumentSource):
            raise Unreadable(f"{agent or 'its agent'} keeps no files here")
        is_plain = all(
            part not in ("", ".", "..") for part in path.split("/")
        ) and ".." not in f"{root}/{project}".split("/")
        stores = (
            source.stores_for(name, root, project and str(expand(project, Path.home()))) if is_plain else []
        )
        for store in stores:
            if store.would_list(path) and not store.folder.is_behind_link(path):
                return store, path
        raise Unreadable(f"{root}/{path} is not where its agent keeps memory here")

    def _decide(self) -> Decision:
        """Raises Refused if there is nothing to do."""
        edits, changes, taken = self.backend.queues.entries.edits(), list[Change](), set[bytes]()
        for number, (store, path) in self._targets.items():
            try:
                if (location := store.folder.address(path).location) in taken:
                    raise Refused(f"an earlier line has {path} too")
                taken.add(location)
                changes += self._changes(
                    number, edits.of(store.key, path), encoded(self.files[number]["text"])
                )
            except (Refused, UnicodeError) as error:
                self.bad[number] = (
                    str(error).rstrip(".") if isinstance(error, Refused) else "its text is damaged"
                )
        if not changes:
            raise NothingNew
        return Decision("import", f"{counted(len(changes), 'file')} of {self.name}", (), tuple(changes))

    def _flags(self, edit: FileEdit, entry: Entry) -> set[str]:
        loaded = edit.tracked.document.loaded
        return {one.flag for one in concerns_of(self.backend.queues.flagger, entry, loaded)}

    def _changes(self, number: int, edit: FileEdit, data: bytes) -> Sequence[Change]:
        tracked = edit.tracked
        form, current = tracked.form, tracked.current
        if not current.exists:
            edit.become(data, [], lambda entry: bool(self._flags(edit, entry)))
            changes = list(edit.changes())[:1]
            self.created += 1
            return changes
        theirs = form.identified(data, [current], Block("", ""))
        difference = Difference(form, current, theirs)
        if not difference.changes:
            self.present += 1
            return []
        # What this host lacks joins the reviewed text, and so waits as if it had been removed or edited here.
        safe = [
            name
            for name, n in difference.differing[NEW].items()
            if DANGEROUS.isdisjoint(self._flags(edit, theirs.entries[n]))
        ]
        self.differing[number] = str(tracked.store.root / tracked.document.path)
        self.dangerous[number] = len(difference.differing[NEW]) - len(safe)
        reviewed = merged(form, current, difference.with_entries(OLD, safe), tracked.reviewed, lenient=True)
        return [text_change(tracked, current, reviewed)] * (reviewed.wordings != tracked.reviewed.wordings)
