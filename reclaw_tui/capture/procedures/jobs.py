"""Which runs from transcripts are of one job, however it was asked for.

Wording alone cannot say: "bounce the cache" and "restart redis" share no word, and "deploy to staging" and
"deploy to production" share most. So the commands decide, and the words confirm or veto.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from reclaw_tui.capture.procedures.commands import only_looks, shape_of, targets_of
from reclaw_tui.model.memories import Trajectory
from reclaw_tui.recall.index.fts import terms
from reclaw_tui.text.words import overlap

# A run is compared with this many runs of each of this many jobs.
_COMPARED = 6
# A command that this many jobs share says nothing about which one a run belongs to.
_COMMONPLACE = 100


@dataclass(frozen=True, slots=True)
class _Profile:
    run: Trajectory
    goal: frozenset[str]
    shapes: frozenset[str]
    # Those that change something.
    deeds: frozenset[str]
    vocabulary: frozenset[str]


def _words(text: str) -> frozenset[str]:
    return frozenset(term for term in terms(text) if term.isalpha())


def _profile(run: Trajectory) -> _Profile:
    shapes = frozenset(map(shape_of, run.action.split("\n")))
    deeds = frozenset(shape for shape in shapes if not only_looks(shape))
    return _Profile(run, _words(run.goal), shapes, deeds, _words(" ".join(deeds or shapes)))


def _has_own_target(one: _Profile, other: _Profile) -> bool:
    """Whether its request names something that its commands act on, and the other's never do."""
    return bool((one.goal & one.vocabulary) - other.goal - other.vocabulary)


def _likeness(one: _Profile, other: _Profile) -> float:
    """Zero for different jobs."""
    wording, shared = overlap(one.goal, other.goal), len(one.shapes & other.shapes)
    if _has_own_target(one, other) and _has_own_target(other, one):
        return 0.0
    deeds, common = overlap(one.deeds, other.deeds), len(one.deeds & other.deeds)
    # A run that failed stopped early, so it has only the start of the job's commands.
    cut_short = one.run.outcome_kind in ("failure", "unknown") and one.deeds and one.deeds <= other.deeds
    same = (
        wording == 1
        or (wording >= 0.5 and (common >= 1 or shared >= 2))
        or (
            wording > 0
            and (cut_short or (shared >= 2 and max(deeds, overlap(one.shapes, other.shapes)) >= 0.4))
        )
        or (common >= 2 and deeds >= 0.5)
    )
    return wording + deeds + shared / 100 if same else 0.0


def group_by_job(runs: Iterable[Trajectory]) -> list[list[Trajectory]]:
    """Each group is oldest first."""
    jobs: list[list[_Profile]] = []
    having: dict[object, set[int]] = defaultdict(set)
    # The successes go first: they show the whole of a job.
    for run in sorted(runs, key=lambda run: (run.outcome_kind != "success", run.recorded_at, run.id)):
        profile = _profile(run)
        clues = (profile.goal, *profile.shapes)
        near = Counter(job for clue in clues if len(having[clue]) < _COMMONPLACE for job in having[clue])
        likeliest = sorted(near, key=lambda job: (-near[job], job))[:_COMPARED]
        scores = {job: max(_likeness(profile, other) for other in jobs[job][:_COMPARED]) for job in likeliest}
        chosen = max((job for job in scores if scores[job]), key=scores.__getitem__, default=len(jobs))
        if chosen == len(jobs):
            jobs.append([])
        jobs[chosen].append(profile)
        for clue in clues:
            having[clue].add(chosen)
    return [sorted((p.run for p in job), key=lambda run: (run.recorded_at, run.id)) for job in jobs]


def split_by_target(job: list[Trajectory], enough: int) -> dict[tuple[str, ...], list[Trajectory]]:
    """One request may be run against staging and against production: each with enough runs is a job.

    The keys are what sets each apart. A job that stays whole has the empty key.
    """
    targets = {run.id: frozenset[str]().union(*map(targets_of, run.action.split("\n"))) for run in job}
    counts = Counter(targets[run.id] for run in job if run.outcome_kind == "success")
    usual = [target for target, count in counts.most_common() if count >= enough]
    if not any(usual):
        return {(): job}
    groups: dict[frozenset[str] | None, list[Trajectory]] = defaultdict(list)
    for run in job:
        own = targets[run.id]
        # A run that stopped early names less than its job does, and one with a stray command more.
        near = (target for target in usual if own <= target or (target and target <= own))
        groups[own if own in usual else next(near, None)].append(run)
    named = [frozenset[str]().union(*(targets[run.id] for run in runs)) for runs in groups.values()]
    shared = frozenset.intersection(*named)
    split: dict[tuple[str, ...], list[Trajectory]] = defaultdict(list)
    for (target, runs), names in zip(groups.items(), named, strict=True):
        split[tuple(sorted((names if target is None else target) - shared))] += runs
    return {key: sorted(runs, key=lambda run: (run.recorded_at, run.id)) for key, runs in split.items()}


def best_worded(runs: Sequence[Trajectory]) -> Trajectory:
    """The run whose request has most in common with the others' and with the commands."""
    counts = Counter(word for run in runs for word in _words(run.goal))

    def aptness(run: Trajectory) -> float:
        goal, done = _words(run.goal), _words(run.action)
        return sum(counts[word] - 1 + (word in done) for word in goal) / (len(goal) + 2)

    return max(runs, key=aptness)
