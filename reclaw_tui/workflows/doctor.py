"""A check of the stores: where they are and why, what they hold, and what stands in the way."""

import os
import pwd
import stat
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from reclaw_tui.journal.damage import find_damage
from reclaw_tui.model.errors import ReclawError
from reclaw_tui.model.items import QUEUES, WAITING_PANES
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.query import parse_query
from reclaw_tui.review.overview import Holdings, holdings_of
from reclaw_tui.review.source import Findings
from reclaw_tui.storage.discovery.owner import other_owner
from reclaw_tui.storage.discovery.places import Place, data_folder, exists
from reclaw_tui.storage.hook_files import warnings_of_hooks
from reclaw_tui.storage.merging.gathering import out_of_sight, unmerged
from reclaw_tui.text.phrases import counted
from reclaw_tui.workflows.opening import start
from reclaw_tui.workflows.unchecked import unchecked_warnings
from reclaw_tui.workflows.watching.notices import Notices


@dataclass(frozen=True)
class PathReport:
    name: str
    path: str
    why: str
    exists: bool
    owner: str = ""
    mode: str = ""
    writable: bool = False


@dataclass(kw_only=True)
class Checkup(Findings):
    paths: list[PathReport]
    looked: list[str]
    counts: dict[str, int] = field(default_factory=dict)
    # Of what waits.
    flags: dict[str, int] = field(default_factory=dict)
    unreadable: list[dict[str, object]] = field(default_factory=list)
    agents: list["AgentReport"] = field(default_factory=list)


@dataclass(frozen=True)
class AgentReport:
    name: str
    label: str
    entries: int
    waiting: int
    panes: dict[str, int]
    # What waits that only its own program can decide.
    left_waiting: str | None
    # How many entries should be in the prompt and are not.
    cut: int
    # Of its fullest file.
    prompt: str | None


def _agent_report(held: Holdings) -> AgentReport:
    prompt = f"{use.location.name}: {use.gauge}" if (use := held.fullest) else None
    return AgentReport(
        held.agent,
        held.label,
        held.entries,
        held.waiting.total(),
        dict(held.waiting),
        held.left_waiting or None,
        held.cut,
        prompt,
    )


def examine(backend: Backend) -> Checkup:
    places = backend.places
    named = {
        "state folder": places.state_dir,
        "OpenClaw config": Place(places.openclaw_config, "found") if places.openclaw_config else None,
        **places.stores,
        "history": Place(places.history, "ours: the log, and every version of the agents' files"),
        "settings": Place(backend.settings.path, "ours"),
        "cache": Place(places.cache, "ours; deleting it loses nothing"),
    }
    reports = [_report(name, place) for name, place in named.items() if place]
    reports += (_report(*place) for source in backend.sources.values() for place in source.places())
    found = {report.path for report in reports}
    looked = map(str, (*places.looked, *places.absent.values()))
    checkup = Checkup(paths=reports, looked=[path for path in looked if path not in found])
    if (user := other_owner(places)) and places.history.parent == data_folder():
        checkup.warnings.append(
            f"This memory is {user.pw_name}'s, whose log you may not write. Without sudo, you have your own."
        )
    checkup.problems += _permission_problems(
        [report for report in reports if report.name in (*places.stores, "history")]
    )
    try:
        checkup.warnings += start(backend)
        checkup.problems += unmerged(places)
        checkup.warnings += [said for said in out_of_sight(places) if said not in checkup.warnings]
        for database in (backend.stores.database, backend.stores.history):
            if damage := database.check():
                checkup.problems.append(
                    f"The database {database.path} is damaged: {' '.join(damage.split())}."
                )
        damaged = map(str, find_damage(backend.stores.history))
        checkup.warnings += [said for said in damaged if said not in checkup.warnings]
        for _ in chain(backend.refresh(), backend.check_truth()):
            pass
        checkup.flags = dict(backend.flag_counts())
        _count(backend, checkup)
        checkup.agents = list(map(_agent_report, holdings_of(backend.context)))
        checkup.warnings += backend.queues.entries.scanner.problems()
        checkup.warnings += unchecked_warnings(backend)
        if undelivered := Notices(backend.stores).undelivered():
            checkup.warnings.append(
                f"watch.command has not delivered {counted(len(undelivered), 'message')}."
            )
        uses = backend.queues.entries.scanner.prompt_uses()
        checkup.warnings += (f"{store.owner}: {use.warning}" for store, use in uses if use.warning)
    except ReclawError as error:
        checkup.problems.append(str(error))
    checkup.warnings += warnings_of_hooks()
    for source in backend.sources.values():
        try:
            source.check(checkup)
        except ReclawError as error:
            checkup.problems += [str(error)] * (str(error) not in checkup.problems)
    return checkup


def _count(backend: Backend, checkup: Checkup) -> None:
    if backend.cache.folder and not backend.cache.path:
        checkup.warnings.append(
            f"The cache {backend.cache.folder} cannot be written, so every start is slower."
        )
    bad = [
        item
        for pane in QUEUES
        for item in backend.items(pane, parse_query("status:all"))
        if item.kind == "unreadable"
    ]
    checkup.unreadable = [backend.kinds[item.kind].facts(item) for item in bad if item.status != "locked"]
    checkup.counts = {
        **backend.counts(),
        "changed_files": backend.changed_files,
        "deferred": sum(map(backend.deferred_count, WAITING_PANES)),
        "locked": len(bad) - len(checkup.unreadable),
        "records": backend.stores.records.count(),
        "summaries": backend.stores.summaries.count(),
    }
    if checkup.unreadable:
        checkup.problems.append(f"{counted(len(checkup.unreadable), 'file')} cannot be read.")
    history = backend.journal.history
    if unfinished := [e for e in history.unfinished() if history.readable_changes(e.id) is not None]:
        checkup.warnings.append(
            f"{counted(len(unfinished), 'interrupted decision')} will be finished at the next write."
        )


def _report(name: str, place: Place) -> PathReport:
    if not exists(place.path):
        return PathReport(name, str(place.path), place.why, exists=False)
    status = place.path.stat()
    try:
        owner = pwd.getpwuid(status.st_uid).pw_name
    except KeyError:
        owner = str(status.st_uid)
    mode = f"{stat.S_IMODE(status.st_mode):04o}"
    return PathReport(name, str(place.path), place.why, True, owner, mode, os.access(place.path, os.W_OK))


def _permission_problems(reports: list[PathReport]) -> Iterator[str]:
    for report in reports:
        path = Path(report.path)
        nearest = next(folder for folder in path.parents if exists(folder))
        if report.exists and not report.writable:
            yield f"You cannot write {path}, which belongs to {report.owner}; run reclaw as that user."
        elif not os.access(nearest, os.X_OK):
            yield f"You cannot look inside {nearest}; run reclaw as its owner."
        elif report.name in ("database", "history") and not os.access(nearest, os.W_OK):
            yield f"You cannot write in {nearest}, where the database keeps its side files."
