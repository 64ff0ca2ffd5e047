"""Proposals, a file each in our own data folder, so that no agent's text lies among another's files."""

from dataclasses import asdict, dataclass, fields

from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.flags import DANGEROUS
from reclaw_tui.model.items import LONGEST_TITLE, Item, searchable
from reclaw_tui.review.judging.shapes import CAUSE
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.disk.folder import Stored, version_of
from reclaw_tui.storage.disk.json_files import FlatJsonFolder, dump_object, parse_object
from reclaw_tui.text.safe import shorten

KIND = "correction"
# In the place of a model, for the demo.
SAMPLE = "sample"
PENDING, ACCEPTED, REJECTED = _STATUSES = ("pending", "accepted", "rejected")
# Of a proposal about a file that is in every prompt, one that is read on demand, and a dated note.
IN_PROMPT, ON_DEMAND, DATED = range(3)


@dataclass(frozen=True, slots=True)
class Proposal:
    """This is a stored format: add fields, and change none."""

    id: str
    status: str
    created_at: str
    # The model, as the operator knows it.
    by: str
    kind: str
    reason: str
    rank: int
    # The entry: its source and project, its store's key, its file and its id.
    agent: str
    project: str
    folder: str
    path: str
    entry: str
    # The lines of it that are to change, from the number of the first. Without new ones, they go.
    line: int
    old: str
    new: str
    # The same of the entry that shows it, if there is one.
    evidence_folder: str = ""
    evidence_path: str = ""
    evidence_entry: str = ""
    evidence_line: int = 0
    evidence: str = ""

    def item(self, key: str, version: str, flags: tuple[str, ...]) -> Item:
        is_grouped = self.status == PENDING and self.evidence_entry and DANGEROUS.isdisjoint(flags)
        # A removal never hides among rewordings.
        cause = version_of(ascii((self.evidence_entry, self.evidence, not self.new)).encode())[:12]
        what = self.kind.capitalize() + ", remove" * (not self.new)
        return Item(
            key=key,
            id=self.id,
            kind=KIND,
            pane="drafts",
            title=shorten(f"{what}: {self.old.strip().removeprefix('- ')}", LONGEST_TITLE),
            status=self.status,
            # Drafts are listed newest first, so those of one run differ by their rank.
            created=(parse_time(self.created_at) or 0.0) - self.rank,
            version=version,
            category="proposal",
            source=self.by,
            flags=flags,
            members=(self.entry,),
            text=searchable(self.id, self.path, self.kind, self.old, self.new, self.reason),
            group_key=CAUSE + cause if is_grouped else "",
            # The first by rank stands for its group.
            worth=-self.rank,
            agent=self.agent,
            project=self.project,
        )


class Proposals(FlatJsonFolder[Proposal]):
    name = "own/proposals"

    def __init__(self, places: Places) -> None:
        super().__init__(places.history.parent / "proposals")

    def parse(self, path: str, content: bytes) -> Proposal:
        data = {**parse_object(content), "id": path.removesuffix(".json")}
        if odd := [field.name for field in fields(Proposal) if type(data.get(field.name)) is not field.type]:
            raise Unreadable(f"its {odd[0]} is missing, or of the wrong type")
        if data["status"] not in _STATUSES:
            raise Unreadable("its status is not known")
        return Proposal(**{field.name: data[field.name] for field in fields(Proposal)})

    def creation(self, proposal: Proposal) -> FileChange:
        return FileChange(self.name, f"{proposal.id}.json", None, dump_object(asdict(proposal)))

    def with_status(self, stored: Stored[Proposal], status: str) -> FileChange:
        return self.change(stored, dump_object({**parse_object(stored.content), "status": status}))
