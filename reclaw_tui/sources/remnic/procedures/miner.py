"""Finding the jobs that the agent keeps doing, and drafting a procedure for each."""

from collections import defaultdict
from collections.abc import Generator, Iterable
from dataclasses import replace

from reclaw_tui.capture.procedures.body import parse_procedure, write_procedure
from reclaw_tui.capture.procedures.clusters import (
    MINED_TITLE,
    MINER,
    Cluster,
    cluster_hash,
    cut,
    evidence,
    key_of,
)
from reclaw_tui.capture.procedures.commands import shape_of
from reclaw_tui.capture.procedures.jobs import best_worded, group_by_job, split_by_target
from reclaw_tui.capture.procedures.steps import steps_from_commands, steps_from_summaries
from reclaw_tui.capture.procedures.transcript_runs import Redact, runs_of
from reclaw_tui.model.clock import iso, now, parse_time
from reclaw_tui.model.items import Progress
from reclaw_tui.model.logs.transcripts import Transcripts
from reclaw_tui.model.memories import Memory, Procedure, Step, Trajectory
from reclaw_tui.sources.remnic.files.memories import FROM_TRANSCRIPTS, PENDING, Memories
from reclaw_tui.sources.remnic.files.trajectories import Trajectories
from reclaw_tui.storage.disk.folder import Stored
from reclaw_tui.text.safe import collapse

_READ_AT_ONCE = 500


def _is_since(run: Trajectory, since: float) -> bool:
    return (parse_time(run.recorded_at) or 0) >= since


def recorded_clusters(
    files: list[str], since: float, problems: list[str]
) -> Generator[Progress, None, list[Cluster]]:
    """Remnic's runs, which it groups by their exact goal and entities."""
    groups: dict[str, dict[str, Trajectory]] = defaultdict(dict)
    for done, file in enumerate(files):
        if done % _READ_AT_ONCE == 0:
            yield Progress("Reading runs", done, len(files))
        if (run := Trajectories.read(file, problems)) and _is_since(run, since):
            groups[key_of(run)][run.id] = run
    return [Cluster(next(iter(runs.values())), list(runs.values())) for runs in groups.values()]


def transcript_clusters(
    transcripts: Transcripts, remembered: Iterable[Trajectory], since: float, redact: Redact, enough: int
) -> Generator[Progress, None, list[Cluster]]:
    """Remembered runs of any age are grouped too: they tie a job to the procedure that it has already."""
    runs = {run.id: run for run in remembered}
    sessions = [session for session in transcripts.sessions(since) if session.kind == "person"]
    for done, session in enumerate(sessions):
        yield Progress("Reading sessions", done, len(sessions))
        found = runs_of(session, transcripts.messages(session), redact)
        runs.update((run.id, run) for run in found if _is_since(run, since))
    clusters = []
    for request in group_by_job(runs.values()):
        for targets, job in split_by_target(request, enough).items():
            if recent := [run for run in job if _is_since(run, since)]:
                earlier = tuple(run.id for run in job[: len(job) - len(recent)])
                lead = replace(best_worded(recent), entities=targets)
                clusters.append(Cluster(lead, recent, from_transcripts=True, earlier=earlier))
    return clusters


def draft(cluster: Cluster, redact: Redact) -> Memory | str:
    """A candidate, or the reason that there is none."""
    if not cluster.from_transcripts:
        steps = steps_from_summaries(cluster.runs)
    elif not any(run.outcome_kind == "success" for run in cluster.runs):
        return f"none of its runs succeeded. {cluster.runs[-1].outcome}"
    elif len(steps := steps_from_commands(cluster.runs)) < 2:
        return "its runs have fewer than two commands in common."
    goal = collapse(redact(cluster.lead.goal))
    targets = cluster.lead.entities if cluster.from_transcripts else ()
    unsaid = ", ".join(target for target in targets if target.casefold() not in goal.casefold())
    title = MINED_TITLE + cut(goal, 140) + (unsaid and f" ({unsaid})")
    return Memory(
        id=Memories.new_id("procedure"),
        category="procedure",
        body=redact(write_procedure(Procedure(title, steps))),
        status=PENDING,
        source=MINER,
        created_at=iso(now()),
        tags=(MINER, FROM_TRANSCRIPTS if cluster.from_transcripts else "causal-trajectory"),
        attributes={
            # The key is cut and in lower case, so a secret is sought in the goal that it is made from.
            "procedure_cluster": cut(redact(key_of(replace(cluster.lead, goal=goal))), 500),
            "procedure_cluster_hash": cluster.hash,
            **evidence(cluster.runs),
        },
    )


def _commands(steps: Iterable[Step]) -> tuple[str, ...]:
    return tuple(shape_of(step.tool_call) for step in steps if step.tool_call)


class Known:
    """The procedures that one store has already. Any status counts, so a rejected one never returns."""

    def __init__(self, memories: Memories, store: str) -> None:
        self._memories = memories
        self._store = store
        self._started = now()
        self._paths: set[str] = set()
        self._by_clue: dict[object, Stored[Memory]] = {}
        self.add(memories.procedures(store, ("hot", "cold", "archive")))

    def add(self, procedures: Iterable[Stored[Memory]]) -> None:
        for stored in procedures:
            memory = stored.value
            self._paths.add(stored.path)
            commands = _commands(parse_procedure(memory.body).steps)
            for clue in filter(None, (cluster_hash(memory), commands, *memory.trajectory_ids)):
                self._by_clue.setdefault(clue, stored)

    def catch_up(self) -> None:
        """Take in what another miner has written meanwhile."""
        new = set(self._memories.procedures_since(self._store, self._started)) - self._paths
        self.add(self._memories.readable(sorted(filter(self._memories.holds, new))))

    def procedure_for(self, cluster: Cluster) -> Stored[Memory] | None:
        if (found := self._by_clue.get(cluster.hash)) or not cluster.from_transcripts:
            return found
        # A job's key is one of its wordings, which change as the window moves. Its runs and commands stay.
        clues = (
            *cluster.earlier,
            *(run.id for run in cluster.runs),
            _commands(steps_from_commands(cluster.runs)),
        )
        return next((self._by_clue[clue] for clue in clues if clue in self._by_clue), None)
