"""Finding files by a name that is stored text, and so is never joined to a path."""

from pathlib import Path


class Listings:
    """The names in folders, each read again only when it has changed."""

    def __init__(self) -> None:
        self._known: dict[Path, tuple[int, frozenset[str]]] = {}

    def of(self, folder: Path) -> frozenset[str]:
        try:
            changed = folder.stat().st_mtime_ns
            if self._known.get(folder, (None,))[0] != changed:
                self._known[folder] = (changed, frozenset(path.name for path in folder.iterdir()))
        except OSError:
            return frozenset()
        return self._known[folder][1]
