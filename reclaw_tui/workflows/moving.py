"""Moving a project's memory to another project."""

import os
import re
from pathlib import Path

from reclaw_tui.model.errors import Refused, UsageError
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.deciding.decisions import Plan
from reclaw_tui.review.deciding.outcome import Job
from reclaw_tui.review.finding.lookup import find
from reclaw_tui.storage.discovery.places import exists, expand, is_path


def project_named(backend: Backend, name: str) -> tuple[str, str]:
    """Its source and its folder, from that folder or from the id of one of its entries."""
    typed = os.path.normpath(expand(name, Path.home())) if is_path(name) else ""
    # Once its transcripts have expired, only the slug tells which folder a project had.
    names = {name, typed, os.path.realpath(typed), re.sub("[^A-Za-z0-9]", "-", typed)}
    movable = (s for s in backend.queues.entries.document_stores.values() if s.slug)
    if store := min(
        (s for s in movable if s.project in names), key=lambda s: s.project != typed, default=None
    ):
        return store.name, store.project
    try:
        item = find(backend, name)
    except Refused:
        raise Refused(f"{name} is neither a project that has memory nor the id of an entry.") from None
    return item.agent, item.project


def folder_named(typed: str) -> Path:
    """Raises UsageError."""
    if not (typed and is_path(typed) and exists(folder := expand(typed, Path.home())) and folder.is_dir()):
        raise UsageError(
            f"There is no folder {typed}." if typed else "The folder that the project is in now."
        )
    return folder.resolve()


def moving(backend: Backend, source: str, project: str, typed: str, reason: str = "") -> Job:
    folder = folder_named(typed)
    if not (project and source in backend.sources):
        raise Refused("That belongs to no project, so there is nothing to move.")
    plan = Plan(project, project, lambda: backend.sources[source].move(project, folder))
    return backend.decisions.apply("move", [plan], reason)
