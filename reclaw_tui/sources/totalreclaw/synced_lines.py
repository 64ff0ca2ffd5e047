"""The lines that were added to the notes for a synced record go wherever the record goes.

The journal is what says which lines those are, so a line of the agent's own is never taken for one.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from reclaw_tui.journal.history import History
from reclaw_tui.model.changes import Change, Decision, FileChange, Rewrite, RowChange, TextChange
from reclaw_tui.model.errors import LeftAlone, Refused, Unreadable
from reclaw_tui.model.records import Record
from reclaw_tui.storage.flag_settings import own_patterns
from reclaw_tui.storage.settings import load_settings
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.lines import lines_in
from reclaw_tui.text.phrases import listed
from reclaw_tui.text.safe import collapse
from reclaw_tui.text.secrets.finding import redact

# The decisions that write a record's lines. The others only take them out and put them back.
_WRITING = ("accept", "merge", "edit", "tidy")

# A folder's name, and a path in it.
Note = tuple[str, str]
Rewording = Callable[[str, bytes | None], bytes | None]


def _gained(change: Rewrite) -> set[str]:
    before, after = (Counter(lines_in(text.data)) for text in change)
    return {line for line in after - before if line.startswith("- [")}


class SyncedLines:
    def __init__(self, stores: Stores, history: History) -> None:
        self._records = stores.records
        self._history = history
        self._stores = stores
        self._folders = {notes.name: notes for notes in stores.notes.values()}

    def leaving(self, decision: Decision) -> Decision:
        """Also takes out the lines of every record that the decision takes out of recall, by whatever way."""
        names = [row.key for row in self._rows(decision.changes) if row.after is None]
        rewrites = {
            note: partial(self._folders[note[0]].without, lines=lines)
            for note, lines in self._lines(names).items()
        }
        done = "Taken out of" if decision.action in ("forget", "reopen") else "The old wording has left"
        return self._with(decision, names, rewrites, done, "take the line out")

    def returning(self, decision: Decision, name: str) -> Decision:
        """Also puts back the lines that went when this record left."""
        own = self._lines([name])
        entries = self._history.about(f"record:{name}") if own else []
        rewrites: dict[Note, Rewording] = {}
        for changes in (self._history.readable_changes(entry.id) or [] for entry in entries):
            if any(row.key == name and row.after is None for row in self._rows(changes)):
                for note, change in self._notes(changes):
                    gone = own.get(note, set()) & _gained(change.reversed())
                    rewrites[note] = partial(self._folders[note[0]].put_back, lines=gone, removal=change)
                break
        return self._with(decision, [name], rewrites, "Put back in", "put the line back")

    def rewording(self, decision: Decision, before: Record, after: Record) -> Decision:
        """Also makes a record's lines say what it now says."""
        summary, details = collapse(after.summary), collapse(after.details)
        if (summary, details) == (collapse(before.summary), collapse(before.details)):
            return decision
        retitled = details == collapse(before.details) and not details.startswith(summary.removesuffix("…"))
        text = redact(
            summary if retitled or not details else details, own_patterns(load_settings(), "secret")
        )
        rewrites = {
            note: partial(self._folders[note[0]].reworded, lines=lines, text=text)
            for note, lines in self._lines([before.id]).items()
        }
        return self._with(decision, [before.id], rewrites, "Reworded in", "correct the line")

    def _rows(self, changes: Iterable[Change]) -> list[RowChange]:
        return [c for c in changes if isinstance(c, RowChange) and self._records.touched_by([c])]

    def _notes(self, changes: Sequence[Change]) -> Iterator[tuple[Note, Rewrite]]:
        for change in changes:
            if isinstance(change, TextChange) and change.file and change.folder in self._folders:
                yield (change.folder, change.path), change.file

    def _lines(self, names: Iterable[str]) -> dict[Note, set[str]]:
        """Every line that was written for these records, whether or not it is still there."""
        found: dict[Note, set[str]] = {}
        for name in names if self._folders else ():
            for entry in self._history.about(f"record:{name}"):
                changes = (self._history.readable_changes(entry.id) or []) if entry.action in _WRITING else []
                if any(row.key == name and row.after is not None for row in self._rows(changes)):
                    for note, change in self._notes(changes):
                        found.setdefault(note, set()).update(_gained(change))
        return found

    def _untraceable(self, names: Iterable[str], wish: str) -> Iterator[str]:
        for name in names if self._folders else ():
            entries = self._history.about(f"record:{name}")
            if any(self._history.readable_changes(entry.id) is None for entry in entries):
                yield f"The log of {name} is damaged. If it was added to the notes, ask the agent to {wish}."

    def _with(
        self,
        decision: Decision,
        names: Sequence[str],
        rewrites: Mapping[Note, Rewording],
        done: str,
        wish: str,
    ) -> Decision:
        """A file gets one change, also where the decision adds to it as well."""
        changes = list(decision.changes)
        planned = {
            (change.folder, change.path): change for change in changes if isinstance(change, FileChange)
        }
        paths, caveats = [], list(self._untraceable(names, wish))
        for (folder, path), rewrite in rewrites.items():
            writer, earlier = self._stores.writers[folder], planned.get((folder, path))
            try:
                current = writer.read(path)
                content = earlier.after if earlier else current
                if (after := rewrite(path, content)) == content:
                    continue
                writer.require_editable(path, current)
            except (Unreadable, Refused) as error:
                why = error.why if isinstance(error, LeftAlone) else str(error).rstrip(".")
                caveats.append(f"{path} was left alone: {why}. Ask the agent to {wish}.")
                continue
            paths.append(path)
            if earlier:
                changes[changes.index(earlier)] = replace(earlier, after=after)
            else:
                changes.append(FileChange(folder, path, content, after))
        said = (decision.note, f"{done} {listed(paths)}." if paths else "", *caveats)
        return replace(decision, changes=tuple(changes), note=" ".join(filter(None, said)))
