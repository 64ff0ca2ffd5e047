"""What an agent's tools may do with procedures: count them, and run the miner."""

from typing import Any

from reclaw_tui.model.agents import Caller
from reclaw_tui.review.backend import Backend
from reclaw_tui.sources.remnic.procedures.mining import Mining
from reclaw_tui.sources.remnic.procedures.stats import procedure_stats
from reclaw_tui.sources.remnic.source import RemnicSource
from reclaw_tui.storage.procedure_settings import load_procedural


def stats(backend: Backend, caller: Caller, namespace: str) -> dict[str, Any]:
    return procedure_stats(
        backend.context.source(RemnicSource).memories,
        load_procedural(backend.settings, backend.places),
        namespace,
    )


def mine(backend: Backend, caller: Caller, dry_run: bool) -> dict[str, Any]:
    """Only counts, since what it writes is pending."""
    # autoPromoteEnabled is for the operator's own runs: an agent never promotes.
    mining = Mining(backend, dry_run=dry_run, may_promote=False)
    for _ in mining.steps():
        pass
    report = mining.report
    return {
        "clustersProcessed": report.clusters,
        "proceduresWritten": len(report.written),
        **({"skippedReason": report.skipped} if report.skipped else {}),
        "dryRun": dry_run,
        "message": report.summary,
    }
