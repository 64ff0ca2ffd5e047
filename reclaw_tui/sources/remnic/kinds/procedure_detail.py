"""A procedure's steps, where it came from, and the runs that support it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from reclaw_tui.capture.procedures.body import parse_procedure
from reclaw_tui.capture.procedures.gaps import gaps
from reclaw_tui.capture.procedures.steps import is_observation, steps_taken
from reclaw_tui.model.detail import Alert, Block, Heading, Line, section
from reclaw_tui.model.items import Item
from reclaw_tui.model.memories import Memory, Step, Trajectory
from reclaw_tui.review.judging.flagging import Flagger, guarded
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import is_undecided
from reclaw_tui.sources.remnic.kinds.memory_detail import effects, facts_of, origin, warnings
from reclaw_tui.sources.remnic.procedures import plugin_recall
from reclaw_tui.sources.remnic.procedures.concerns import procedure_concerns
from reclaw_tui.text.phrases import counted, quoted
from reclaw_tui.text.safe import collapse

_OUTCOME_TONES = {"success": "good", "partial": "warning", "failure": "danger", "unknown": "muted"}
_SHOWN_OF_EACH = 10
_STEPS_CHECKED = 100


def procedure_detail(
    item: Item, memory: Memory, runs: Sequence[Trajectory], flagger: Flagger, twin: Item | None
) -> list[Block]:
    procedure = parse_procedure(memory.body)
    live = is_undecided(item) or item.status == "active"
    shown: list[Block] = [
        Heading(procedure.title or item.title, facts_of(memory)),
        *blocks.alerts(procedure_concerns(flagger, memory.body) if live else ()),
        *warnings(item, memory, "promoted"),
    ]
    if twin:
        message = f"Nearly the same as {quoted(twin.title)}, which is {twin.status}. Merge makes them one."
        shown.append(Alert(message, (blocks.muted(twin.id),)))
    lacking = gaps(procedure.steps[:_STEPS_CHECKED], runs) if live else ()
    cautions = (Line(f"{gap[0].upper()}{gap[1:]}.", "!", "warning") for gap in lacking)
    shown += section("Steps", *_steps(procedure.steps, runs, flagger), *cautions)
    shown += _evidence(memory, procedure.steps, runs)
    if live:
        shown += _as_given(item, memory)
    return shown + origin(item, memory)


def _steps(steps: Sequence[Step], runs: Sequence[Trajectory], flagger: Flagger) -> Iterator[Line]:
    for number, step in enumerate(steps, 1):
        text, checked = "\n".join((step.intent, step.tool_call, step.expected)), number <= _STEPS_CHECKED
        dangers = guarded(flagger.of_text(text)) if checked else {}
        yield Line(step.intent + " (optional)" * step.optional, f"{number}.", "danger" if dangers else "")
        if step.tool_call:
            lead = "$" if step.tool_kind == "shell" else f"{step.tool_kind}:"
            yield Line(step.tool_call, lead, "command", indent=3)
        if step.expected:
            yield blocks.muted(step.expected, "expect", indent=3)
        for flag, reason in dangers.items():
            yield Line(f"{flag}: {reason}", "!", "danger", indent=3)
        if checked and is_observation(step, runs):
            yield Line("what a run showed, not something to do", "?", "warning", indent=3)


def _numbers(taken: Sequence[int]) -> str:
    """`steps 1-3, 5`"""
    runs = ([n for _, n in group] for _, group in groupby(enumerate(taken), lambda pair: pair[1] - pair[0]))
    spans = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"step{'s' * (len(taken) > 1)} {spans}" if taken else "none of the steps"


def _evidence(memory: Memory, steps: Sequence[Step], runs: Sequence[Trajectory]) -> list[Block]:
    if not memory.trajectory_ids:
        return section("Runs", blocks.muted("None on record: it was written down, not mined from runs."))
    outcomes = Counter(run.outcome_kind for run in runs)
    tally = ", ".join(f"{outcomes[kind]} {kind}" for kind in _OUTCOME_TONES if outcomes[kind])
    lines = []
    for kind, tone in _OUTCOME_TONES.items():
        alike = [run for run in reversed(runs) if run.outcome_kind == kind]
        for run in alike[:_SHOWN_OF_EACH]:
            took = _numbers(steps_taken(steps[:_STEPS_CHECKED], run))
            lines.append(Line(f"{blocks.ago(run.recorded_at)}, {took}: {run.outcome}", f"{kind:<7}", tone))
            if kind != "success" and run.observation != run.outcome:
                lines.append(blocks.muted(run.observation, indent=8))
            if collapse(run.goal).casefold()[:100] not in memory.body.casefold():
                lines.append(blocks.muted(run.goal, "asked", indent=8))
        if earlier := len(alike[_SHOWN_OF_EACH:]):
            lines.append(blocks.muted(f"and {earlier} earlier", indent=8))
    if outcomes["partial"]:
        lines.append(Line("The miner counts a partial run as a success.", "!", "warning"))
    if missing := len(memory.trajectory_ids) - len(runs):
        lines.append(blocks.muted(f"{counted(missing, 'run')} that it names can no longer be found."))
    return section(f"Runs: {tally}" if tally else "Runs", *lines)


def _as_given(item: Item, memory: Memory) -> list[Block]:
    excerpt, lines = plugin_recall.excerpt(memory), []
    if (lost := len(collapse(memory.body)) - plugin_recall.SHOWN) > 0:
        cut = f"Remnic cuts it at {plugin_recall.SHOWN} characters: the agent never sees the last {lost:,}."
        lines.append(Line(cut, "!", "warning"))
    if not is_undecided(item):
        return section("Remnic shows the agent", blocks.muted(excerpt), *lines, restates=not lines)
    return [
        *section("If promoted, Remnic shows the agent", blocks.muted(excerpt), *lines, restates=not lines),
        *section("If promoted", *effects(memory)),
    ]
