"""Leaving a host's stores fit for its agent. An uninstall runs this in the copy that is about to go."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.review.backend import Backend
from reclaw_tui.sources.openclaw.gateway.connection import plan_removal, plugin_program
from reclaw_tui.storage.discovery.places import Places, data_folder, exists
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.hook_files import log_path
from reclaw_tui.storage.settings import load_settings, settings_path
from reclaw_tui.storage.unsaved import unsaved_folder_of
from reclaw_tui.text.phrases import counted


@dataclass
class Report:
    disconnected: list[str] = field(default_factory=list)
    kept: list[dict[str, str]] = field(default_factory=list)
    caches: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Any of these stops the uninstall.
    problems: list[str] = field(default_factory=list)

    @contextmanager
    def noting_problems(self) -> Iterator[None]:
        try:
            yield
        except ReclawError as error:
            self.problems.append(str(error))


def main(argument: str) -> None:
    request, report = json.loads(argument), Report()
    paths = {name: Path(path) for name, path in request["paths"].items()}
    single = {name: paths.get(name) for name in ("state_dir", "store", "memory_dir", "omegaclaw")}
    workspaces = [path for name, path in paths.items() if name.startswith("workspace.")]
    with report.noting_problems():
        _leave(discover(**single, workspaces=workspaces), Path(request["launcher"]), report)
    print(json.dumps(asdict(report)))


def _leave(places: Places, launcher: Path, report: Report) -> None:
    report.caches.append(str(places.cache.parent))
    # Each is tried whatever became of the other, so that --force does all that can be done.
    with report.noting_problems():
        _finish_decisions(places, report)
    with report.noting_problems():
        _disconnect(places, launcher, report)
    kept = {
        **{name: place.path for name, place in places.stores.items()},
        "settings": settings_path(),
        "data": data_folder(),
        "unsaved text": unsaved_folder_of(places).parent,
        "hook log": log_path(),
    }
    report.kept += [{"name": name, "path": str(path)} for name, path in kept.items() if exists(path)]


def _finish_decisions(places: Places, report: Report) -> None:
    with closing(Backend(places, load_settings())) as backend:
        notices = backend.recover()
        report.notes += notices
        if unfinished := backend.journal.history.unfinished():
            count = counted(len(unfinished), "interrupted decision")
            raise ReclawError(" ".join((f"{count} in {places.database.path} cannot be finished.", *notices)))


def _disconnect(places: Places, launcher: Path, report: Report) -> None:
    """A plugin that runs some other copy of reclaw stays."""
    if not (program := plugin_program(places)) or program.resolve() != launcher.resolve():
        return
    plan = plan_removal(places)
    report.kept += [{"name": "config backup", "path": str(backup)} for backup in plan.apply()]
    report.disconnected.append(str(plan.folder.root))
    report.notes += plan.notes
