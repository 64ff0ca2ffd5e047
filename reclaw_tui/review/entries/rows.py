"""An entry as the cache keeps it, and the rows of the panes that it gives."""

from typing import Any, NamedTuple

from reclaw_tui.model.entries import Role
from reclaw_tui.model.items import CHANGES, LONGEST_TITLE, MEMORY, Item, searchable
from reclaw_tui.model.statements import Statement
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.review.entries.texts.ids import KIND, key_of
from reclaw_tui.review.tree import FileState
from reclaw_tui.text.safe import shorten

ACCEPTED, FORGOTTEN, LEFT = "accepted", "forgotten", "removed"
# In its file, but no memory to list: a heading that waits, say, or what is cached to be found as a copy.
UNLISTED = "unlisted"
# The source of OpenClaw's files.
NOTES = "notes"


class EntryRow(NamedTuple):
    id: str
    # The name of its source, the key of that one's folder, and its document.
    source: str
    folder: str
    path: str
    # From 1, inclusive. For a removal, where it would be.
    line: int = 1
    end_line: int = 1
    role: str = ""
    status: str = ""
    text: str = ""
    heading: str = ""
    subject: str = ""
    topic: str = ""
    channel: str = ""
    # The agent's program made it from another entry.
    derived: bool = False
    # The paths with which alone the agent is given its file, if any.
    paths: str = ""
    # It was there at the first look and bears no date, so it is at least as old as `created`.
    guessed: bool = False
    flags: str = ""
    created: float = 0.0
    # If it waits for review: the kind of change; since when; and the reviewed text.
    change: str = ""
    changed_at: float = 0.0
    before: str = ""
    group_key: str = ""
    grounds: str = ""
    # It does not reach the prompt, though its file should.
    cut: bool = False
    # If it is compared with other statements, its `Origin`.
    origin: str = ""
    # Deferrals are stored under it, so it must not change.
    version: str = ""
    # Of a change only: the digests of its statements; a digest of all that a decision on it covers; its
    # place in the file's diff; and what it has in common with the other half of a move between files.
    statements: str = ""
    shown: str = ""
    place: int = 0
    link: str = ""
    shape: str = ""
    # It says how things are, which another statement could contradict.
    standing: bool = False
    # Its file says when it was written.
    dated: bool = False
    project: str = ""
    scope: str = ""
    claim: str = ""
    owner: str = ""
    about: str = ""
    aside: str = ""
    # It is the whole of its file.
    is_file: bool = False

    @property
    def is_present(self) -> bool:
        return self.status in (ACCEPTED, UNLISTED)

    @property
    def reader(self) -> str:
        """See `Statement.reader`."""
        return "" if self.source == NOTES else self.source + self.owner.partition("/")[2]

    @property
    def _opening(self) -> str:
        """A file's own title; or its first paragraph, if that is what it says and the rest is reasons."""
        if self.is_file and self.text.startswith("# "):
            return self.text[2:].partition("\n")[0]
        return (
            self.text.partition("\n\n")[0] if self.claim and self.text.startswith(self.claim) else self.text
        )

    def statement(self) -> Statement | None:
        if not (self.origin and self.status == ACCEPTED):
            return None
        text = self.text if self.is_file else self.claim or self.text
        text = text[len(self.channel) + 3 :] if self.channel else text
        where = self.scope, self.path, self.subject, self.reader, self.paths, not self.is_file, self.folder
        return Statement(key_of(self.id), text, self.origin, self.created, self.topic, self.standing, *where)

    def item(self, flags: tuple[str, ...] | None = None) -> Item:
        """As memory."""
        return Item(
            key=key_of(self.id),
            id=self.id,
            kind=KIND,
            pane=MEMORY,
            title=shorten(self._opening, LONGEST_TITLE),
            status=self.status,
            created=self.created,
            version=self.version,
            category=KIND,
            source=f"{self.source}:{self.path}",
            flags=tuple(self.flags.split()) if flags is None else flags,
            text=searchable(self.id, self.path, self.subject, self.text, self.before, self.aside),
            line=self.line,
            heading=self.heading,
            cut=bool(self.cut),
            shape=self.shape,
            agent=self.source,
            project=self.project,
            owner=self.owner,
            folder=self.folder,
            is_undated=bool(self.guessed),
        )

    def waiting(self, flags: tuple[str, ...] | None = None) -> Item:
        """As a change."""
        return self.item(flags)._replace(
            pane=CHANGES,
            status="pending",
            created=self.changed_at,
            version=f"{self.version}.{self.shown}",
            place=self.place,
            heading=self.text if self.role == Role.HEADING else self.heading,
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
    newest = "FROM entries WHERE change != '' AND about = '' ORDER BY changed_at DESC LIMIT ?1"
    groups = f"SELECT nullif(group_key, '') {newest}"
    others = f"SELECT doc FROM entries WHERE change != '' AND group_key IN ({groups})"
    return select(cache, f"doc IN (SELECT doc {newest}) OR doc IN ({others})", limit)


def file_states(cache: Cache) -> dict[tuple[str, str], FileState]:
    """Of each file that has changes."""
    sql = "SELECT folder, path, fate, in_prompt, one_entry FROM documents WHERE fate IS NOT NULL"
    return {(folder, path): FileState(*state) for folder, path, *state in cache.run(sql)}
