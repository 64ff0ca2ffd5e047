"""A procedure's steps, where it came from, and the runs that support it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from reclaw_tui.model.detail import Alert, Block, Heading, Line, section
from reclaw_tui.model.items import Item
from reclaw_tui.model.memories import Memory, Step, Trajectory
from reclaw_tui.review.flagging import Concern
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import is_undecided
from reclaw_tui.stores.remnic.procedure_body import parse_procedure
from reclaw_tui.text.phrases import counted, listed

_OUTCOME_TONES = {"success": "good", "partial": "warning", "failure": "danger", "unknown": "muted"}
_RUNS_SHOWN = 20


def procedure_detail(
    item: Item, memory: Memory, runs: Sequence[Trajectory], concerns: Sequence[Concern]
) -> list[Block]:
    procedure = parse_procedure(memory.body)
    facts = (
        f"from {memory.source} {blocks.ago(memory.created_at)}",
        f"confidence {memory.confidence:.2g}",
        memory.namespace and f"namespace {memory.namespace}",
    )
    origin = (
        memory.tags and f"tags: {', '.join(memory.tags)}",
        memory.merged_from and f"merged from {listed(memory.merged_from)}",
        memory.superseded_by and f"superseded by {memory.superseded_by}",
        item.path,
    )
    shown: list[Block] = [
        Heading(procedure.title or item.title, facts),
        *blocks.alerts(concerns),
        *map(Alert, memory.caveats),
        *section("Steps", *_steps(procedure.steps)),
        *_evidence(memory, runs),
    ]
    if is_undecided(item):
        if memory.expires_at:
            shown.append(
                Alert(f"Due for deletion by Remnic {blocks.ago(memory.expires_at)}, unless it is promoted.")
            )
        retired = " Its sources are superseded." if memory.merged_from else ""
        shown += section("If promoted", f"The agent is given it when it starts a task like this.{retired}")
    return shown + section("", *(blocks.muted(line) for line in origin if isinstance(line, str) and line))


def _steps(steps: Sequence[Step]) -> Iterator[Line]:
    for number, step in enumerate(steps, 1):
        yield Line(step.intent + (" (optional)" if step.optional else ""), f"{number}.")
        if step.tool_call:
            yield Line(
                step.tool_call,
                "$" if step.tool_kind == "shell" else f"{step.tool_kind}:",
                "command",
                indent=3,
            )
        if step.expected:
            yield blocks.muted(step.expected, "expect", indent=3)


def _evidence(memory: Memory, runs: Sequence[Trajectory]) -> list[Block]:
    if not memory.trajectory_ids:
        return section("Runs", blocks.muted("None on record: it was written down, not mined from runs."))
    outcomes = Counter(run.outcome_kind for run in runs)
    tally = ", ".join(f"{outcomes[kind]} {kind}" for kind in _OUTCOME_TONES if outcomes[kind])
    lines = [
        Line(
            f"{run.outcome} ({blocks.ago(run.recorded_at)})",
            f"{run.outcome_kind:<7}",
            _OUTCOME_TONES[run.outcome_kind],
        )
        for run in reversed(runs[-_RUNS_SHOWN:])
    ]
    if earlier := len(runs) - len(lines):
        lines.append(blocks.muted(f"and {earlier} earlier"))
    if missing := len(memory.trajectory_ids) - len(runs):
        lines.append(blocks.muted(f"{counted(missing, 'run')} that it names can no longer be found."))
    return section(f"Runs: {tally}" if tally else "Runs", *lines)
