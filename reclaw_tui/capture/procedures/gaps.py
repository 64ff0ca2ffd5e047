"""Where a procedure says less than its runs did. Such a one is for a person to judge."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from reclaw_tui.capture.procedures.clusters import RUN_PREFIX
from reclaw_tui.capture.procedures.commands import links_of, matters, plainly, program_of, shape_of
from reclaw_tui.capture.procedures.placeholders import PLACEHOLDER, fits
from reclaw_tui.capture.procedures.steps import exemplary, sentences_of
from reclaw_tui.model.memories import Step, Trajectory
from reclaw_tui.text.phrases import listed, quoted
from reclaw_tui.text.words import stems

_BLANK = rf"{PLACEHOLDER}|(?i:[\[<]redacted)"
_MOST_NAMED = 3


def gaps(steps: Sequence[Step], runs: Sequence[Trajectory]) -> Iterator[str]:
    for number, step in enumerate(steps, 1):
        if re.search(_BLANK, f"{step.intent} {step.tool_call}"):
            yield f"step {number} has a placeholder"
            break
    runs = exemplary(runs)
    missed = [
        _commands_missed(steps, run) if run.id.startswith(RUN_PREFIX) else _actions_missed(steps, run)
        for run in runs
    ]
    counts = Counter(clue for run in missed for clue in run)
    examples = {clue: text for run in missed for clue, text in run.items()}
    if left_out := [*dict.fromkeys(examples[clue] for clue in counts if counts[clue] * 2 > len(runs))]:
        yield f"its steps leave out what most runs did: {listed(map(quoted, left_out[:_MOST_NAMED]))}"


def _commands_missed(steps: Sequence[Step], run: Trajectory) -> dict[object, str]:
    """Each under its program and under its place, since runs may do one thing with different programs."""
    worked = set(map(shape_of, run.commands))
    calls = [plainly(link) for step in steps for link in links_of(step.tool_call)]
    waiting, unspent = dict(enumerate(calls)), Counter(run.commands)
    missed: dict[object, str] = {}
    place = -1
    for command in run.action.split("\n"):
        unspent[command] -= 1
        # A try that failed and then worked is one step.
        if unspent[command] < 0 and shape_of(command) in worked:
            continue
        for link in links_of(command):
            step = next((number for number, call in waiting.items() if fits(call, plainly(link))), None)
            if step is not None:
                del waiting[step]
                place = step
            elif matters(link):
                missed[program_of(link)] = missed[place] = link
    return missed


def _actions_missed(steps: Sequence[Step], run: Trajectory) -> dict[object, str]:
    """Each under its verb."""
    said = {stem for step in steps for stem in stems(f"{step.intent} {step.tool_call}")}
    actions = ((stems(sentence), sentence) for sentence in sentences_of(run.action))
    return {own[0]: sentence for own, sentence in actions if own and own[0] not in said}
