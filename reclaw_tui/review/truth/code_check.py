"""Finding the entries that name what was in their project's code when they were written, and is gone."""

import json
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NamedTuple

from reclaw_tui import __version__
from reclaw_tui.model.entries import Role
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.items import Progress
from reclaw_tui.review.entries.rows import ACCEPTED, EntryRow
from reclaw_tui.review.queues import Queues
from reclaw_tui.review.truth.repository import Repository, Steps, Trail
from reclaw_tui.review.truth.truth import Gone
from reclaw_tui.signals.code_names import Name, current_uses, is_history, names_in
from reclaw_tui.storage import git
from reclaw_tui.storage.discovery.checkouts import git_root, project_at

_POLL_SECONDS, _POLL_SHARE = 3.0, 500


class _Memory(NamedTuple):
    """The entries of one store that are about one checkout."""

    checkout: Path
    folder: str
    project: str
    # The number of the newest. An entry gets a new one whenever its words change.
    newest: int

    @property
    def key(self) -> str:
        return f"checked {self.folder} {self.project}"


class _Mention(NamedTuple):
    doc: int
    row: EntryRow
    name: Name
    # From the entry's first line.
    line: int
    # Every line of the entry that has ever had the name, and since when it has had it.
    lines: frozenset[str]
    since: float
    # Its file, and the index that has a line for that.
    files: tuple[Path, ...]


def _said_by(row: EntryRow) -> str:
    return f"{row.text}\n\n{row.aside}"


def _is_about_the_present(row: EntryRow) -> bool:
    """A dated note is a record of its day, and a skill is mostly written for any project."""
    is_record = (row.dated and not row.is_file) or is_history(f"{row.path} {row.subject}")
    is_statement = (row.status, row.role) == (ACCEPTED, Role.STATEMENT)
    return is_statement and not is_record and "skills" not in row.path.split("/")


