"""The files that can hold a secret: finding those that do, and rewriting them."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from reclaw_tui.model.errors import LeftAlone, NeedsConsent, Refused, Unreadable
from reclaw_tui.model.items import Progress
from reclaw_tui.review.abilities import Scrubbed
from reclaw_tui.review.source import Context
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.files import read_whole
from reclaw_tui.storage.disk.note_folder import NoteFolder
from reclaw_tui.storage.disk.shared_files import Updates
from reclaw_tui.storage.erasing.cleaner import Cleaner, as_text

_NOTE = "note"
_TEXT_SUFFIXES = (".json", ".md", ".txt", ".tmp", ".unreadable", ".dismissed")
_MEMORY_FILES = ("MEMORY.md", "memory.md", "USER.md", "DREAMS.md")
_AT_ONCE = 200
_ATTEMPTS = 3


@dataclass(frozen=True, slots=True)
class Spot:
    """A file or a table, and what there is to say about it."""

    where: str
    why: str = ""


class FileSweep:
    """A search after the first reads only what has changed since."""

    def __init__(self, context: Context, cleaner: Cleaner) -> None:
        self._stores = context.stores
        self._sources = context.able(Scrubbed)
        self._cleaner = cleaner
        self._clean: dict[Path, str] = {}
        # What the last search found. Each file that holds the secret comes with its kind.
        self.holding: dict[Path, str] = {}
        self.unreachable: list[Spot] = []
        self.unsearched: list[Spot] = []
        self._unchangeable: list[Spot] = []
        # What the operator could allow, to bring one of those within reach.
        self.unasked: NeedsConsent | None = None

    @property
    def problems(self) -> list[Spot]:
        return [*self.unsearched, *self._unchangeable]

    def paths(self) -> dict[Path, str]:
        paths: dict[Path, str] = {}
        for kind, path in self._candidates():
            paths.setdefault(path, kind)
        return paths

    def search(self) -> Iterator[Progress]:
        self.holding, self.unreachable, self.unsearched, self._unchangeable = {}, [], [], []
        paths = self.paths()
        for done, (path, kind) in enumerate(paths.items()):
            if done % _AT_ONCE == 0:
                yield Progress("searching files", done, len(paths))
            try:
                self._examine(path, kind)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                self.unsearched.append(Spot(str(path), f"it cannot be read: {files.cause_of(error)}"))

    def _candidates(self) -> Iterator[tuple[str, Path]]:
        places = self._stores.places
        lessons, database = places.lessons.path, places.database.path
        yield "lessons file", lessons
        folders = [
            ("buffer", places.buffers.path),
            ("draft file", places.drafts.path),
            *(("lessons file", beside.parent / "legacy") for beside in {lessons, database}),
            *(folder for source in self._sources for folder in source.scrubbed_folders()),
        ]
        for kind, folder in folders:
            # Closing a second handle on the database would drop this process's locks on it.
            yield from (
                (kind, path) for path in self._walk(folder) if not str(path).startswith(str(database))
            )
        for writer in self._stores.writers.values():
            named, whole = writer.searched()
            # A kill may have left the new content of a file beside it.
            beside = {writer.staging_for(path.relative_to(writer.root).as_posix()) for path in named}
            yield from (("staged file", path) for folder in beside for path in folder.glob(".reclaw-*.tmp"))
            yield from ((_NOTE, path) for path in chain(named, *map(self._walk, whole)))
        # With an editor's own backup and swap files.
        for pattern in ("reclaw-*.txt*", ".reclaw-*.txt.*", "#reclaw-*.txt#"):
            for path in Path(tempfile.gettempdir()).glob(pattern):
                with suppress(FileNotFoundError):
                    if path.lstat().st_uid == os.geteuid() and not path.is_symlink():
                        yield "editor file", path

    def _walk(self, folder: Path) -> Iterator[Path]:
        def unlisted(error: OSError) -> None:
            if not isinstance(error, FileNotFoundError | NotADirectoryError):
                self.unsearched.append(Spot(error.filename, f"it cannot be listed: {files.cause_of(error)}"))

        for parent, folders, names in os.walk(folder, onerror=unlisted):
            links = [name for name in folders if Path(parent, name).is_symlink()]
            yield from (Path(parent, name) for name in sorted(names + links))

    def _examine(self, path: Path, kind: str) -> None:
        real = self._real(path) if kind == _NOTE else path
        status = real.lstat()
        if stat.S_ISLNK(status.st_mode):
            self.unreachable.append(Spot(str(path), "it is a symbolic link, which is not followed"))
        if not stat.S_ISREG(status.st_mode) or self._clean.get(path) == files.stamp_of(status):
            return
        content, eraser = read_whole(real), self._cleaner.eraser
        text = as_text(content)
        if why := next(filter(None, (source.why_locked(content) for source in self._sources)), ""):
            self.unreachable.append(Spot(str(path), why))
        elif "\0" in text and not path.suffix.startswith(_TEXT_SUFFIXES):
            if eraser.holds(text):
                why = "it holds the secret and is not text: delete it, or have its program rebuild it"
                self.unreachable.append(Spot(str(path), why))
        elif self._cleaner.file(content) != content:
            if kind != _NOTE or self._may_edit_note(path, content):
                self.holding[path] = kind
        elif eraser.holds(text) or eraser.holds(path.name):
            self._unchangeable.append(
                Spot(str(path), "the secret is in its name, a key or an id; change that by hand")
            )
        else:
            self._clean[path] = files.stamp_of(status)

    def _real(self, path: Path) -> Path:
        """Some agents' folders follow a link to another note."""
        note = self._note_at(path) if path.is_symlink() else None
        return note[0].locate(note[1]) if note else path

    def _note_at(self, path: Path) -> tuple[NoteFolder, str] | None:
        # One agent's workspace can lie inside another's.
        owners = (folder for folder in self._stores.writers.values() if path.is_relative_to(folder.root))
        found = ((folder, path.relative_to(folder.root).as_posix()) for folder in owners)
        return max(found, key=lambda one: (one[0].holds(one[1]), len(one[0].root.parts)), default=None)

    def _may_edit_note(self, path: Path, content: bytes) -> bool:
        """If not, the reason is noted."""
        found = self._note_at(path)
        assert found is not None
        folder, relative = found
        is_kept_by_agent = path.name in _MEMORY_FILES or (
            relative.startswith("memory/") and path.suffix == ".md"
        )
        if not (is_kept_by_agent or folder.holds(relative)):
            self.unreachable.append(
                Spot(str(path), "it holds the secret, but is not a note; edit it by hand")
            )
            return False
        try:
            folder.require_editable(relative, content)
        except LeftAlone as error:
            self._unchangeable.append(Spot(str(path), f"it holds the secret, but {error.why}"))
            self.unasked = error if isinstance(error, NeedsConsent) else self.unasked
            return False
        return True

    def clean(self, path: Path) -> None:
        """Raises Refused with the cause."""
        try:
            if self.holding.get(path) == _NOTE and (note := self._note_at(path)):
                with Updates() as updates:
                    name = _staged_beside(path).name
                    note[0].update(
                        note[1], name, lambda content: content and self._cleaner.file(content), updates
                    )
                return
            with ExitStack() as held:
                for source in self._sources:
                    held.enter_context(source.rewriting(path))
                if not any(self._rewrite(path) for _ in range(_ATTEMPTS)):
                    raise Refused("it keeps changing")
        except FileNotFoundError:
            return
        except OSError as error:
            raise Refused(f"it cannot be written: {files.cause_of(error)}") from None
        except Unreadable as error:
            raise Refused(f"it cannot be written: {error}") from None

    def _rewrite(self, path: Path) -> bool:
        """False if the agent wrote the file meanwhile."""
        before = read_whole(path)
        after = self._cleaner.file(before)
        if not os.access(path.parent, os.W_OK):
            files.overwrite(path, after, len(before))
            return True
        staged = _staged_beside(path)
        try:
            files.stage(staged, path, after)
            if read_whole(path) != before:
                return False
            files.put(staged, path)
        finally:
            staged.unlink(missing_ok=True)
        files.sync_folder(path.parent)
        return True


def _staged_beside(path: Path) -> Path:
    return path.with_name(f".reclaw-{os.urandom(6).hex()}.tmp")
