"""Writing the demo's week into a folder, in the plugins' own formats."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from reclaw_tui.capture.procedures.body import write_procedure
from reclaw_tui.capture.procedures.clusters import MINER, evidence, key_of
from reclaw_tui.capture.summarise import summarise
from reclaw_tui.demo import workspace
from reclaw_tui.demo.agents import write_agents, write_their_night
from reclaw_tui.demo.channels import write_channels
from reclaw_tui.demo.proposals import write_proposals
from reclaw_tui.demo.week import WEEK, records
from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.clock import DAY, iso, now
from reclaw_tui.model.items import CHANGES, QUEUES
from reclaw_tui.model.memories import Memory, Procedure, Step, Trajectory
from reclaw_tui.model.records import Buffer, Draft
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.query import Query
from reclaw_tui.review.first_frame import FirstFrame
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.sources.remnic.source import RemnicSource
from reclaw_tui.storage.discovery.places import HISTORY
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.disk.folder import version_of
from reclaw_tui.storage.recall_log import HOOK, RecallLog
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.sqlite import row_changes
from reclaw_tui.storage.stores import Stores
from reclaw_tui.workflows.recalling.given import given_for

FIRST_FRAME = FirstFrame("throwaway store", host="demo")
_OPERATOR = "on-call"


def _ago(hours: float) -> str:
    return iso(now() - hours * 3600)


def _draft_id(seed: str) -> str:
    return "draft_" + version_of(seed.encode())[:12]


def demo_backend(folder: Path, settings: Settings, *, read_only: bool = False) -> Backend:
    """Everything, the cache included, stays inside `folder`."""
    write_channels(folder)
    workspace.write_reviewed(folder / "workspace")
    places = replace(discover(state_dir=folder), agents=write_agents(folder), history=folder / HISTORY)
    open_backend = partial(
        Backend, places, settings, cache_folder=folder / "cache", unsaved_folder=folder / "unsaved/demo"
    )
    earlier = open_backend(actor=_OPERATOR)
    try:
        _write_records(earlier.stores)
        for change in (
            *_drafts(earlier.stores),
            *_sessions(earlier.stores),
            *_procedures(earlier.context.source(RemnicSource)),
        ):
            earlier.stores.write(change)
        earlier.catch_up()
        earlier.decisions.decide("accept", earlier.items(CHANGES, Query()), Options()).run()
        waiting = {item.title: item for pane in QUEUES for item in earlier.items(pane, Query())}
        for action, title, reason in WEEK["decided"]:
            earlier.decisions.decide(action, [waiting[title]], Options(reason, until=now() + 3 * DAY)).run()
        _write_recalls(earlier)
        workspace.write_the_night(folder / "workspace")
        write_their_night(folder)
        for _ in chain(earlier.refresh(), earlier.check_truth()):
            pass
        write_proposals(earlier)
    finally:
        earlier.close()
    return open_backend(read_only=read_only)


def _write_records(stores: Stores) -> None:
    with stores.database.transaction() as db:
        for hours, record in records("accepted"):
            at = _ago(hours)
            stored = replace(record, id=stores.records.new_id(record, at), created_at=at, validated_at=at)
            row_changes.apply(stores.database, db, stores.records.insertion(stored))


def _write_recalls(backend: Backend) -> None:
    """What our hook would have given in the chats."""
    log = RecallLog(backend.places, backend.settings)
    for chat in WEEK["chats"]:
        for minutes, _, _, prompt, *_ in chat["turns"]:
            given = given_for(prompt, backend.places, backend.settings, lambda: backend.answers)
            if given.items:
                log.add(HOOK, chat["key"], prompt, given.items, given.block, at=now() - minutes * 60)


def _drafts(stores: Stores) -> Iterator[FileChange]:
    for hours, record in records("drafts"):
        yield stores.drafts.creation(
            Draft(_draft_id(f"{hours} {record.text}"), record, created_at=_ago(hours))
        )


def _sessions(stores: Stores) -> Iterator[FileChange]:
    for row in WEEK["sessions"]:
        hours, key, said = row["hours"], row["key"], row["said"]
        buffer = Buffer(
            session_id=key,
            session_key=key,
            goal=said[0],
            texts=tuple(f"{'assistant' if turn % 2 else 'user'}\n{text}" for turn, text in enumerate(said)),
            commands=tuple(row["commands"]),
            surface="openclaw",
            source=f"session:{key}",
            started_at=_ago(hours + 0.3),
            updated_at=_ago(hours),
        )
        still_open = hours < 1
        closed = replace(summarise(buffer), id=_draft_id(said[0]))
        yield stores.buffers.creation(buffer) if still_open else stores.drafts.creation(closed)


def _procedures(remnic: RemnicSource) -> Iterator[FileChange]:
    for number, row in enumerate(WEEK["procedures"]):
        hours, procedure = row["hours"], Procedure(row["title"], tuple(Step(**step) for step in row["steps"]))
        action = ". ".join(step.intent for step in procedure.steps)
        runs = [
            Trajectory(
                f"run-{number}-{n}",
                _ago(hours + n * 25),
                "agent:main:main",
                procedure.title,
                action,
                said,
                kind,
                said,
            )
            for n, (kind, said) in enumerate(row["runs"], 1)
        ]
        for run in runs:
            remnic.trajectories.write(run)
        memory = Memory(
            id=f"procedure-{int(now() - hours * 3600)}000-demo",
            category="procedure",
            body=write_procedure(procedure),
            status=row["status"],
            source=MINER if runs else "extraction",
            created_at=_ago(hours),
            attributes={"procedure_cluster": key_of(runs[0]), **evidence(runs)} if runs else {},
        )
        yield remnic.memories.creation(memory)
