"""The recorded runs that Remnic mines procedures from."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.errors import StoreError, Unreadable
from reclaw_tui.model.memories import Trajectory
from reclaw_tui.sources.remnic.files import layout, presence
from reclaw_tui.sources.remnic.files.listings import Listings
from reclaw_tui.storage.disk import aside, files
from reclaw_tui.storage.disk.json_files import dump_object, parse_object, text_of

_DEFAULT_ROOT = "state/causal-trajectories"
_OUR_ROOT = "state/reclaw-runs"
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)")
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
_LISTS = ("entityRefs", "commands", "results")


def parse_trajectory(content: bytes) -> Trajectory:
    data = parse_object(content)
    if data.get("schemaVersion") != 1:
        raise Unreadable("its schemaVersion is not 1")
    values = {key: text_of(data.get(key)).strip() for key in _REQUIRED}
    if missing := [key for key, value in values.items() if not value]:
        raise Unreadable(f"it has no {missing[0]}")
    if values["outcomeKind"] not in _OUTCOMES:
        raise Unreadable(f"its outcomeKind is not one of {', '.join(_OUTCOMES)}")
    if not _TIME.fullmatch(values["recordedAt"]) or parse_time(values["recordedAt"]) is None:
        raise Unreadable("its recordedAt is not a time with seconds and a zone")
    name, at, session, goal, action, observation, kind, outcome = values.values()
    entities, commands, results = (_texts(data.get(key)) for key in _LISTS)
    return Trajectory(
        name, at, session, goal, action, observation, kind, outcome, entities, commands, results
    )


def _texts(value: object) -> tuple[str, ...]:
    return tuple(map(text_of, value)) if isinstance(value, list) else ()


class Trajectories:
    """Remnic's runs, and beside them, where its miner does not look, those that we read from transcripts."""

    def __init__(self, memory_dir: Path, configured: Path | None = None, *, sets_aside: bool = False) -> None:
        self._memory_dir = memory_dir
        self._configured = configured
        self._listings = Listings()
        ours = [root / _OUR_ROOT for root in (memory_dir, presence.aside_of(memory_dir)) if root]
        # The first is where they belong, beside the procedures that wait.
        self._ours = ours[::-1] if sets_aside else ours

    def behind(self, memory_path: str, ids: Iterable[str]) -> list[Trajectory]:
        """Those of a memory's runs that are still on disk, oldest first."""
        # An id is stored text, so it is matched against listings and never joined to a path.
        wanted = {f"{name}.json" for name in ids}
        found = {}
        for day in self._days(memory_path) if wanted else ():
            for name in self._listings.of(day) & wanted:
                with suppress(Unreadable):
                    found[name] = parse_trajectory(files.read(day / name) or b"")
        return sorted(found.values(), key=lambda run: (run.recorded_at, run.id))

    def recorded(self, store: str, is_default: bool) -> list[str]:
        """The files of Remnic's runs for one namespace, in the order in which it reads them."""
        configured = self._configured if is_default else None
        return _files(configured or self._memory_dir / store / _DEFAULT_ROOT)

    def remembered(self) -> list[str]:
        return [file for root in self._ours for file in _files(root)]

    def gather(self) -> None:
        """Move our runs to where they belong. Raises Refused with the cause."""
        for root in self._ours[1:]:
            for file in map(Path, _files(root)):
                aside.move(file, self._ours[0] / file.relative_to(root))

    @staticmethod
    def read(file: str, problems: list[str]) -> Trajectory | None:
        """As in Remnic, one that is not valid is skipped; but it is named in `problems`."""
        try:
            return parse_trajectory(files.read(file) or b"")
        except Unreadable as error:
            problems.append(f"Skipped {file}: {error}.")
            return None

    def write(self, run: Trajectory) -> None:
        """Record a run of our own making; its id and time become its path."""
        self._write(self._configured or self._memory_dir / _DEFAULT_ROOT, run)

    def remember(self, run: Trajectory) -> None:
        """Keep a run that a procedure rests on: its transcript may be deleted."""
        self._write(self._ours[0], run)

    @staticmethod
    def _write(root: Path, run: Trajectory) -> None:
        fields = zip((*_REQUIRED, *_LISTS), astuple(run), strict=True)
        data = {"schemaVersion": 1, **{key: value for key, value in fields if value}}
        path = root / "trajectories" / run.recorded_at[:10] / f"{run.id}.json"
        try:
            files.write_atomically(path, dump_object(data))
        except OSError as error:
            raise StoreError(f"Cannot write {path}: {files.cause_of(error)}.") from None

    def _days(self, memory_path: str) -> list[Path]:
        stores = {self._memory_dir / layout.split_namespace(memory_path)[0], self._memory_dir}
        roots = [self._configured] if self._configured else []
        roots += [*(store / _DEFAULT_ROOT for store in stores), *self._ours]
        folders = (root / "trajectories" for root in roots)
        return [folder / day for folder in folders for day in self._listings.of(folder)]


def _files(root: Path) -> list[str]:
    walk = os.walk(root / "trajectories")
    return sorted(f"{folder}/{name}" for folder, _, names in walk for name in names if name.endswith(".json"))
