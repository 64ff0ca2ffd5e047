"""What became of names in one repository. They are compared with what git lists, and never given to it.

A commit goes by its depth: 0 is the newest. The long jobs are generators, which pause between their steps.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

from reclaw_tui.review.truth.definitions import DEFINITIONS
from reclaw_tui.signals.code_names import Name, Sort
from reclaw_tui.storage import git

T = TypeVar("T")
Steps = Generator[None, None, T]
_NAME = re.compile(r"[\w:.-]+")
_DEEPEST = 5000
_READ_AT_ONCE, _LINES_AT_ONCE = 1 << 20, 5000
_BYTES_KEPT = 2 << 20
_OF_THESE = (*git.LOG, "--no-walk=unsorted", "--stdin", "--format=%x00%H")
_PATCHES = (*_OF_THESE, "--patch", "--unified=0")
# So many changed lines that agree make a rename, however many others were only deleted.
_ENOUGH_VOTES, _LONGEST_HUNK, _RENAMES_FOLLOWED = 3, 400, 3


class Commit(NamedTuple):
    id: str
    at: float


class Hunk(NamedTuple):
    depth: int
    removed: list[bytes]
    added: list[bytes]


@dataclass
class Trail:
    """Of a name that is gone."""

    # By a commit's depth, how many more of its occurrences that removed than it added.
    losses: Counter[int] = field(default_factory=Counter)
    # Whether the project defined it, rather than used it.
    is_own: bool = False
    # By a commit's depth, the files that it deleted; or what each changed line has in its place, if anything.
    changes: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    # What has been defined in its place.
    successors: set[str] = field(default_factory=set)

    # Whether a line that has another name in its place was all that changed there.
    is_exact: bool = False
    # Nothing is known of what was there before this commit.
    reach: int = _DEEPEST

    @property
    def removal(self) -> int:
        return min(self.changes)

    def was_there(self, depth: int) -> bool:
        count = sum(count for at, count in self.losses.items() if at < depth)
        return self.is_own and depth <= self.reach and count > 0


def _tails_in(path: str, wanted: Set[str]) -> Iterator[str]:
    """Of the file and of each folder above it."""
    parts = path.split("/")
    runs = ("/".join(parts[start:end]) for end in range(len(parts) + 1) for start in range(end))
    return (run for run in runs if run in wanted)


def _in_its_place(name: str, line: str, others: Sequence[bytes]) -> str:
    """What one of the other lines has instead, if it is otherwise the same."""
    pieces = re.split(rf"\b{re.escape(name)}\b", line.strip()) if name in line else []
    if len(pieces) < 2 or len(others) > _LONGEST_HUNK:
        return ""
    found = set()
    for other in (other.decode(errors="replace").strip() for other in others):
        length = (len(other) - sum(map(len, pieces))) // (len(pieces) - 1)
        if _NAME.fullmatch(new := other[len(pieces[0]) :][: max(length, 0)]) and new.join(pieces) == other:
            found.add(new)
    return found.pop() if len(found) == 1 else ""


class Repository:
    """As it is at the commit that is checked out. Every method may raise GitFailed."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._is_there: dict[Name, bool] = {}
        # The depth of the commit at which git last stopped, as it does for want of a file's content.
        self._reach = _DEEPEST
        self._kept: dict[Sort, tuple[int, list[Hunk]]] = {}

    def drop_patches(self) -> None:
        self._kept.clear()

    @cached_property
    def _head(self) -> str:
        return git.ask(self.root, "rev-parse", "--verify", "HEAD").strip()

    @cached_property
    def commits(self) -> list[Commit]:
        words = (*git.LOG, "--no-merges", "--author-date-order", f"-{_DEEPEST}", "--format=%H %at")
        rows = (line.split() for line in git.ask(self.root, *words, self._head, "--").splitlines())
        return [Commit(row[0], float(row[1])) for row in rows if row[1:]]

    @cached_property
    def _depths(self) -> dict[str, int]:
        return {commit.id: depth for depth, commit in enumerate(self.commits)}

    def depths_at(self, moment: float) -> range:
        """Of the last commit by then. Git counts whole seconds, so any of that very second may be it."""
        times = [commit.at for commit in self.commits]
        last = next((n for n, at in enumerate(times) if at <= moment), len(times))
        before = next((n for n, at in enumerate(times) if at < int(moment)), len(times) - 1)
        return range(last, before + 1)

    def absent(self, names: Set[Name]) -> Steps[set[Name]]:
        if unknown := names - self._is_there.keys():
            rows = (
                row.partition("\t") for row in git.ask(self.root, "ls-tree", "-rz", self._head).split("\0")
            )
            tree = {path: about.split() for about, _, path in rows if path}
            for sort in Sort:
                wanted = {name.text for name in unknown if name.sort is sort}
                missing = (yield from self._missing(sort, wanted, tree)) if wanted else set()
                self._is_there |= {Name(sort, text): text not in missing for text in wanted}
        return {name for name in names if not self._is_there[name]}

    def _missing(self, sort: Sort, wanted: set[str], tree: dict[str, list[str]]) -> Steps[set[str]]:
        if sort is Sort.PATH:
            ends = {text.rpartition("/")[2] for text in wanted}
            paths = (path for path in tree if not ends.isdisjoint(path.split("/")))
            return wanted.difference(*(_tails_in(path, wanted) for path in paths))
        rules, missing = DEFINITIONS[sort], {text.encode() for text in wanted}
        blobs = {about[2] for path, about in tree.items() if about[1] == "blob" and rules.covers(path)}
        with git.output_of(self.root, "cat-file", "--batch", given=blobs) as output:
            while header := output.readline().split():
                if not header[-1].isdigit():
                    # A partial clone lacks it, and it might have any of them.
                    missing.clear()
                    continue
                left = int(header[-1]) + 1
                while left and (lines := output.read(min(left, _READ_AT_ONCE))):
                    lines += output.readline(min(left - len(lines), _READ_AT_ONCE))
                    missing.difference_update(rules.names(lines) if missing else ())
                    left -= len(lines)
                    yield
        return {text.decode() for text in missing}

    def _hunks(self, depth: int, pathspecs: Iterable[str]) -> Iterator[Hunk | None]:
        """Of the commits that are newer than that one, as far back as git has them. None is a pause."""
        commits, at, hunk = [commit.id for commit in self.commits[:depth]], 0, None
        try:
            with git.output_of(self.root, *_PATCHES, "--", *pathspecs, given=commits) as output:
                for number, line in enumerate(output):
                    if hunk and line[:1] in b"-+ \\":
                        if line[:1] in b"-+":
                            (hunk.removed if line[:1] == b"-" else hunk.added).append(line[1:])
                    else:
                        yield from [hunk] if hunk else ()
                        at = self._depths[line[1:].strip().decode()] if line[:1] == b"\0" else at
                        hunk = Hunk(at, [], []) if line.startswith(b"@@") else None
                    yield from [None] * (number % _LINES_AT_ONCE == 0)
            yield hunk
        except git.GitFailed:
            self._reach = at

    def _hunks_of(self, sort: Sort, depth: int) -> Iterator[Hunk | None]:
        """Each link of a chain of renames asks for the same commits again, so a small answer is kept."""
        known, kept = self._kept.get(sort, (-1, []))
        if depth <= known:
            yield from (hunk for hunk in kept if hunk.depth < depth)
            return
        kept, room = [], _BYTES_KEPT
        for hunk in self._hunks(depth, DEFINITIONS[sort].pathspecs):
            if hunk and (room := room - sum(map(len, (*hunk.removed, *hunk.added)))) > 0:
                kept.append(hunk)
            yield hunk
        if room > 0 and self._reach == _DEEPEST:
            self._kept[sort] = depth, kept

    def added_lines(self, paths: Iterable[str]) -> Steps[dict[str, int]]:
        """Each line that these files have had, with the depth of the commit that first had it."""
        found: dict[str, int] = {}
        for hunk in self._hunks(len(self.commits), map(git.literally, paths)):
            if hunk is None:
                yield
            else:
                found |= {line.decode(errors="replace").strip(): hunk.depth for line in hunk.added}
        return found

    def trails(self, names: Set[Name], depth: int) -> Steps[dict[Name, Trail]]:
        """Of those of these absent names that a commit since that one has removed."""
        found: dict[Name, Trail] = {}
        for sort in Sort:
            trails = defaultdict[str, Trail](Trail)
            if depth and (wanted := {name.text for name in names if name.sort is sort}):
                if sort is Sort.PATH:
                    self._follow_paths(wanted, depth, trails)
                else:
                    self._reach = _DEEPEST
                    yield from self._follow_words(sort, wanted, depth, trails)
                    for trail in trails.values():
                        trail.reach = self._reach
            found |= {Name(sort, text): trail for text, trail in trails.items() if trail.changes}
        return found

    def _statuses(self, commits: Sequence[Commit], *options: str) -> Iterator[tuple[int, list[str]]]:
        """For each changed file: its commit's depth, and its status with its paths."""
        said = git.ask(self.root, *_OF_THESE, "--name-status", *options, given=(one.id for one in commits))
        for commit in said.split("\0")[1:]:
            name, *lines = commit.split("\n")
            yield from ((self._depths[name], line.split("\t")) for line in lines if line)

    def _follow_paths(self, wanted: set[str], depth: int, trails: dict[str, Trail]) -> None:
        for at, (status, path) in self._statuses(self.commits[:depth], "--diff-filter=AD"):
            for tail in set(_tails_in(path, wanted)):
                trails[tail].losses[at] += 1 if status == "D" else -1
                if status == "D":
                    trails[tail].changes[at].append(path)
        last = {path for trail in trails.values() if trail.changes for path in trail.changes[trail.removal]}
        # What git was told to forget may well be on the disk still.
        ignored = self._ignored(last)
        for trail in (trail for trail in trails.values() if trail.changes):
            trail.is_own = not ignored.issuperset(trail.changes[trail.removal])

    def _ignored(self, paths: set[str]) -> set[str]:
        with suppress(git.GitFailed):
            said = git.ask(self.root, "check-ignore", "--no-index", "--stdin", given=paths) if paths else ""
            return set(said.split("\n"))
        return set()

    def _follow_words(
        self, sort: Sort, wanted: set[str], depth: int, trails: dict[str, Trail]
    ) -> Steps[None]:
        rules, sought = DEFINITIONS[sort], {text.encode() for text in wanted}
        for hunk in self._hunks_of(sort, depth):
            if hunk is None:
                yield
                continue
            for sign, lines in ((1, hunk.removed), (-1, hunk.added)):
                if sought.isdisjoint(rules.names(b"".join(lines))):
                    continue
                for line, name in ((one, n) for one in lines for n in sought.intersection(rules.names(one))):
                    trail, text = trails[name.decode()], line.decode(errors="replace")
                    trail.losses[hunk.depth] += sign
                    trail.is_own |= (is_definition := rules.defines(text, name.decode()))
                    if sign > 0 and hunk.depth <= min(trail.changes, default=hunk.depth):
                        trail.changes[hunk.depth].append(
                            new := _in_its_place(name.decode(), text, hunk.added)
                        )
                        trail.successors.update([new] * is_definition)
                        trail.is_exact |= bool(new) and len(hunk.removed) == len(hunk.added) == 1

    def _renamed(self, name: Name, trail: Trail) -> str:
        """What the commit that removed it has called it."""
        changes = trail.changes[trail.removal]
        if name.sort is not Sort.PATH:
            ((new, votes),) = Counter(filter(None, changes)).most_common(1) or [("", 0)]
            is_agreed = votes >= _ENOUGH_VOTES or (
                votes * 2 >= len(changes) and (votes > 1 or trail.is_exact)
            )
            # Only where the definition changes too. To call something else instead is no rename.
            return new * (is_agreed and new in trail.successors)
        moved: dict[str, str] = {}
        with suppress(git.GitFailed):
            renames = self._statuses([self.commits[trail.removal]], "-M", "-l5000", "--diff-filter=R")
            moved = {old: new for _, (_, old, new) in renames}
        names = Counter[str]()
        for old in (old for old in changes if old in moved):
            above, _, below = f"/{old}/".partition(f"/{name.text}/")
            if (new := f"/{moved[old]}/").endswith(f"/{below}"):
                new = new.removesuffix(below).removeprefix(f"{above}/").strip("/")
                names[new if "/" in name.text or below or not above else new.rpartition("/")[2]] += 1
        return next((new for new, votes in names.most_common(1) if votes * 2 > len(changes)), "")

    def new_names(self, trails: dict[Name, Trail], tries: int = _RENAMES_FOLLOWED) -> Steps[dict[Name, str]]:
        """Of those that git can follow to something that is there now."""
        renamed = {}
        for name, trail in trails.items() if tries else ():
            if new := self._renamed(name, trail):
                renamed[name] = Name(name.sort, new)
            yield
        gone = yield from self.absent(set(renamed.values()))
        depth = max((trails[name].removal for name, new in renamed.items() if new in gone), default=0)
        later = (yield from self.new_names((yield from self.trails(gone, depth)), tries - 1)) if gone else {}
        found = {name: later.get(new, "") if new in gone else new.text for name, new in renamed.items()}
        return {name: new for name, new in found.items() if new}
