"""From a model's findings to proposals that wait, and what has been read so far."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.proposals.folder import PENDING, REJECTED, Proposal, Proposals
from reclaw_tui.storage.disk.json_files import text_at
from reclaw_tui.storage.history.database import PROOFREAD
from reclaw_tui.storage.sqlite.database import Database
from reclaw_tui.text.phrases import abbreviated, counted
from reclaw_tui.text.safe import shorten
from reclaw_tui.workflows.proofreading.checks import Checks, Dropped
from reclaw_tui.workflows.proofreading.prompts import Part

_MOST_FINDINGS = 1000
_BEFORE = {PENDING: "a proposal for those lines waits already", REJECTED: "it was rejected before"}


@dataclass
class Report:
    characters: int = 0
    proposed: list[dict[str, object]] = field(default_factory=list)
    dropped: list[dict[str, object]] = field(default_factory=list)

    @property
    def dropped_in_words(self) -> list[str]:
        places = (
            f"{abbreviated(Path(str(one['path'])))}:{one['line']}" if one["path"] else "a part of the answer"
            for one in self.dropped
        )
        return [f"{place}, as {one['why']}." for place, one in zip(places, self.dropped, strict=True)]

    @property
    def summary(self) -> str:
        count, dropped = len(self.proposed), len(self.dropped)
        said = f"{counted(count, 'proposal')} {'waits' if count == 1 else 'wait'} in Drafts."
        failed = f" {counted(dropped, 'finding')} failed the checks." * bool(dropped)
        return (said if count else "Nothing is proposed.") + failed


class Read:
    """Digests of the lines and the parts that a model has read, and of the models that were agreed to."""

    def __init__(self, history: Database) -> None:
        self._history = history
        self.digests = {digest for (digest,) in history.select(PROOFREAD, f"SELECT digest FROM {PROOFREAD}")}

    def add(self, digests: Iterable[str]) -> None:
        if new := set(digests) - self.digests:
            with self._history.transaction() as db:
                db.executemany(f"INSERT OR IGNORE INTO {PROOFREAD} VALUES (?)", zip(new))
            self.digests |= new


def file_findings(
    backend: Backend, part: Part, findings: Sequence[object], report: Report, by: str, at: float
) -> list[Proposal]:
    """Call it with the lock held."""
    checks, folder = Checks(backend, part, by, at), Proposals(backend.places)
    filed: list[Proposal] = []
    for number, given in enumerate(findings):
        finding = given if isinstance(given, dict) else {}
        sheet, line = checks.sheet_named(name := text_at(finding, "file")), finding.get("line")
        where = {"path": str(sheet.location) if sheet else shorten(name, 200) or None}
        place: dict[str, object] = {**where, "line": line if type(line) is int else None}
        try:
            if number >= _MOST_FINDINGS or not finding:
                raise Dropped("it is no finding" if not finding else "there are too many")
            proposal = checks.proposal(finding)
            with suppress(Unreadable):
                if (before := folder.load(f"{proposal.id}.json")) and before.value.status in _BEFORE:
                    raise Dropped(_BEFORE[before.value.status])
            going = (one for one in filed if one.kind == proposal.kind == "repeated")
            if any(one.entry == proposal.evidence_entry for one in going):
                raise Dropped("the copy that would stay is to go too")
        except Dropped as error:
            report.dropped.append({**place, "why": str(error)})
            continue
        backend.stores.write(file := folder.creation(proposal))
        backend.queues.reread([folder.key(file.path)])
        report.proposed.append({"id": proposal.id, **place})
        filed.append(proposal)
    return filed
