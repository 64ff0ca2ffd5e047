"""The procedures that the agent is given when it starts a task."""

from collections.abc import Sequence
from dataclasses import dataclass

from reclaw_tui.capture.procedures import gate, matching
from reclaw_tui.capture.procedures.body import parse_procedure
from reclaw_tui.model.memories import Memory, ProcedureMatch
from reclaw_tui.sources.remnic.files.layout import store_of
from reclaw_tui.sources.remnic.files.memories import Memories
from reclaw_tui.sources.remnic.procedures import plugin_recall
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.procedure_settings import load_procedural
from reclaw_tui.storage.settings import Settings
from reclaw_tui.text.chat.wrappers import unwrap
from reclaw_tui.text.safe import collapse

_LONGEST = 2000


@dataclass(frozen=True, slots=True)
class Recalled:
    enabled: bool
    starts_task: bool
    matches: Sequence[ProcedureMatch] = ()

    @property
    def block(self) -> str:
        """Blank when there is nothing to give."""
        parts = [f"### {m.memory.id} (match {m.score:.2f})\n\n{m.text}" for m in self.matches]
        return "\n\n".join(("## Relevant procedures", *parts)) if parts else ""


def starts_task(prompt: str, ranking: str) -> bool:
    return plugin_recall.starts_task(prompt) if ranking == "plugin" else bool(gate.requested(unwrap(prompt)))


def choose(prompt: str, procedures: Sequence[Memory], ranking: str, limit: int) -> list[ProcedureMatch]:
    if ranking == "plugin":
        scores, text = [plugin_recall.score(prompt, memory) for memory in procedures], plugin_recall.excerpt
    else:
        scores, text = matching.scores(unwrap(prompt), procedures), _whole
    ranked = sorted(zip(scores, procedures, strict=True), key=lambda pair: -pair[0])
    return [ProcedureMatch(memory, score, text(memory)) for score, memory in ranked[:limit] if score]


def recall_procedures(
    prompt: str, places: Places, settings: Settings, ranking: str = "", namespace: str = ""
) -> Recalled:
    """It needs no backend, and reads no memory unless the prompt starts a task."""
    config, ranking = load_procedural(settings, places), ranking or settings["recall.ranking"]
    store = store_of(places.memory.path, namespace)
    if not (starts := starts_task(prompt, ranking)) or not config.enabled:
        return Recalled(config.enabled, starts)
    found = (stored.value for stored in Memories(places.memory.path).procedures(store))
    active = [memory for memory in found if memory.status == "active"]
    return Recalled(True, True, choose(prompt, active, ranking, config.recall_max))


def _whole(memory: Memory) -> str:
    """A step a line. Half a command is worse than none, so a long procedure is cut between steps."""
    procedure = parse_procedure(memory.body)
    lines = [collapse(procedure.title)[:_LONGEST]]
    for number, step in enumerate(procedure.steps, 1):
        line = "".join(
            (
                f"{number}. {step.intent}{' (optional)' * step.optional}",
                step.tool_call and f": `{step.tool_call}`",
                step.expected and f" (expect: {step.expected})",
            )
        )
        if sum(map(len, lines)) + len(line) > _LONGEST:
            lines.append(f"… It has {len(procedure.steps)} steps: read the whole of it before starting.")
            break
        lines.append(line)
    return "\n".join(lines)
