"""All that one system's sessions load, kept true to the disk."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from reclaw_tui.model.loading import ALWAYS, NEVER, ON_DEMAND, Load, Session
from reclaw_tui.sources.markdown.loading.disk import Disk, Shared

_RANKS = {ALWAYS: 0, ON_DEMAND: 1, NEVER: 2}


class Catalogue(Mapping[Path, Load]):
    """Of the sessions that meet a file, the one that loads it most counts. Nothing is read until asked."""

    def __init__(self, describe: Callable[[Disk, Session], Iterable[Load]]) -> None:
        self._describe = describe
        self.sessions: Sequence[Session] = ()
        self._described: dict[Session, tuple[Disk, list[Load]]] | None = None
        self._loads: dict[Path, Load] = {}
        self._early: dict[Path, Load] = {}
        self._under: dict[Path, list[str]] = {}
        self._sought: dict[Path, Path] = {}
        self._trees: dict[Path, Path] = {}
        # By each root, the first session that looks under it.
        self.roots: dict[Path, Session] = {}
        self.unread: dict[Path, str] = {}

    def refresh(self) -> None:
        for _ in self.refreshing():
            pass

    def refreshing(self) -> Iterator[None]:
        """A session is described again only if something that it asked about has changed."""
        shared, before, described = Shared(), self._described or {}, {}
        for session in self.sessions:
            known = before.get(session)
            if not known or any(shared.stamp(path) != stamp for path, stamp in known[0].asked.items()):
                known = (disk := Disk(shared)), list(self._describe(disk, session))
                yield
            described[session] = known
        if described != self._described:
            self._described = described
            self._gather(described)

    def _gather(self, described: dict[Session, tuple[Disk, list[Load]]]) -> None:
        self._loads, self._sought, self._trees, self.roots, self.unread = {}, {}, {}, {}, {}
        for session, (disk, loads) in described.items():
            for into, found in ((self._sought, disk.sought), (self._trees, disk.trees)):
                for path, root in found.items():
                    into.setdefault(path, root)
                    self.roots.setdefault(root, session)
            self.unread |= disk.unread
            for load in loads:
                if _rank(load) < _rank(self._loads.setdefault(load.path, load)):
                    self._loads[load.path] = load
        self._under = defaultdict(list)
        # Of the names of one file, that which is no link comes first, and so is listed.
        for load in sorted(
            self._loads.values(), key=lambda load: load.root is not None and load.path.is_symlink()
        ):
            if load.root:
                self._sought[load.path] = load.root
                self._under[load.root].append(load.path.relative_to(load.root).as_posix())

    def _ready(self) -> "Catalogue":
        if self._described is None:
            self.refresh()
        return self

    def __getitem__(self, path: Path) -> Load:
        return self._ready()._loads[path]

    def near(self, path: Path, project: str) -> Load | None:
        """Until all are described, that project's session answers if it can, so a first row need not wait."""
        if self._described is None:
            own = (one for one in self.sessions if str(one.folder) == project)
            loads = (load for one in own for load in self._describe(Disk(Shared()), one) if load.path == path)
            if (
                found := self._early.get(path) or min(loads, key=_rank, default=None)
            ) and found.when == ALWAYS:
                return self._early.setdefault(path, found)
        return self.get(path)

    def __iter__(self) -> Iterator[Path]:
        return iter(self._ready()._loads)

    def __len__(self) -> int:
        return len(self._ready()._loads)

    def under(self, root: Path) -> Sequence[str]:
        """The files that are watched there."""
        return self._ready()._under.get(root, ())

    def root_of(self, path: Path) -> Path | None:
        """Under which a file there is watched, or would be."""
        sought, trees = self._ready()._sought, self._trees
        return sought.get(path) or next((trees[one] for one in path.parents if one in trees), None)


def _rank(load: Load) -> tuple[int, bool]:
    return _RANKS[load.when], load.is_indirect
