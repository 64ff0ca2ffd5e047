"""Runs of one job, and the key by which both Remnic's miner and ours know that job."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from reclaw_tui.model.memories import Memory, Trajectory
from reclaw_tui.text.safe import collapse

MINER = "procedure-miner"
MINED_TITLE = "When you work on goals like: "
# How the id of a run from a transcript starts.
RUN_PREFIX = "transcript-"
_LONGEST_IDS = 1900


def cut(text: str, units: int) -> str:
    """As JavaScript cuts a string: by UTF-16 units."""
    if text.isascii():
        return text[:units]
    return text.encode("utf-16-le", "replace")[: units * 2].decode("utf-16-le", "replace")


def key_of(run: Trajectory) -> str:
    entities = filter(None, (entity.strip().lower() for entity in run.entities))
    ordered = sorted(entities, key=lambda entity: entity.encode("utf-16-be"))
    return f"{cut(collapse(run.goal).lower(), 120)}|{','.join(ordered)}"


def hash_of(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def cluster_hash(memory: Memory) -> str:
    """Of the cluster that a procedure was mined from, if it was."""
    key = memory.attributes.get("procedure_cluster")
    return memory.attributes.get("procedure_cluster_hash") or (hash_of(key) if key else "")


def success_rate(runs: Sequence[Trajectory]) -> float:
    """As in Remnic, a partial run counts."""
    return sum(run.outcome_kind in ("success", "partial") for run in runs) / len(runs)


def evidence(runs: Sequence[Trajectory]) -> dict[str, str]:
    """The attributes that say what a procedure rests on. They name the latest runs that fit."""
    named = set()
    room = _LONGEST_IDS + 1
    for run in sorted(runs, key=lambda run: (run.recorded_at, run.id), reverse=True):
        if (room := room - len(run.id) - 1) < 0:
            break
        named.add(run.id)
    return {
        "trajectory_ids": ",".join(run.id for run in runs if run.id in named),
        "trajectory_count": str(len(runs)),
        "success_rate": f"{success_rate(runs):.4f}",
    }


@dataclass(frozen=True)
class Cluster:
    # The run whose goal names it.
    lead: Trajectory
    # Those within the window.
    runs: Sequence[Trajectory]
    from_transcripts: bool = False
    # The ids of its runs from before the window.
    earlier: tuple[str, ...] = ()

    @cached_property
    def hash(self) -> str:
        return hash_of(key_of(self.lead))
