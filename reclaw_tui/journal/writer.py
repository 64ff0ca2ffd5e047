"""Applying a decision so that, whatever happens, it ends up whole or absent.

1. The new files of a store are staged, so a full disk or a read-only folder fails before anything changes.
2. The history records the entry as pending, and changes the reviewed texts.
3. One short transaction checks and changes the store's rows, and notes there that it has.
4. The files are renamed into place, and the agent is told.
5. The entry is marked done.

All of it runs under a lock that dies with the process. An entry found pending by whoever
holds that lock was therefore cut short, and is finished from step 4, or else taken back.

The decisions of a group take each step together.

A change to a remote service is sent at step 4. Recovery never sends one again: it asks what became of it.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

from reclaw_tui.journal.file_write import FileWrite
from reclaw_tui.journal.file_writes import (
    commit_all,
    discard_leftovers,
    file_writes,
    require_open,
    stage_all,
)
from reclaw_tui.journal.group import Group
from reclaw_tui.journal.history import History
from reclaw_tui.journal.recording import Prepared, Recorder, Step, Verify
from reclaw_tui.journal.recovery import Recovery
from reclaw_tui.journal.text_write import Notes
from reclaw_tui.model.changes import (
    Change,
    Decision,
    FileChange,
    RowChange,
    TextChange,
    remote_change,
)
from reclaw_tui.model.errors import LeftAlone, Refused, StoreError, Unconfirmed
from reclaw_tui.model.log import LogEntry
from reclaw_tui.storage.review_state import is_of_store
from reclaw_tui.storage.sqlite import row_changes
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.safe import well_formed

_KEPT = "The decision is recorded; once that is put right, reclaw finishes it or takes it back."


class Planned(NamedTuple):
    decision: Decision
    verify: Verify = None


# An entry stands for undoing it, or for redoing it if it is undone.
Request = Planned | LogEntry


class Journal:
    def __init__(self, stores: Stores, notes: Notes) -> None:
        self._stores, self._notes = stores, notes
        self._recorder = Recorder(stores)
        self._recovery = Recovery(stores, notes)
        self.history = History(stores)

    @contextmanager
    def planning(self) -> Iterator[None]:
        """What is planned inside this rests on all that other operators have decided."""
        with self._stores.exclusive():
            self._recovery.local()
            yield

    def apply(self, decision: Decision, step: Step, verify: Verify = None) -> Decision:
        """Raises Refused or StoreError, and then nothing has changed, unless that error is Unconfirmed."""
        _require_loggable(decision)
        with self._stores.exclusive():
            self._recovery.local(before=decision.changes)
            return self._write([self._checked(decision, verify)], step)[0]

    def revert(self, entry: LogEntry, step: Step) -> Decision:
        """Undo an entry, or redo an undone one. Only the fields that it changed must be intact."""
        _require_reversible(entry)
        with self._stores.exclusive():
            self._recovery.local(before=self.history.changes(entry.id))
            return self._write([self._reversal(entry)], step)[0]

    def write_group(self, requests: Iterable[Request], step: Step) -> list[Decision]:
        """Write as many of the first requests as can go together, which may be none.

        It stops before one that is refused. If it raises, that holds for all of them, as with `apply`.
        """
        group = Group(self._stores)
        with self._stores.exclusive():
            self._recovery.local()
            with suppress(Refused):
                for request in requests:
                    if isinstance(request, LogEntry):
                        _require_reversible(request)
                        prepared = self._reversal(request, staged=len(group.files))
                    else:
                        _require_loggable(request.decision)
                        prepared = self._checked(*request, staged=len(group.files))
                    if not group.admit(prepared):
                        break
            return self._write(group.members, step) if group.members else []

    def reverse_as(self, entry: LogEntry, action: str, step: Step) -> Decision:
        """Reverse an entry by a new decision, which can itself be undone."""
        with self._stores.exclusive():
            self._recovery.local()
            return self._write([self._replayed(entry, action, backwards=True)], step)[0]

    def record_final(self, decision: Decision, step: Step) -> None:
        """Log what is done outside the journal, and so can be neither undone nor recovered."""
        with self._stores.exclusive():
            self._recovery.local()
            _, step.id = self._recorder.record([Prepared(decision)], step, state="final")

    def pass_over(self, entry: LogEntry) -> None:
        """Keep an entry that cannot be undone from standing in the way of older ones."""
        with self._stores.exclusive():
            self._recorder.pass_over(entry.id)

    def recover(self) -> list[str]:
        """Finish or take back what a crash left half done, and say which."""
        if self._stores.history.read_only or not self.history.unfinished():
            return []
        with self._stores.exclusive():
            notices = self._recovery.local()
            try:
                notices += self._recovery.remote()
            except StoreError as error:
                notices.append(f"A remote change is still to be checked. {error}")
            return notices

    def _checked(self, decision: Decision, verify: Verify, staged: int = 0) -> Prepared:
        # A note is changed either for its own sake, or along with a record or a draft.
        follows = is_of_store("".join(decision.subjects[:1]))
        changes = [
            replace(self._notes.own_edit(change), optional=follows)
            if isinstance(change, FileChange) and change.folder in self._stores.writers
            else change
            for change in decision.changes
        ]
        writes = file_writes(self._stores, self._notes, changes, staged)
        for write in (write for write in writes if isinstance(write, FileWrite)):
            write.check()
        return Prepared(replace(decision, changes=tuple(changes)), writes, None, verify)

    def _reversal(self, entry: LogEntry, staged: int = 0) -> Prepared:
        if self.history.is_undone(entry.id) != entry.undone:
            raise Refused("someone else just did.")
        return self._replayed(entry, entry.action, not entry.undone, staged)._replace(reverts=entry.id)

    def _replayed(self, entry: LogEntry, action: str, backwards: bool, staged: int = 0) -> Prepared:
        changes = self.history.changes(entry.id)
        if backwards:
            changes = [change.reversed() for change in reversed(changes)]
        require_open(self._stores, changes)
        fitted, notes = list[Change](), []
        for change in changes:
            try:
                fitted.append(self._fitted(change))
            except Refused as error:
                if not (isinstance(change, TextChange) and change.optional):
                    raise
                notes.append(
                    str(error) if isinstance(error, LeftAlone) else f"{change.path} was left alone: {error}"
                )
        writes = file_writes(self._stores, self._notes, fitted, staged)
        whole = [write for write in writes if isinstance(write, FileWrite)]
        for write in whole:
            write.rebase()
        fitted = [*(c for c in fitted if not isinstance(c, FileChange)), *(write.change for write in whole)]
        return Prepared(Decision(action, entry.title, entry.subjects, tuple(fitted), " ".join(notes)), writes)

    def _fitted(self, change: Change) -> Change:
        if isinstance(change, RowChange):
            return row_changes.placed(self._stores.database_for(change), change)
        return self._notes.fitted(change) if isinstance(change, TextChange) else change

    def _write(self, group: Sequence[Prepared], step: Step) -> list[Decision]:
        changes = [change for one in group for change in one.decision.changes]
        writes = [write for one in group for write in one.writes]
        change = remote_change(changes)
        if remote := change and self._stores.remote_write(change):
            remote.check()
        if step.id is None:
            discard_leftovers(self._stores)
        try:
            stage_all(writes, together=len(group) > 1)
            entries, step_id = self._recorder.record(group, step)
            try:
                self._stores.history.sync()
                self._recorder.apply_rows(group, entries[-1])
                commit_all(self._stores, writes, together=len(group) > 1)
                if remote:
                    remote.commit()
            except Unconfirmed:
                step.id = step_id
                raise
            except (Refused, StoreError) as error:
                try:
                    self._recorder.take_back(entries, changes, [write for write in writes if write.touched])
                except (Refused, StoreError):
                    if not self._recorder.has_rows(entries[0], changes):
                        # It has not begun, so recovery can only take it back.
                        raise error from None
                    step.id = step_id
                    raise Unconfirmed(f"{error} {_KEPT}") from None
                raise
        finally:
            for write in writes:
                write.discard()
        step.id = step_id
        decisions = [_announced(one, step) for one in group]
        # They have taken effect. If the lock cannot be had now, recovery marks them later.
        with suppress(StoreError):
            self._recorder.finish(entries)
        return decisions


def _require_loggable(decision: Decision) -> None:
    if any(well_formed(key) != key for key in decision.subjects):
        raise Refused("The file's name is not UTF-8 text, so the log cannot hold it. Rename the file.")


def _require_reversible(entry: LogEntry) -> None:
    if entry.action == "scrub":
        raise Refused("a scrub is final, since the secret is kept nowhere.")


def _announced(prepared: Prepared, step: Step) -> Decision:
    decision = prepared.decision
    if warnings := {
        write.announce(step.actor, step.reason) for write in prepared.writes if isinstance(write, FileWrite)
    } - {""}:
        return replace(decision, note=" ".join(filter(None, (decision.note, *warnings))))
    return decision
