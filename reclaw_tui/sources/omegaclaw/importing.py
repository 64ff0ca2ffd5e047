"""Making pending drafts of OmegaClaw's memories."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from reclaw_tui.capture.statement import said_at, statement_draft
from reclaw_tui.model.clock import iso, local
from reclaw_tui.model.errors import Refused, StoreError
from reclaw_tui.model.items import Item, Progress
from reclaw_tui.model.records import Draft
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.listing import Listed
from reclaw_tui.sources.omegaclaw.items import redacted_turn
from reclaw_tui.sources.omegaclaw.layout import DATABASE, MEMORIES
from reclaw_tui.sources.omegaclaw.source import OmegaClawMemories
from reclaw_tui.storage.disk.folder import version_of
from reclaw_tui.text.dates import without_stamps
from reclaw_tui.text.safe import shorten
from reclaw_tui.text.union import wording_of


@dataclass
class OmegaClawImport:
    backend: Backend
    drafts: list[Item] = field(default_factory=list)
    # Memories that have a draft already, whatever was decided about it.
    present: int = 0
    # Rows that the agent did not remember: pieces of files, their markers, and blank ones.
    ignored: int = 0
    # The cause, by the memory's id.
    failed: dict[str, str] = field(default_factory=dict)

    def steps(self) -> Iterator[Progress]:
        """Raises UsageError if OmegaClaw is not set up, and StoreError if its memories cannot be read."""
        backend = self.backend
        yield from backend.memory.refresh(backend.memory.chosen([MEMORIES]))
        source = backend.context.source(OmegaClawMemories)
        among = source.listing()
        if problem := source.folder.problems.get(DATABASE):
            raise StoreError(problem)
        self.ignored = len(among.rows) - len(among.compared)
        earlier = backend.queues.item_cache.of_kind("draft")
        rejected = {item.source for item in earlier if item.status == "rejected"}
        titled: dict[str, list[Item]] = {}
        for item in earlier:
            titled.setdefault(wording_of(without_stamps(item.title)), []).append(item)
        for done, row in enumerate(among.compared):
            try:
                draft = self._draft(row)
            except Refused as error:
                self.failed[row.id] = str(error)
                continue
            if (
                row.id in among.originals
                or backend.stores.drafts.stamp(backend.stores.drafts.path_of(draft.id))
                or draft.content.source in rejected
                or any(_holds(item, draft) for item in titled.get(wording_of(draft.title), ()))
            ):
                self.present += 1
            else:
                self.drafts.append(backend.add_draft(self._with_origin(draft, row)))
            yield Progress("Drafting", done, len(among.compared))

    def _draft(self, row: Listed) -> Draft:
        """Its id comes from its redacted words: it outlasts an edit, and tells nothing of a secret."""
        draft = statement_draft(row.text, f"{MEMORIES}:{row.id}", self.backend.rules.secret)
        words = wording_of(draft.content.text)
        return replace(draft, id="draft_" + version_of(f"{MEMORIES} {words}".encode())[:12])

    def _with_origin(self, draft: Draft, row: Listed) -> Draft:
        text, time = row.text, row.created
        maker = self.backend.context.source(OmegaClawMemories).history().maker_of(text, time)
        message = redacted_turn(maker, self.backend.rules.secret).message if maker else ""
        note = f"OmegaClaw remembered it on {local(time)}" if time else "OmegaClaw remembered it"
        note += f", in answer to: {shorten(message, 300)}" if message else "."
        noted = replace(draft, notes=(*draft.notes, note), said_at=iso(time) if time else "")
        return said_at(self.backend.places, noted, time)


def _holds(item: Item, draft: Draft) -> bool:
    held = wording_of(without_stamps(item.text))
    return all(wording_of(line) in held for line in draft.text.split("\n"))
