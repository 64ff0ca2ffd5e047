"""Samples of what proofreading finds. They go through the real checks, and no model is asked."""

from reclaw_tui.demo.week import WEEK
from reclaw_tui.model.clock import now
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.proposals.folder import SAMPLE
from reclaw_tui.workflows.proofreading.filing import Report, file_findings
from reclaw_tui.workflows.proofreading.prompts import whole
from reclaw_tui.workflows.proofreading.sheets import in_order, scopes_of, sheet_of


def write_proposals(backend: Backend) -> None:
    files = (file for scope in scopes_of(backend) for file in scope.files)
    sheets = in_order([sheet for file in files for sheet in sheet_of(backend, file, None)], ())

    def cited(quote: str) -> dict[str, object]:
        lines = ((sheet, number) for sheet in sheets for number in sheet.places)
        return next(
            {"file": one.name, "line": n, "quote": quote} for one, n in lines if quote in one.lines[n - 1]
        )

    findings = [
        {"replacement": None, **sample, **cited(sample["quote"]), "evidence": cited(sample["evidence"])}
        for sample in WEEK["proposals"]
    ]
    file_findings(backend, whole(sheets), findings, Report(), SAMPLE, now() - 2 * 3600)
