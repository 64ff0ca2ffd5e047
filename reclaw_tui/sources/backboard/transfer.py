"""Adding to Backboard, and moving memories between it and the store."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from reclaw_tui.capture.keywords import infer_category
from reclaw_tui.model.changes import Decision
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import LONGEST_TITLE, Progress
from reclaw_tui.model.records import Draft, Record
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.deciding.decisions import Plan
from reclaw_tui.review.deciding.outcome import Done, Job, Outcome
from reclaw_tui.review.kinds.base import Options, insist
from reclaw_tui.review.kinds.blocks import readable
from reclaw_tui.sources.backboard.access import NAME, PREFIX
from reclaw_tui.sources.backboard.client import RemoteMemory
from reclaw_tui.sources.backboard.items import key_of
from reclaw_tui.sources.backboard.kind import fit_to_send
from reclaw_tui.sources.backboard.source import Backboard
from reclaw_tui.storage.disk.folder import version_of
from reclaw_tui.text.safe import collapse, shorten, well_formed
from reclaw_tui.text.secrets.finding import find_secrets, redact

_OURS = "reclaw"
# In the metadata of an exported record, its id.
_RECORD = "reclaw_record"


def _addition(backend: Backend, action: str, text: str, metadata: Mapping[str, Any]) -> Decision:
    change = backend.context.source(Backboard).account.addition(text, {"source": _OURS, **metadata})
    return Decision(action, shorten(text, LONGEST_TITLE), (key_of(change.key),), (change,))


def new_id(backend: Backend, done: Done) -> str:
    """The id that the service gave to what a decision added."""
    return PREFIX + backend.context.source(Backboard).account.current_id(
        done.subjects[0].removeprefix(key_of(""))
    )


def add_memory(backend: Backend, text: str, session: str, options: Options) -> Outcome:
    def decide() -> Decision:
        content = fit_to_send(text, backend.rules)
        insist(content, backend.queues.flagger.of_text(content), options)
        for other in backend.context.source(Backboard).account.memories().values():
            if (other.content.strip(), other.session) == (content, session):
                raise Refused(f"Backboard has it already, as {PREFIX}{other.id}.")
        return _addition(backend, "add", content, {"session_id": session} if session else {})

    return backend.decisions.apply("add", [Plan(NAME, "", decide)], options.reason).run()


@dataclass
class Importing:
    backend: Backend
    # The ids of the new drafts.
    added: list[str] = field(default_factory=list)
    present: int = 0

    def load(self, memories: Sequence[RemoteMemory]) -> Iterator[Progress]:
        drafts, records = self.backend.stores.drafts, self.backend.stores.records
        for done, memory in enumerate(memories):
            yield Progress("Importing memories", done, len(memories))
            if not memory.content.strip():
                continue
            draft, origin = self._draft(memory), memory.metadata.get(_RECORD)
            came_from_here = isinstance(origin, str) and records.get(well_formed(origin))
            if came_from_here or drafts.stamp(drafts.path_of(draft.id)):
                self.present += 1
            else:
                self.added.append(self.backend.add_draft(draft).id)

    def _draft(self, memory: RemoteMemory) -> Draft:
        """Its id comes from its words, since a memory's own changes when a forgetting is undone."""
        text = redact(memory.content.strip(), self.backend.rules.secret)
        record = Record(
            category=infer_category(text),
            summary=shorten(text.partition("\n")[0], 180),
            details=text,
            source=f"{NAME}:{memory.id}",
            session_id=redact(memory.session, self.backend.rules.secret),
            trust="inferred",
        )
        notes = [f"Imported from Backboard, where it is a {memory.scope} memory."]
        notes += ["Secrets were redacted."] * (text != memory.content.strip())
        name = "draft_" + version_of(f"{NAME}\n{collapse(text)}".encode())[:12]
        return Draft(
            name,
            record,
            created_at=iso(now()),
            excerpt=shorten(text, 500),
            notes=tuple(notes),
            said_at=memory.created_at,
        )


@dataclass
class Export:
    """What exporting would do. Working that out sends none of the records."""

    backend: Backend
    new: list[Record] = field(default_factory=list)
    withheld: list[Record] = field(default_factory=list)
    present: int = 0

    @classmethod
    def of(cls, backend: Backend, chosen: Sequence[Record] = ()) -> "Export":
        """Of the chosen records; by default, of all."""
        there = backend.context.source(Backboard).account.memories().values()
        texts = {collapse(memory.content) for memory in there}
        ids = {str(memory.metadata.get(_RECORD)) for memory in there}
        sources = {f"{NAME}:{memory.id}" for memory in there}
        export = cls(backend)
        for record in chosen or [one for one in backend.queues.index.latest() if isinstance(one, Record)]:
            text = _text_of(record)
            if record.id in ids or record.source in sources or collapse(text) in texts:
                export.present += 1
            elif any(find_secrets(part, backend.rules.secret) for part in (text, record.text)):
                export.withheld.append(record)
            else:
                export.new.append(record)
                texts.add(collapse(text))
        return export

    def job(self, reason: str) -> Job:
        plans = [Plan(record.id, record.summary, partial(self._decide, record)) for record in self.new]
        return self.backend.decisions.apply("export", plans, reason)

    def _decide(self, record: Record) -> Decision:
        metadata = {_RECORD: record.id, "category": record.category}
        decision = _addition(self.backend, "export", _text_of(record), metadata)
        return replace(decision, title=record.summary or decision.title)


def _text_of(record: Record) -> str:
    details = readable(record).strip()
    parts = [details] if collapse(record.summary) in collapse(details) else [record.summary, details]
    parts += (f"$ {command}" for command in record.commands if command not in details)
    return well_formed("\n".join(filter(None, parts)))
