"""An entry as the cache keeps it, and the rows of the panes that it gives."""

from typing import Any, NamedTuple

from reclaw_tui.model.items import CHANGES, LONGEST_TITLE, MEMORY, Item, searchable
from reclaw_tui.model.statements import Statement
from reclaw_tui.recall.cache import Cache
from reclaw_tui.review.entries.ids import KIND, key_of
from reclaw_tui.text.safe import shorten

ACCEPTED, FORGOTTEN, LEFT = "accepted", "forgotten", "removed"
# Never listed. It is cached so that it can be found as a copy.
GENERATED = "generated"


class EntryRow(NamedTuple):
    id: str
    # The name of its source, the key of that one's folder, and its document.
    source: str
    folder: str
    path: str
    # From 1, inclusive. For what has left its file, where it would be.
    line: int
    end_line: int
    role: str
    status: str
    text: str
    heading: str
    subject: str
    topic: str
    channel: str
    # The agent's program made it from another entry.
    derived: bool
    # Its lines' own flags are kept apart, and found again only when the digest of those lines changes.
    digest: str
    own_flags: str
    flags: str
    created: float
    # If it waits for review: added, edited or removed; since when; and the reviewed text.
    change: str
    changed_at: float
    before: str
    group_key: str
    grounds: str
    # It does not reach the prompt, though its file should.
    cut: bool
    # If it is compared with other statements, its `Origin`.
    origin: str
    version: str
    # Of a change only.
    statements: str = ""
    shape: str = ""
    # It says how things are, which another statement could contradict.
    standing: bool = False
    # Its file says when it was written.
    dated: bool = False
    project: str = ""
    scope: str = ""
    claim: str = ""

    @property
    def _leads(self) -> bool:
        """Whether its first paragraph is what it says, and the rest is reasons."""
        return bool(self.claim) and self.text.startswith(self.claim)

    def statement(self) -> Statement | None:
        if not (self.origin and self.status == ACCEPTED):
            return None
        text = self.text[len(self.channel) + 3 :] if self.channel else self.claim or self.text
        where = self.scope, self.path, self.subject
        return Statement(key_of(self.id), text, self.origin, self.created, self.topic, self.standing, *where)

    def item(self, flags: tuple[str, ...] | None = None) -> Item:
        """As memory."""
        return Item(
            key=key_of(self.id),
            id=self.id,
            kind=KIND,
            pane=MEMORY,
            title=shorten(self.text.partition("\n\n")[0] if self._leads else self.text, LONGEST_TITLE),
            status=self.status,
            created=self.created,
            version=self.version,
            category=KIND,
            source=f"{self.source}:{self.path}",
            flags=tuple(self.flags.split()) if flags is None else flags,
            text=searchable(self.id, self.path, self.subject, self.text, self.before),
            line=self.line,
            heading=self.heading,
            cut=bool(self.cut),
            shape=self.shape,
            agent=self.source,
            project=self.project,
        )

    def waiting(self, flags: tuple[str, ...] | None = None) -> Item:
        """As a change."""
        return self.item(flags)._replace(
            pane=CHANGES,
            status="pending",
            created=self.changed_at,
            category=self.change,
            change=self.change,
            group_key=self.group_key,
            # The first in the file stands for its group.
            worth=-self.line,
            grounds=self.grounds,
            statements=self.statements,
        )


COLUMNS = ", ".join(EntryRow._fields)


def select(cache: Cache, condition: str, *parameters: Any) -> list[EntryRow]:
    return list(
        map(EntryRow._make, cache.run(f"SELECT {COLUMNS} FROM entries WHERE {condition}", parameters))
    )


def newest_changes(cache: Cache, limit: int) -> list[EntryRow]:
    """With the rest of their groups, so that they fold as they will in the whole list."""
    newest = "FROM entries WHERE change != '' ORDER BY changed_at DESC LIMIT ?1"
    groups = f"SELECT nullif(group_key, '') {newest}"
    others = f"SELECT doc FROM entries WHERE change != '' AND group_key IN ({groups})"
    return select(cache, f"doc IN (SELECT doc {newest}) OR doc IN ({others})", limit)