class CodeCheck:
    def __init__(self, queues: Queues) -> None:
        self._index, self._cache = queues.entries, queues.cache
        self._memories: tuple[int, list[_Memory]] = -1, []
        self._repositories: dict[Path, tuple[str, Repository]] = {}
        self._next_poll = 0.0

    def _checkout_of(self, folder: str, project: str) -> Path | None:
        if not (project.startswith("/") and (store := self._index.document_stores.get(folder))):
            return None
        # A worktree has its own commit. A repository of the whole home folder is no project's.
        own = git_root(store.root)
        root = own if own and project_at(own) == project else git_root(Path(project))
        return root if root and not Path.home().is_relative_to(root) else None

    def _listed(self) -> list[_Memory]:
        if self._memories[0] != self._index.revision:
            sql = "SELECT folder, project, max(doc) FROM entries WHERE project > '' GROUP BY folder, project"
            found = ((self._checkout_of(*row[:2]), row) for row in self._cache.run(sql))
            self._memories = self._index.revision, [_Memory(root, *row) for root, row in found if root]
        return self._memories[1]

    def refresh(self, lock: AbstractContextManager[object], due_only: bool) -> Iterator[Progress]:
        """Of what has changed, or whose commit has. The lock is not held while git runs."""
        if due_only and time.monotonic() < self._next_poll:
            return
        started, due = time.thread_time(), defaultdict[tuple[Path, str], list[tuple[_Memory, int]]](list)
        with lock:
            checked = dict(self._cache.run("SELECT key, value FROM meta WHERE key GLOB 'checked *'"))
            stamps = {root: git.head_stamp(root) for root in {one.checkout for one in self._listed()}}
            for memory in self._listed():
                stamp = f"{__version__} {stamps[memory.checkout]}"
                was, _, last = checked.get(memory.key, "").rpartition(" ")
                if (after := int(last) if was == stamp else 0) < memory.newest:
                    due[memory.checkout, stamp].append((memory, after))
        rest = min((time.thread_time() - started) * _POLL_SHARE, _POLL_SECONDS * 10)
        self._next_poll = time.monotonic() + max(_POLL_SECONDS, rest)
        for done, ((root, stamp), memories) in enumerate(due.items()):
            if self._repositories.get(root, ("",))[0] != stamp:
                self._repositories[root] = stamp, Repository(root)
            for _ in self._check(self._repositories[root][1], stamp, memories, lock):
                yield Progress("Checking against the code", done, len(due))

    def _check(
        self,
        repository: Repository,
        stamp: str,
        memories: Sequence[tuple[_Memory, int]],
        lock: AbstractContextManager[object],
    ) -> Steps[None]:
        which = "folder = ? AND project = ? AND doc > ? AND doc <= ?"
        ranges = [(one.folder, one.project, after, one.newest) for one, after in memories]
        with lock:
            sql = f"SELECT id, doc FROM entries WHERE {which}"
            docs = {name: doc for one in ranges for name, doc in self._cache.run(sql, one)}
            rows = [row for one in ranges for row in self._index.table.where(which, *one) if row.id in docs]
        named, root = [], str(repository.root)
        for row in rows:
            if _is_about_the_present(row):
                named.append((row, names_in(_said_by(row), root)))
                yield
        found: dict[int, list[Gone]] = {}
        with suppress(git.GitFailed):
            absent = yield from repository.absent({name for _, names in named for name in names})
            mentions: list[_Mention] = []
            for row, names in named:
                if current := [one for one in names & absent if any(current_uses(_said_by(row), one, root))]:
                    with lock, suppress(Refused, Unreadable, KeyError):
                        mentions += self._mentions(docs[row.id], row, current)
                    yield
            found = yield from _gone(repository, mentions)
        repository.drop_patches()
        with lock, self._cache.writing():
            self._cache.run("DELETE FROM outdated WHERE doc NOT IN (SELECT doc FROM entries)")
            self._cache.run_many("DELETE FROM outdated WHERE doc = ?", list(zip(docs.values())))
            stored = [
                (doc, json.dumps(sorted(gone, key=lambda one: (one.line, one.name))))
                for doc, gone in found.items()
            ]
            self._cache.run_many("INSERT INTO outdated VALUES (?, ?)", stored)
            for memory, _ in memories:
                self._cache.set(memory.key, f"{stamp} {memory.newest}")
        yield

    def _mentions(self, doc: int, row: EntryRow, names: Sequence[Name]) -> Iterator[_Mention]:
        tracked = self._index.tracked(row.folder, row.path)
        store, own = tracked.store, tracked.current.entries[tracked.current.places[row.id]].lines
        blocks = [one for one in self._index.files.texts.blocks_of(tracked.file.id) if one.id == row.id]
        files = tuple(store.root / path for path in (row.path, store.index_of(row.path)) if path)
        for name in names:
            has_it = name.pattern.search
            earlier = [block for block in blocks if has_it(block.text)]
            lines = (
                *own,
                *row.aside.split("\n"),
                *(line for one in earlier for line in one.text.split("\n")),
            )
            yield _Mention(
                doc,
                row,
                name,
                next((number for number, line in enumerate(own) if has_it(line)), 0),
                frozenset(line.strip() for line in lines if has_it(line)),
                min((row.created, *(block.at for block in earlier if block.at))),
                files,
            )


def _gone(repository: Repository, mentions: Sequence[_Mention]) -> Steps[dict[int, list[Gone]]]:
    """By the number of the entry."""
    root, found = repository.root, defaultdict[int, list[Gone]](list)
    inside = {
        str(file.relative_to(root)) for one in mentions for file in one.files if file.is_relative_to(root)
    }
    # In a fresh clone all files are new, so for those that are committed, git knows better than their times.
    added = (yield from repository.added_lines(inside)) if inside else {}
    unmarked = {line[2:]: depth for line, depth in added.items() if line[:2] in ("- ", "* ")} | added
    moments = {since: repository.depths_at(since) for since in {one.since for one in mentions}}
    written = [
        [*moments[one.since], *(unmarked[line] for line in one.lines if line in unmarked)] for one in mentions
    ]
    deepest = max((depth for depths in written for depth in depths), default=0)
    trails = yield from repository.trails({one.name for one in mentions}, deepest)
    stale = [
        one
        for one, depths in zip(mentions, written, strict=True)
        if any(map(trails.get(one.name, Trail()).was_there, depths))
    ]
    news = yield from repository.new_names({one.name: trails[one.name] for one in stale})
    for one in stale:
        now = news.get(one.name, "")
        commit = repository.commits[trails[one.name].removal]
        # One that gives the new name too knows of the change.
        if not (now and one.name._replace(text=now).pattern.search(_said_by(one.row))):
            found[one.doc].append(Gone(one.name.text, one.line, commit.id, now, commit.at, one.name.sort))
    return found
