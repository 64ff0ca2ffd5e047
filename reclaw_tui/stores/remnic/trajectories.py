"""The recorded runs that Remnic mines procedures from."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.memories import Trajectory
from reclaw_tui.stores import files
from reclaw_tui.stores.json_files import dump_object, parse_object, text_of, texts_of
from reclaw_tui.stores.remnic import layout

_DEFAULT_ROOT = "state/causal-trajectories"
_OUTCOMES = ("success", "failure", "partial", "unknown")
# In the order of Trajectory's fields.
_REQUIRED = (
    "trajectoryId",
    "recordedAt",
    "sessionKey",
    "goal",
    "actionSummary",
    "observationSummary",
    "outcomeKind",
    "outcomeSummary",
)


def parse_trajectory(content: bytes) -> Trajectory:
    data = parse_object(content)
    if data.get("schemaVersion") != 1:
        raise Unreadable("its schemaVersion is not 1")
    values = {key: text_of(data.get(key)).strip() for key in _REQUIRED}
    if missing := [key for key, value in values.items() if not value]:
        raise Unreadable(f"it has no {missing[0]}")
    if values["outcomeKind"] not in _OUTCOMES:
        raise Unreadable(f"its outcomeKind is not one of {', '.join(_OUTCOMES)}")
    name, at, session, goal, action, observation, kind, outcome = values.values()
    return Trajectory(
        name, at, session, goal, action, observation, kind, outcome, texts_of(data.get("entityRefs"))
    )


class Trajectories:
    def __init__(self, memory_dir: Path, configured: Path | None = None) -> None:
        self._memory_dir = memory_dir
        self._configured = configured
        self._listings: dict[Path, tuple[int, frozenset[str]]] = {}

    def behind(self, memory_path: str, ids: Iterable[str]) -> list[Trajectory]:
        """Those of a memory's runs that are still on disk, oldest first."""
        # An id is stored text, so it is matched against listings and never joined to a path.
        wanted = {f"{name}.json" for name in ids}
        found = {}
        for day in self._days(memory_path) if wanted else ():
            for name in self._listing(day) & wanted:
                with suppress(Unreadable):
                    found[name] = parse_trajectory(files.read(day / name) or b"")
        return sorted(found.values(), key=lambda run: (run.recorded_at, run.id))

    def write(self, run: Trajectory) -> None:
        """Record a run of our own making; its id and time become its path."""
        root = self._configured or self._memory_dir / _DEFAULT_ROOT
        data = {"schemaVersion": 1, **dict(zip((*_REQUIRED, "entityRefs"), astuple(run), strict=True))}
        files.write_atomically(
            root / "trajectories" / run.recorded_at[:10] / f"{run.id}.json", dump_object(data)
        )

    def _days(self, memory_path: str) -> list[Path]:
        stores = {self._memory_dir / layout.split_namespace(memory_path)[0], self._memory_dir}
        roots = [self._configured] if self._configured else []
        roots += [store / _DEFAULT_ROOT for store in stores]
        return [root / "trajectories" / day for root in roots for day in self._listing(root / "trajectories")]

    def _listing(self, folder: Path) -> frozenset[str]:
        try:
            changed = folder.stat().st_mtime_ns
            if self._listings.get(folder, (None,))[0] != changed:
                self._listings[folder] = (changed, frozenset(path.name for path in folder.iterdir()))
        except OSError:
            return frozenset()
        return self._listings[folder][1]
