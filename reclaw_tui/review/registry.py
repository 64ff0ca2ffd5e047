"""The memory systems, by name. Nothing else outside a system's own package and commands names one."""

from collections.abc import Generator, Sequence
from importlib import import_module
from typing import Any, Protocol

from reclaw_tui.model.items import Progress
from reclaw_tui.model.memories import ProcedureMatch
from reclaw_tui.model.transcripts import Transcripts
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.settings import Settings

# In the order in which their results are shown among equals.
SOURCES = [
    "reclaw_tui.sources.totalreclaw.source:TotalReClawSource",
    "reclaw_tui.sources.remnic.source:RemnicSource",
    "reclaw_tui.sources.openclaw.notes.source:Notes",
    "reclaw_tui.sources.openclaw.channels.source:Channels",
    "reclaw_tui.sources.omegaclaw.source:OmegaClawMemories",
    "reclaw_tui.sources.omegaclaw.source:OmegaClawHistory",
    "reclaw_tui.sources.backboard.source:Backboard",
    "reclaw_tui.sources.session.source:SessionSource",
]
# These are loaded only where their agent is found. Of two that read one AGENTS.md, the first lists it.
FOUND = {
    "codex": "reclaw_tui.sources.codex.source:Codex",
    "claude-code": "reclaw_tui.sources.claude_code.source:ClaudeCode",
    "hermes": "reclaw_tui.sources.hermes.source:Hermes",
    "gemini": "reclaw_tui.sources.gemini.source:Gemini",
}


def sources_of(places: Places) -> list[str]:
    return [*SOURCES, *(source for name, source in FOUND.items() if name in places.agents)]


def load(name: str) -> Any:
    module, _, attribute = name.partition(":")
    return getattr(import_module(module), attribute)


# What only one system gives. A hook needs some of it without the time to open every source.


def transcripts_of(places: Places) -> Transcripts:
    transcripts: Transcripts = load("reclaw_tui.sources.openclaw.channels.transcripts:Transcripts")(places)
    return transcripts


def procedures_for(
    prompt: str, places: Places, settings: Settings, ranking: str = ""
) -> Sequence[ProcedureMatch]:
    recall = load("reclaw_tui.sources.remnic.procedures.recall:recall_procedures")
    return list(recall(prompt, places, settings, ranking).matches)


class MiningReport(Protocol):
    summary: str
    failures: list[str]
    notes: list[str]


class Mining(Protocol):
    report: MiningReport

    def steps(self) -> Generator[Progress, None, None]: ...


def mining(backend: object) -> Mining:
    job: Mining = load("reclaw_tui.sources.remnic.procedures.mining:Mining")(backend)
    return job
