"""From runs to the steps that they have in common, and back to which steps each run took."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from reclaw_tui.capture.procedures.clusters import RUN_PREFIX
from reclaw_tui.capture.procedures.commands import links_of, matters, plainly, program_of, shape_of
from reclaw_tui.capture.procedures.placeholders import PLACEHOLDER, fits, generalised, without_numbers
from reclaw_tui.model.memories import Step, Trajectory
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


def sentences_of(text: str) -> list[str]:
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


def _aligned(
    runs: Sequence[Sequence[str]], gist: Callable[[str], str], kin: Callable[[str], str]
) -> list[list[str]]:
    """The common steps, each as the runs spelled it.

    What has no equal in enough runs is matched by `kin`, its program or verb, if it has one.
    """
    marked = [_marks([gist(text) for text in run]) for run in runs]
    equal = set(_common(marked))
    loose: dict[Mark, list[tuple[int, int, Mark | None]]] = defaultdict(list)
    for number, marks in enumerate(marked):
        seen: Counter[str] = Counter()
        after = None
        for mark, position in marks.items():
            if mark in equal:
                after = mark
            elif name := kin(runs[number][position]):
                loose[f"\0{name}", seen[name]].append((number, position, after))
                seen[name] += 1
    for mark, found in loose.items():
        shared = set.intersection(*(set(runs[number][position].split()) for number, position, _ in found))
        # Strays may share a program by chance, but then neither their place nor their arguments.
        if len(shared) > 1 or len({after for _, _, after in found}) == 1:
            for number, position, _ in found:
                marked[number][mark] = position
    return [
        [run[marks[mark]] for run, marks in zip(runs, marked, strict=True) if mark in marks]
        for mark in _common(marked)
    ]


def exemplary(runs: Sequence[Trajectory]) -> list[Trajectory]:
    """The successes; with the partial runs too, where one run alone would set the pattern."""
    successes = [run for run in runs if run.outcome_kind == "success"]
    fair = [run for run in runs if run.outcome_kind in ("success", "partial")]
    return (successes if len(successes) > 1 else fair or list(runs))[-_RUNS_READ:]


def _commands_of(runs: Sequence[Trajectory]) -> list[list[str]]:
    """What each run did, with a chain taken apart where another run took its links one by one."""
    proven = {shape_of(command) for run in runs if run.outcome_kind == "success" for command in run.commands}

    def done(run: Trajectory) -> Sequence[str]:
        # What failed in a partial run is still part of the job, if it worked in another.
        tried = run.action.split("\n")
        failed = proven.intersection(map(shape_of, tried)).difference(map(shape_of, run.commands))
        return [c for c in tried if c in run.commands or shape_of(c) in failed] if failed else run.commands

    def links(command: str) -> list[str]:
        parts = links_of(command)
        return [command] if proven.isdisjoint(map(shape_of, parts)) else parts

    return [[link for command in done(run) for link in links(command)] for run in runs]


def steps_from_commands(runs: Sequence[Trajectory]) -> tuple[Step, ...]:
    runs = exemplary(runs)
    shown = defaultdict(list)
    for run in runs:
        for command, result in zip(run.commands, run.results, strict=False):
            shown[command].append(result)
    steps = []
    for spellings in _aligned(_commands_of(runs), shape_of, lambda text: program_of(text) * matters(text)):
        command = _as_one(spellings)
        results = [result for spelling in dict.fromkeys(spellings) for result in shown[spelling]]
        expected = generalised(results) if len(set(map(without_numbers, results))) == 1 else ""
        steps.append(Step(_intent(command), "shell", command, expected))
    return tuple(steps)


def _as_one(spellings: Sequence[str]) -> str:
    usual = Counter(spellings).most_common(1)[0][0]
    if len(set(map(plainly, spellings))) == 1:
        return usual
    sudo = "sudo " * (usual.startswith("sudo ") and not usual.startswith("sudo -"))
    return sudo + generalised([spelling.removeprefix(sudo or "sudo ") for spelling in spellings])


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
    runs = exemplary(runs)
    actions = [sentences_of(run.action) for run in runs]
    intents = [
        spellings[-1] if len(set(map(str.casefold, spellings))) == 1 else generalised(spellings)
        for spellings in _aligned(actions, str.casefold, lambda sentence: "".join(stems(sentence)[:1]))
    ]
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
    own = frozenset(stems(step.intent.replace(PLACEHOLDER, " ")))
    return bool(own) and len(own & told) >= 0.6 * len(own)


def _take(call: str, shapes: list[str]) -> bool:
    """Strikes out the first command that is this call."""
    pattern = shape_of(call)
    for shape in shapes:
        if shape == pattern or (PLACEHOLDER in call and fits(pattern, shape)):
            shapes.remove(shape)
            return True
    return False


def steps_taken(steps: Sequence[Step], run: Trajectory) -> list[int]:
    """The numbers of the steps that a run carried out."""
    shapes = [shape_of(link) for command in run.commands for link in links_of(command)]
    told = [frozenset(stems(sentence)) for sentence in sentences_of(run.action)]
    taken = []
    for number, step in enumerate(steps, 1):
        if step.tool_call and run.id.startswith(RUN_PREFIX):
            took = all(_take(link, shapes) for link in links_of(step.tool_call))
        else:
            took = any(_says(step, words) for words in told) or (step.tool_call or "\0") in run.action
        taken += [number] * took
    return taken


def is_observation(step: Step, runs: Sequence[Trajectory]) -> bool:
    """Remnic's miner lists what a run showed as though it were something to do."""
    intent = step.intent.rstrip(".")
    return any(intent in sentences_of(f"{run.observation}\n{run.outcome}") for run in runs[-_RUNS_READ:])
