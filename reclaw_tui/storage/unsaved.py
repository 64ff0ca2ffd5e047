"""Text that was typed into a form and not saved. It is one operator's, and outlasts the console."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import platformdirs

from reclaw_tui.model.clock import DAY
from reclaw_tui.model.errors import StoreError, Unreadable
from reclaw_tui.model.forms import UnsavedText, Values
from reclaw_tui.storage.discovery.places import APP, Places, key_of
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.folder import version_of

_VERSION = 1
KEPT_DAYS = 30


def unsaved_folder_of(places: Places) -> Path:
    return platformdirs.user_state_path(APP) / "unsaved" / key_of(places.database.path)


class Unsaved:
    """Where it cannot be written, the text is held in memory and listed in `unwritten`."""

    def __init__(self, folder: Path, actor: str) -> None:
        self.folder = folder
        self._actor = actor
        self.unwritten: dict[Path, UnsavedText] = {}

    def path(self, action: str, items: tuple[str, ...]) -> Path:
        return self.folder / f"{version_of(json.dumps([self._actor, action, *sorted(items)]).encode())}.json"

    def get(self, action: str, items: tuple[str, ...]) -> Values:
        path = self.path(action, items)
        text = self.unwritten.get(path) or _read(path)
        return text.values if text else {}

    def put(self, text: UnsavedText) -> bool:
        """Whether it reached the disk."""
        path = self.path(text.action, text.items)
        self.unwritten[path] = text
        with suppress(StoreError):
            _write(path, text)
            del self.unwritten[path]
        return path not in self.unwritten

    def drop(self, action: str, items: tuple[str, ...]) -> None:
        path = self.path(action, items)
        self.unwritten.pop(path, None)
        with suppress(OSError):
            path.unlink()

    def take_interrupted(self) -> list[UnsavedText]:
        """Each is given once. What has lain untouched for long is removed on the way."""
        found = []
        for path, text in _texts(self.folder):
            if text.interrupted and path == self.path(text.action, text.items):
                found.append(text)
                with suppress(StoreError):
                    _write(path, text._replace(interrupted=False))
            elif not text.interrupted:
                with suppress(OSError):
                    if time.time() - path.lstat().st_mtime > KEPT_DAYS * DAY:
                        path.unlink()
        return found

    def erase(self, erase: Callable[[str], str]) -> None:
        """For a scrub: in every operator's text, of this store and its neighbours. Raises StoreError."""
        self.unwritten = {path: _erased(text, erase) for path, text in self.unwritten.items()}
        for folder in self.folder.parent.glob("*/"):
            for path, text in _texts(folder):
                if (erased := _erased(text, erase)) != text:
                    _write(path, erased)


def _erased(text: UnsavedText, erase: Callable[[str], str]) -> UnsavedText:
    return text._replace(
        title=erase(text.title), values={label: erase(value) for label, value in text.values.items()}
    )


def _texts(folder: Path) -> Iterator[tuple[Path, UnsavedText]]:
    with suppress(OSError):
        for path in sorted(folder.glob("*.json")):
            if text := _read(path):
                yield path, text


def _read(path: Path) -> UnsavedText | None:
    """A file that is not ours to understand is left alone."""
    with suppress(Unreadable, ValueError, RecursionError):
        match json.loads(files.read(path) or b"null"):
            case {
                "version": 1,
                "action": str(action),
                "items": list(items),
                "title": str(title),
                "values": dict(values),
                "interrupted": bool(interrupted),
            } if all(isinstance(text, str) for text in (*items, *values.values())):
                return UnsavedText(action, tuple(items), title, values, interrupted)
    return None


def _write(path: Path, text: UnsavedText) -> None:
    try:
        files.write_atomically(path, json.dumps({"version": _VERSION, **text._asdict()}, indent=2).encode())
    except OSError as error:
        raise StoreError(f"Cannot write {path}: {files.cause_of(error)}.") from None
