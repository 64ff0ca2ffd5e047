"""From runs to the steps that they have in common, and back to which steps each run took."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from reclaw_tui.model.memories import Step, Trajectory
from reclaw_tui.procedures.clusters import RUN_PREFIX
from reclaw_tui.procedures.commands import generalised, shape_of
from reclaw_tui.text.safe import collapse
from reclaw_tui.text.words import stems

_BREAK = re.compile(r"(?<=[.!?;])\s+|\n|(?<=[。！？；])")
_BULLET = re.compile(r"\A(?:[-*#]+\s+|\d+[.)](?:\s+|\Z))+")
# A step is one that this share of the runs took.
_COMMON = 0.75
_RUNS_READ = 40
_MOST_STEPS = 30
_WORDS_NAMED = 4

# An action's gist, and how many times it came before in its run.
Mark = tuple[str, int]


def _sentences(text: str) -> list[str]:
    pieces = (_BULLET.sub("", collapse(piece)).rstrip(".;。；") for piece in _BREAK.split(text))
    return list(filter(None, pieces))


def _marks(gists: Sequence[str]) -> dict[Mark, int]:
    """Each with its position."""
    seen: Counter[str] = Counter()
    marks = {}
    for position, gist in enumerate(gists):
        marks[gist, seen[gist]] = position
        seen[gist] += 1
    return marks


def _common(runs: Sequence[dict[Mark, int]]) -> list[Mark]:
    """In the order in which most runs took them."""
    counts = Counter(mark for run in runs for mark in run)
    common = [mark for mark, count in counts.items() if count >= _COMMON * len(runs)][:_MOST_STEPS]

    def precedes(first: Mark, second: Mark) -> bool:
        return (
            sum(1 if run[first] < run[second] else -1 for run in runs if first in run and second in run) > 0
        )

    return sorted(common, key=lambda mark: sum(precedes(other, mark) for other in common))


def _exemplary(runs: Sequence[Trajectory]) -> list[Trajectory]:
    """The successes; with the partial runs too, where one run alone would set the pattern."""
    successes = [run for run in runs if run.outcome_kind == "success"]
    fair = [run for run in runs if run.outcome_kind in ("success", "partial")]
    return (successes if len(successes) > 1 else fair or list(runs))[-_RUNS_READ:]


def steps_from_commands(runs: Sequence[Trajectory]) -> tuple[Step, ...]:
    runs = _exemplary(runs)
    marked = [_marks([shape_of(command) for command in run.commands]) for run in runs]
    steps = []
    for mark in _common(marked):
        taken = [(run, marks[mark]) for run, marks in zip(runs, marked, strict=True) if mark in marks]
        command = generalised([run.commands[position] for run, position in taken])
        results = ["".join(run.results[position : position + 1]) for run, position in taken]
        expected = generalised(results) if len(set(map(shape_of, results))) == 1 else ""
        steps.append(Step(_intent(command), "shell", command, expected))
    return tuple(steps)


def _intent(command: str) -> str:
    """`Run systemctl restart nginx`: the command's first plain words."""
    named: list[str] = []
    for word in re.sub(r"\Acd \S+ && ", "", command).removeprefix("sudo ").split()[:_WORDS_NAMED]:
        if named and not re.fullmatch(r"\w[\w.-]*", word):
            break
        named.append(word)
    return f"Run {' '.join(named)}"


def steps_from_summaries(runs: Sequence[Trajectory]) -> tuple[Step, ...]:
    """The actions are the steps. What a success showed is what to expect after the last."""
    runs = _exemplary(runs)
    actions = [_sentences(run.action) for run in runs]
    marked = [_marks([sentence.casefold() for sentence in sentences]) for sentences in actions]
    wording = {sentence.casefold(): sentence for sentences in actions for sentence in sentences}
    intents = [wording[gist] for gist, _ in _common(marked)]
    typical = sorted(actions, key=len)[len(actions) // 2]
    # Runs that are told in different words have little in common, so one of them speaks for all.
    if len(intents) < min(2, len(typical)) or len(intents) * 2 < len(typical):
        intents = typical[:_MOST_STEPS]
    steps = [Step(intent) for intent in intents]
    seen = Counter(collapse(run.observation) for run in runs if run.outcome_kind == "success")
    if steps and seen:
        steps[-1] = replace(steps[-1], expected=seen.most_common(1)[0][0].rstrip("."))
    return tuple(steps)


def _says(step: Step, told: frozenset[str]) -> bool:
    own = frozenset(stems(step.intent))
    return bool(own) and len(own & told) >= 0.6 * len(own)


def steps_taken(steps: Sequence[Step], run: Trajectory) -> list[int]:
    """The numbers of the steps that a run carried out."""
    shapes = Counter(map(shape_of, run.commands))
    told = [frozenset(stems(sentence)) for sentence in _sentences(run.action)]
    taken = []
    for number, step in enumerate(steps, 1):
        if step.tool_call and run.id.startswith(RUN_PREFIX):
            shapes[shape_of(step.tool_call)] -= 1
            took = shapes[shape_of(step.tool_call)] >= 0
        else:
            took = any(_says(step, words) for words in told) or (step.tool_call or "\0") in run.action
        taken += [number] * took
    return taken


def is_observation(step: Step, runs: Sequence[Trajectory]) -> bool:
    """Remnic's miner lists what a run showed as though it were something to do."""
    intent = step.intent.rstrip(".")
    return any(intent in _sentences(f"{run.observation}\n{run.outcome}") for run in runs[-_RUNS_READ:])
