"""Running the miner over a backend's stores: new candidates, fresher evidence, and automatic promotion."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from reclaw_tui.capture.procedures.body import parse_procedure
from reclaw_tui.capture.procedures.clusters import MINER, Cluster, evidence, success_rate
from reclaw_tui.capture.procedures.gaps import gaps
from reclaw_tui.model.changes import Decision
from reclaw_tui.model.clock import DAY, now
from reclaw_tui.model.errors import ReadOnly, Refused
from reclaw_tui.model.items import Progress
from reclaw_tui.model.memories import Memory, Trajectory
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.deciding.decisions import Plan
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.review.registry import transcripts_of
from reclaw_tui.sources.remnic.files import layout, notices
from reclaw_tui.sources.remnic.files.memories import PENDING
from reclaw_tui.sources.remnic.items import title_of
from reclaw_tui.sources.remnic.procedures import miner
from reclaw_tui.sources.remnic.procedures.concerns import procedure_concerns
from reclaw_tui.sources.remnic.source import RemnicSource
from reclaw_tui.storage.disk.folder import Stored
from reclaw_tui.storage.procedure_settings import load_procedural
from reclaw_tui.text.phrases import counted, listed, quoted
from reclaw_tui.text.secrets.finding import redact
from reclaw_tui.text.union import distinct

ACTOR = "miner"
_MOST_NAMED = 10
_SKIPPED = {
    "procedural_disabled": "Mining is off: procedural.enabled is false.",
    "minOccurrences_zero": "Mining is off: procedural.minOccurrences is 0.",
}


@dataclass
class MiningReport:
    dry_run: bool
    skipped: str = ""
    runs: int = 0
    # Those with enough runs and successes, whether or not they have a procedure already.
    clusters: int = 0
    # By path within the store.
    written: dict[str, Memory] = field(default_factory=dict)
    refreshed: list[str] = field(default_factory=list)
    promoted: list[str] = field(default_factory=list)
    # Why something that had the runs for it was not drafted or promoted, and what could not be read.
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        if self.skipped:
            return _SKIPPED[self.skipped]
        counts = {"refreshed": self.refreshed, "promoted": self.promoted, "failed": self.failures}
        parts = [
            counted(len(self.written), "new candidate") if self.written else "no new candidate",
            *(f"{len(found):,} {what}" for what, found in counts.items() if found),
        ]
        return f"{'A dry run of' if self.dry_run else 'Mined'} {counted(self.runs, 'run')}: {listed(parts)}."


class Mining:
    """Go through `steps()`, on any thread, then read `report`. Stopping early leaves a true report."""

    def __init__(self, backend: Backend, *, dry_run: bool = False, may_promote: bool = True) -> None:
        if backend.read_only and not dry_run:
            raise ReadOnly
        self.report = MiningReport(dry_run)
        self._backend = backend
        self._memories = backend.context.source(RemnicSource).memories
        self._trajectories = backend.context.source(RemnicSource).trajectories
        self._config = load_procedural(backend.settings, backend.places)
        self._may_promote = may_promote
        self._redact = partial(redact, extra=backend.rules.secret)
        self._remembered: dict[str, Trajectory] = {}
        self._refreshes: dict[str, Plan] = {}
        self._promotions: dict[str, Plan] = {}

    def steps(self) -> Generator[Progress, None, None]:
        if not self._config.enabled or not self._config.min_occurrences:
            self.report.skipped = "minOccurrences_zero" if self._config.enabled else "procedural_disabled"
            return
        for namespace, store in layout.namespaces(self._memories.root).items():
            clusters = yield from self._clusters(store, namespace == layout.DEFAULT)
            self.report.runs += sum(len(cluster.runs) for cluster in clusters)
            if not clusters:
                continue
            known = miner.Known(self._memories, store)
            for done, cluster in enumerate(clusters):
                if self._qualifies(cluster) or done % 100 == 0:
                    yield Progress("Mining", done, len(clusters))
                try:
                    self._mine(cluster, store, known)
                except Refused as error:
                    self.report.failures.append(f"{quoted(cluster.lead.goal)}: {error}")
        yield from self._decide("refresh", self._refreshes, "", self.report.refreshed)
        yield from self._decide("promote", self._promotions, "autoPromoteEnabled", self.report.promoted)

    def _clusters(self, store: str, is_default: bool) -> Generator[Progress, None, list[Cluster]]:
        since = now() - self._config.lookback_days * DAY
        problems: list[str] = []
        recorded = self._trajectories.recorded(store, is_default)
        clusters = yield from miner.recorded_clusters(recorded, since, problems)
        if is_default:
            kept = (self._trajectories.read(file, problems) for file in self._trajectories.remembered())
            self._remembered = {run.id: run for run in kept if run}
            transcripts = transcripts_of(self._backend.places)
            clusters += yield from miner.transcript_clusters(
                transcripts, self._remembered.values(), since, self._redact, self._config.min_occurrences
            )
            problems += transcripts.problems
        self.report.notes += problems[:_MOST_NAMED]
        if others := len(problems[_MOST_NAMED:]):
            self.report.notes.append(f"Skipped {others:,} more.")
        return clusters

    def _qualifies(self, cluster: Cluster) -> bool:
        enough = len(cluster.runs) >= self._config.min_occurrences
        return enough and success_rate(cluster.runs) >= self._config.success_floor

    def _mine(self, cluster: Cluster, store: str, known: miner.Known) -> None:
        qualifies = self._qualifies(cluster)
        self.report.clusters += qualifies
        stored = known.procedure_for(cluster)
        if stored is None and qualifies:
            stored = self._write(cluster, store, known)
        elif stored and self._is_candidate(stored):
            self._plan_refresh(stored, cluster)
        if stored and qualifies and self._is_candidate(stored):
            self._plan_promotion(stored, cluster)

    @staticmethod
    def _is_candidate(stored: Stored[Memory]) -> bool:
        """Mined and still pending. Runs say nothing for what a person wrote or merged."""
        memory = stored.value
        return memory.status == PENDING and memory.source == MINER and layout.tier_of(stored.path) == "hot"

    def _write(self, cluster: Cluster, store: str, known: miner.Known) -> Stored[Memory] | None:
        if isinstance(memory := miner.draft(cluster, self._redact), str):
            self.report.notes.append(f"{quoted(cluster.lead.goal)} is not drafted: {memory}")
            return None
        file = self._memories.creation(memory, beside=store)
        stored = Stored(file.path, file.after or b"", self._memories.parse(file.path, file.after or b""))
        if not self.report.dry_run:
            with notices.cluster_lock(self._memories.root / store, cluster.hash):
                known.catch_up()
                if known.procedure_for(cluster):
                    return None
                self._remember(cluster, memory.attributes["trajectory_ids"])
                self._backend.stores.write(file)
            # The file stands either way, and Remnic finds it once its cache has lapsed.
            with suppress(OSError, Refused):
                self._memories.announce(file, ACTOR, "mined")
            with self._backend.lock:
                self._backend.queues.reread([self._memories.key(file.path)])
        known.add([stored])
        self.report.written[file.path] = stored.value
        return stored

    def _remember(self, cluster: Cluster, named: str) -> None:
        for run in cluster.runs if cluster.from_transcripts else ():
            if run.id in named and self._remembered.get(run.id) != run:
                self._trajectories.remember(run)

    def _plan_refresh(self, stored: Stored[Memory], cluster: Cluster) -> None:
        """New runs, failures too, join the evidence. The body is never touched."""
        memory = stored.value
        if set(distinct(evidence(cluster.runs)["trajectory_ids"].split(","))) <= set(memory.trajectory_ids):
            return
        key = self._memories.key(stored.path)

        def refresh() -> Decision:
            if (current := next(self._memories.readable([stored.path]), None)) is None:
                raise Refused("It is gone.")
            earlier = self._trajectories.behind(stored.path, current.value.trajectory_ids)
            runs = {run.id: run for run in (*earlier, *cluster.runs)}
            attributes = evidence(sorted(runs.values(), key=lambda run: (run.recorded_at, run.id)))
            self._remember(cluster, attributes["trajectory_ids"])
            # Without a subject, since a decision about an item ends its deferral.
            return Decision(
                "refresh", title_of(memory), (), (self._memories.with_attributes(current, attributes),)
            )

        self._refreshes[key] = Plan(memory.id, title_of(memory), refresh)

    def _plan_promotion(self, stored: Stored[Memory], cluster: Cluster) -> None:
        config, memory, key = self._config, stored.value, self._memories.key(stored.path)
        if (
            not (self._may_promote and config.auto_promote)
            or len(cluster.runs) < config.auto_promote_occurrences
        ):
            return
        with self._backend.lock:
            objection = self._objection(key, memory, cluster)
        if objection:
            self.report.notes.append(f"{memory.id} is left for review: {objection}.")
            return

        def promote() -> Decision:
            self._backend.queues.reread([key])
            item, kind = self._backend.queues.get(key), self._backend.kinds["procedure"]
            if (
                item is None
                or item.status != "pending"
                or kind.load(self._memories, item).value.body != memory.body
            ):
                raise Refused("It was changed meanwhile.")
            return kind.decide("promote", item, Options())

        self._promotions[key] = Plan(memory.id, title_of(memory), promote)

    def _objection(self, key: str, memory: Memory, cluster: Cluster) -> str:
        backend, history = self._backend, self._backend.journal.history
        if flags := [concern.flag for concern in procedure_concerns(backend.queues.flagger, memory.body)]:
            return f"it is flagged {listed(dict.fromkeys(flags))}"
        successes = sum(run.outcome_kind == "success" for run in cluster.runs)
        if successes < self._config.success_floor * len(cluster.runs):
            return "too many of its runs were only partial"
        if gap := next(gaps(parse_procedure(memory.body).steps, cluster.runs), ""):
            return gap
        if backend.queues.pending.due(key):
            return "it is deferred"
        undone = (step.id for step in history.steps() if step.action == "promote" and step.undone)
        if any(entry.action in ("demote", "reopen") for entry in history.about(key)) or any(
            entry.undone and key in entry.subjects for step in undone for entry in history.entries(step)
        ):
            return "an operator sent it back"
        return ""

    def _decide(
        self, action: str, plans: dict[str, Plan], reason: str, done: list[str]
    ) -> Iterator[Progress]:
        if self.report.dry_run:
            done += (plan.id for plan in plans.values())
            return
        job = self._backend.decisions.apply(action, list(plans.values()), reason, actor=ACTOR)
        try:
            yield from job.steps
        finally:
            done += (entry.id for entry in job.outcome.done)
            self.report.failures += (f"{failed.id}: {failed.error}" for failed in job.outcome.failed)
