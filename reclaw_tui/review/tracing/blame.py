"""Every version of an item, with who wrote it and on whose word."""

import json
from functools import partial
from typing import NamedTuple

from reclaw_tui.capture.prompts import kept_prompt
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import Item
from reclaw_tui.model.logs.traces import LogPosition, NamedSession, Recall, Use, Version
from reclaw_tui.recall.index.trace_index import wording
from reclaw_tui.review.arrivals import KIND as ARRIVAL
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.entries.texts.ids import KIND as ENTRY
from reclaw_tui.review.tracing.basis import with_basis
from reclaw_tui.review.tracing.entry_versions import EntryVersions
from reclaw_tui.review.tracing.item_versions import item_versions
from reclaw_tui.review.tracing.kept import with_kept

# A session that began further from the time that is sought is another.
_SAME_SESSION = 6 * 3600


class Blame(NamedTuple):
    item: Item
    # Oldest first.
    versions: list[Version]
    # Newest first.
    given: list[Recall]
    use: Use | None


def blamed(backend: Backend, row: Item) -> list[Item]:
    """What a row stands for: the two sides of a conflict, or what a decision was about."""
    if row.kind == "step":
        entries = backend.journal.history.entries(int(row.id), 1)
        keys = [key for entry in entries for key in entry.subjects[:1]]
    elif row.pane == "conflicts":
        stored = (
            item for name in row.members for s in backend.sources.values() for item in s.starting_with(name)
        )
        files = (item for name in row.members for item in backend.queues.item_cache.with_id(name))
        return list({item.key: item for item in (*stored, *files) if item.id in row.members}.values())
    else:
        keys = [row.path] if row.kind == ARRIVAL else [row.key]
    items = [item for key in keys if (item := backend.current(key))]
    return [
        side for item in items for side in (blamed(backend, item) if item.pane == "conflicts" else [item])
    ]


def blame(backend: Backend, item: Item) -> Blame:
    """Call it with the traces refreshed and the lock held."""
    traces, kind = backend.traces, backend.kinds[item.kind]
    if item.kind != ENTRY:
        versions = item_versions(kind, item)
    elif row := backend.queues.entries.table.get(item.id):
        versions = EntryVersions(backend.context, traces, row).all()
    else:
        raise Refused(f"{item.id} is no longer known.")
    if versions and not versions[0].place and (origin := kind.origin(item)):
        versions[0] = _from(backend, item, versions[0], origin)
    formers = ["", *(one.text or "" for one in versions)]
    versions = [_with_basis(backend, *pair) for pair in zip(versions, formers, strict=False)]
    versions = with_kept(backend.stores.history, item.id, versions)
    return Blame(item, versions, traces.recalls(item=item.id), traces.use_of(item))


def transcript_of(backend: Backend, origin: NamedSession) -> LogPosition | None:
    """Several sessions may have had one key. A time then tells which, and where in it."""
    traces = backend.traces
    logs = traces.index.logs_of(origin.session) or traces.index.logs_of(origin.key)
    nearest = [(0.0, LogPosition(*logs[0], -1))] if logs and not origin.at else []
    for place in (LogPosition(*log, -1) for log in logs if origin.at):
        said = (line for line in traces.lines(place) if line.role == "person")
        found = min(((abs(line.at - (origin.at or 0)), line.position) for line in said), default=None)
        nearest += [(found[0], place._replace(position=found[1]))] if found else []
    distance, place = min(nearest, default=(0.0, LogPosition("", "", -1)))
    return place if place.log and distance < _SAME_SESSION else None


def _from(backend: Backend, item: Item, version: Version, origin: NamedSession) -> Version:
    place = transcript_of(backend, origin)
    by = version.by or (
        f"agent:{item.agent}" if origin.session and item.line and item.agent != "notes" else ""
    )
    return version._replace(
        by=by or ("agent" if origin.session else ""),
        session=origin.session,
        prompt=kept_prompt(origin.prompt, backend.rules.secret),
        basis=origin.basis,
        evidence="; ".join(filter(None, (origin.evidence, version.evidence))),
        place=place and place._replace(position=-1),
    )


def _with_basis(backend: Backend, version: Version, former: str) -> Version:
    """A session may be long, so what was found in it is kept."""
    if not (version.place and version.text) or version.basis:
        return version
    traces, is_turn_known = backend.traces, version.place.position >= 0
    key = wording(ascii((version.place, version.text, former)))
    if (kept := traces.index.cache.get(key)) is None:
        found = with_basis(version, former, partial(traces.lines, version.place), backend.rules.secret)
        prompt = found.prompt if is_turn_known else kept_prompt(found.prompt, backend.rules.secret)
        tool = kept_prompt(found.tool, backend.rules.secret)
        traces.index.cache.set(key, kept := json.dumps([found.basis, tool, prompt, (found.place or [0])[-1]]))
    basis, tool, prompt, position = json.loads(kept)
    return version._replace(
        basis=basis, tool=tool, prompt=prompt, place=version.place._replace(position=position)
    )
