"""Loading the memory systems by name. Nothing else outside a system's package and commands imports one."""

from collections.abc import Generator, Sequence
from importlib import import_module
from typing import Any, Protocol

from reclaw_tui.model.items import Progress
from reclaw_tui.model.logs.transcripts import Transcripts
from reclaw_tui.model.memories import ProcedureMatch
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.discovery.systems import SYSTEMS
from reclaw_tui.storage.settings import Settings
from reclaw_tui.text.phrases import abbreviated


def sources_of(places: Places, settings: Settings) -> tuple[list[str], dict[str, str]]:
    """The classes of those that are set up here; and by the name of each of the others, how to turn it on."""
    classes, off = [], dict[str, str]()
    for name, source, home, setting, advice in SYSTEMS:
        is_flagged = setting == "omegaclaw.dir" and places.omegaclaw
        if home and name not in places.agents:
            absent = places.absent.get(name)
            off |= {name: f"There is no {name} here: {abbreviated(absent)} was not found."} if absent else {}
        elif setting and not (is_flagged or (settings[setting] and str(settings[setting]).strip())):
            off[name] = advice
        else:
            classes.append(f"reclaw_tui.sources.{source}")
    return classes, off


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
