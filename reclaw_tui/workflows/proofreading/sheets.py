"""Memory as a model is shown it: whole files with line numbers, without secrets and with logs folded."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.model.clock import local
from reclaw_tui.model.entries import Role
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.guard import Guard
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.entries.rows import EntryRow
from reclaw_tui.review.entries.tracker import Tracked
from reclaw_tui.review.judging.shapes import LOG_LINES
from reclaw_tui.review.judging.verdicts import digest_of
from reclaw_tui.review.proposals.folder import DATED, IN_PROMPT, ON_DEMAND
from reclaw_tui.signals.rules import Patterns
from reclaw_tui.text.phrases import abbreviated
from reclaw_tui.text.safe import collapse, one_line, visible
from reclaw_tui.text.secrets.finding import find_secrets, redact

Admits = Callable[[EntryRow], bool]


class Scope(NamedTuple):
    """The memory of one project, or what one agent has wherever it works. Two are never sent together."""

    # As people call it.
    label: str
    project: str
    # The key of the store and the path of each file, with the project that its entries are filed under.
    files: list[tuple[str, str, str]]


@dataclass(eq=False)
class Sheet:
    """One file."""

    tracked: Tracked
    rows: dict[str, EntryRow]
    name: str = ""
    # The places of the entries that are shown, each with what is said of the log that it stands for.
    shown: dict[int, str] = field(default_factory=dict)
    # All its lines, redacted.
    lines: list[str] = field(default_factory=list)

    @property
    def location(self) -> Path:
        return self.tracked.store.root / self.tracked.document.path

    @property
    def rank(self) -> int:
        document = self.tracked.document
        return (
            DATED
            if document.day
            else IN_PROMPT
            if document.loaded and not document.is_one_entry
            else ON_DEMAND
        )

    @cached_property
    def day(self) -> str:
        day = self.tracked.document.day
        changed = max((row.created for row in self.rows.values()), default=self.tracked.document.modified)
        return day.isoformat() if day else local(changed)[:10]

    @cached_property
    def places(self) -> dict[int, int]:
        """By the number of each line that is shown, the place of its entry."""
        entries = self.tracked.current.entries
        spans = ((place, range(entries[place].start, entries[place].end)) for place in sorted(self.shown))
        return {
            n + 1: place
            for place, own in spans
            for n in own
            if self.lines[n : n + 1] and self.lines[n].strip()
        }

    @cached_property
    def numbered(self) -> list[str]:
        """Each line starts with its number, so that none can pass for the start of a file."""
        lasts = {place: number for number, place in self.places.items()}
        folds = {lasts[place]: said for place, said in self.shown.items() if place in lasts}
        return [f"{number}|{self.lines[number - 1]}{folds.get(number, '')}" for number in self.places]

    @property
    def header(self) -> str:
        about = {
            IN_PROMPT: "in every prompt",
            ON_DEMAND: f"last changed {self.day}",
            DATED: f"dated {self.day}",
        }
        return f"=== {self.name} ({about[self.rank]})"

    def digest(self, line: str) -> str:
        return digest_of(self.tracked.store.scope, collapse(line))

    @cached_property
    def digests(self) -> set[str]:
        """Of its lines, by which what has been read is known again."""
        return {self.digest(self.lines[number - 1]) for number in self.places}


def scopes_of(backend: Backend) -> list[Scope]:
    """Of instruction files, only those that are in every prompt count. Call it with the lock held."""
    stores, scopes = backend.queues.entries.document_stores, dict[object, Scope]()
    sql = """SELECT DISTINCT folder, path, project, in_prompt FROM entries JOIN documents USING (folder, path)
        WHERE status = 'accepted' ORDER BY folder, path"""
    for folder, path, project, is_in_prompt in backend.cache.run(sql):
        if (store := stores.get(folder)) and (is_in_prompt or not store.instructs):
            owner, is_of_project = store.owner.partition("/")[0], project.startswith("/")
            key = project if is_of_project else (owner, project, store.is_found or store.root)
            label = abbreviated(Path(project)) if is_of_project else owner
            # An index that has only the lines of its files has no entry of its own.
            own = [(folder, one, project) for one in (store.index_of(path), path) if one]
            scopes.setdefault(key, Scope(label, project, [])).files.extend(own)
    return [scope._replace(files=list(dict.fromkeys(scope.files))) for scope in scopes.values()]


def _redacted_lines(lines: Sequence[str], patterns: Patterns) -> list[str]:
    """A secret of several lines leaves them blank, so that the others keep their numbers."""
    text, parts, done = "\n".join(lines), [], 0
    for secret in find_secrets(text, patterns):
        start, end = secret.span
        parts += [text[done:start], "[REDACTED]", "\n" * text.count("\n", start, end)]
        done = end
    return [visible(line).rstrip() for line in "".join((*parts, text[done:])).split("\n")]


def sheet_of(backend: Backend, file: tuple[str, str, str], admits: Admits | None) -> list[Sheet]:
    """None if it cannot be read, or redacted. Call it with the lock held."""
    index, (folder, path, project) = backend.queues.entries, file
    sheets = []
    with suppress(Refused), Guard():
        tracked = index.tracked(folder, path)
        text, rows = tracked.current, {row.id: row for row in index.table.of_document(folder, path)}
        sheet = Sheet(tracked, rows, lines=_redacted_lines(text.content.lines, backend.rules.secret))
        for place, (name, entry) in enumerate(zip(text.ids, text.entries, strict=True)):
            row = rows.get(name)
            is_own = entry.role.is_content and row and row.project == project and (not admits or admits(row))
            if is_own or (entry.role is Role.PART and not admits):
                sheet.shown[place] = ""
        sheets.append(sheet)
    return sheets


def _fold_logs(sheets: Sequence[Sheet]) -> None:
    """The first and the last line of a log stand for the rest."""
    logs = defaultdict(list)
    for sheet in (sheet for sheet in sheets if sheet.rank != IN_PROMPT):
        text = sheet.tracked.current
        for place in sheet.shown:
            row = sheet.rows.get(text.ids[place])
            if row and row.shape and (sheet.rank == DATED or text.entries[place].shape):
                logs[row.shape].append((sheet, place))
    for (first, _), *between, (last, place) in (lines for lines in logs.values() if len(lines) >= LOG_LINES):
        last.shown[place] = f"  (and {len(between)} like it since {first.day})"
        for sheet, other in between:
            del sheet.shown[other]


def in_order(sheets: Sequence[Sheet], patterns: Patterns, is_for_agent: bool = False) -> list[Sheet]:
    """Folded and named: those that are in every prompt, and then the oldest first."""
    sheets = sorted(sheets, key=lambda one: (one.day * (one.rank != IN_PROMPT), one.location))
    _fold_logs(sheets)
    named: dict[str, list[Sheet]] = defaultdict(list)
    for sheet in sheets:
        text = sheet.tracked.current
        above = {n for place in sheet.shown for n in text.above(place)}
        own = (n for n in above - sheet.shown.keys() if not is_for_agent or _is_harmless(sheet, n))
        sheet.shown |= dict.fromkeys(own, "")
        if sheet.places:
            named[f"{sheet.tracked.store.subagent}/{sheet.tracked.document.path}".removeprefix("/")].append(
                sheet
            )
    for name, alike in named.items():
        for sheet in alike:
            sheet.name = redact(one_line(abbreviated(sheet.location) if alike[1:] else name), patterns)
    return [sheet for sheet in sheets if sheet.name]


def _is_harmless(sheet: Sheet, place: int) -> bool:
    """A heading is given to an agent with what is under it, unless it is flagged itself."""
    row = sheet.rows.get(sheet.tracked.current.ids[place])
    return sheet.tracked.current.entries[place].role.is_structure and not (row and row.flags)
