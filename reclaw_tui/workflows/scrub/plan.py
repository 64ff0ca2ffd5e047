"""What a scrub would remove, and from where. Planning changes nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from reclaw_tui.journal.scrub import Cell, RowSweep, unfinished
from reclaw_tui.journal.versions import Holder, Version, Versions, version_on_disk
from reclaw_tui.model.errors import Refused, Stale
from reclaw_tui.model.items import Item, Progress
from reclaw_tui.review.backend import Backend
from reclaw_tui.storage.erasing.cleaner import Cleaner
from reclaw_tui.storage.erasing.eraser import Eraser, Known, secrets_in
from reclaw_tui.storage.history.database import DEPARTED, TEXTS
from reclaw_tui.storage.sqlite import schema
from reclaw_tui.text.phrases import quoted
from reclaw_tui.workflows.scrub.file_sweep import FileSweep, Spot

_NEVER_REACHED = (
    "backups, exports and copies of the stores",
    "other users' caches, unsaved text and editor files",
)
_NOUNS = {
    schema.RECORDS: "record",
    schema.SUMMARIES: "session summary",
    schema.ARCHIVE: "archived row",
    "reclaw_entries": "journal entry",
    TEXTS: "earlier text",
    DEPARTED: "earlier text",
    "reclaw_steps": "reason",
}


@dataclass(frozen=True, slots=True)
class Holding:
    kind: str
    # A file's path, or a table and a row.
    where: str


@dataclass(repr=False)
class ScrubPlan:
    items: list[Item]
    # The items in which there is nothing to scrub, each with the reason.
    refused: list[tuple[Item, Refused]]
    # Each secret, and the place that it was learnt from.
    sources: dict[Known, Holder | None]
    eraser: Eraser
    files: FileSweep
    rows: list[RowSweep]
    # What is never searched.
    beyond: list[str]
    cells: list[Cell] = field(default_factory=list)

    @property
    def secrets(self) -> list[Known]:
        """As a person would count them: the start of one is not another."""
        known = {secret.value: secret for secret in self.sources}.values()
        return [secret for secret in known if not any(map(secret.is_start_of, known))]

    @property
    def places(self) -> list[Holding]:
        """What the last search found."""
        files = [Holding(kind, str(path)) for path, kind in self.files.holding.items()]
        return [*places_of(self.cells), *files]

    @property
    def unreachable(self) -> list[Spot]:
        return self.files.unreachable

    def search(self) -> Iterator[Progress]:
        self.cells = []
        if self.sources:
            yield from self.files.search()
            for cells in (cells for sweep in self.rows for cells in sweep.search()):
                self.cells += cells
                yield Progress("searching the database", 0)


def places_of(cells: Sequence[Cell]) -> list[Holding]:
    rows = dict.fromkeys((cell.table, cell.rowid) for cell in cells)
    return [Holding(_NOUNS.get(table, "other row"), f"{table} row {rowid}") for table, rowid in rows]


def count_by_kind(places: Sequence[Holding]) -> dict[str, int]:
    return dict(Counter(place.kind for place in places))


def make_plan(backend: Backend, items: Sequence[Item]) -> ScrubPlan:
    """With the secrets of the items, but before any search for their copies."""
    sources: dict[Known, Holder | None] = {}
    planned, refused, left = [], [], []
    for item in items:
        try:
            found = _item_secrets(backend, item)
            if (stopped := unfinished(backend.stores.history, item.key)) is None and not found:
                raise Refused(f"No secret was found in {quoted(item.title)}, or in its earlier versions.")
        except Refused as error:
            refused.append((item, error))
            continue
        planned.append(item)
        left += [stopped] if stopped and stopped.files else []
        sources = {**found, **sources}
    for stopped in left:
        # Only among this host's files: a copied store must not reach back to the original.
        own = FileSweep(backend.context, Cleaner(Eraser([], backend.rules))).paths()
        versions = [v for path in own if str(path) in stopped.files for v in version_on_disk(path)]
        found = secrets_of(backend, versions)
        sources |= {secret: holder for secret, holder in found.items() if secret.masked in stopped.masks}
    eraser = Eraser(list(sources), backend.rules)
    cleaner = Cleaner(eraser)
    beyond = (source.beyond_scrub for source in backend.context.sources.values())
    sweeps = (
        FileSweep(backend.context, cleaner),
        [RowSweep(one, cleaner) for one in (backend.stores.database, backend.stores.history)],
    )
    return ScrubPlan(planned, refused, sources, eraser, *sweeps, [*filter(None, beyond), *_NEVER_REACHED])


def secrets_of(backend: Backend, versions: Sequence[Version]) -> dict[Known, Holder | None]:
    """Each from the first version that has it. A start that was cut from another is not one more."""
    seen = [
        (secret, cut, version.holder)
        for version in versions
        for text in version.texts
        for secret, cut in secrets_in(text, backend.rules)
    ]
    holders: dict[str, Holder | None] = {}
    for secret, _, holder in seen:
        holders.setdefault(secret.value, holder)
    return {
        secret: holders[secret.value]
        for secret, cut, _ in seen
        if not (cut and _is_start_of_another(backend, secret, [other for other, _, _ in seen]))
    }


def _is_start_of_another(backend: Backend, secret: Known, others: Sequence[Known]) -> bool:
    longer = [
        other for other in others if other.value != secret.value and other.value.startswith(secret.value)
    ]
    text = secret.lead + secret.value
    return bool(longer) and Eraser(longer, backend.rules).erase(text) != text


def _item_secrets(backend: Backend, item: Item) -> dict[Known, Holder | None]:
    if why := backend.kinds[item.kind].why_unscrubbable(item):
        raise Refused(why)
    history = Versions(backend.stores, backend.journal.history)
    folder = item.key.partition(":")[0]
    if folder in backend.stores.queued:
        names, versions = [item.path], history.of_file(folder, item.path)
    else:
        names = list(item.members or [item.id])
        versions = [version for name in names for version in history.of_row(name)]
    if item.pane == "conflicts" and folder in backend.stores.queued:
        # Such a file only names its two memories.
        members = (member for name in item.members for member in backend.queues.item_cache.with_id(name))
        versions += [v for m in members for v in history.of_file(m.key.partition(":")[0], m.path)]
    if not versions:
        # One entry of a note, say. The rest of its file is not the item.
        with suppress(Stale):
            path = backend.kinds[item.kind].facts(item).get("path")
            texts = backend.kinds[item.kind].stored_texts(item) or [backend.plain_text(item)]
            versions = [Version(Path(str(path)) if path else None, texts)]
    found = secrets_of(backend, versions)
    if found and not any("[REDACTED" in text for version in versions for text in version.texts):
        return found
    # It may have been redacted as it was made.
    return secrets_of(
        backend, [*versions, *(version for name in names for version in history.of_origins(name))]
    )
