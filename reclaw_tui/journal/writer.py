"""Applying a decision so that, whatever happens, it ends up whole or absent.

1. The new files are staged, so a full disk or a read-only folder fails before anything changes.
2. One short transaction checks and changes the rows, and records the entry as pending.
3. The files are renamed into place, and the agent is told.
4. The entry is marked done.

All of it runs under a lock that dies with the process. An entry found pending by whoever
holds that lock was therefore cut short, and is finished from step 3.

The decisions of a group take each step together.

A change to a remote service is sent at step 3. Recovery never sends one again: it asks what became of it.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from reclaw_tui.journal.file_writes import (
    Vouch,
    Write,
    as_lines,
    commit_all,
    discard_leftovers,
    file_writes,
    no_rows,
    stage_all,
)
from reclaw_tui.journal.group import Group
from reclaw_tui.journal.history import History
from reclaw_tui.journal.recording import Prepared, Recorder, Step, Verify
from reclaw_tui.journal.recovery import Recovery
from reclaw_tui.model.changes import Change, Decision, RemoteChange, RowChange, remote_change
from reclaw_tui.model.errors import Refused, StoreError, Unconfirmed
from reclaw_tui.model.log import LogEntry
from reclaw_tui.storage import row_changes
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.safe import well_formed

_KEPT = "The decision is recorded; once that is put right, reclaw finishes it or takes it back."


class Planned(NamedTuple):
    decision: Decision
    verify: Verify = None


# An entry stands for undoing it, or for redoing it if it is undone.
Request = Planned | LogEntry


class Journal:
    def __init__(self, stores: Stores, vouch: Vouch = no_rows) -> None:
        self._vouch = vouch
        self._stores = stores
        self._database = stores.database
        self._recorder = Recorder(stores.database)
        self._recovery = Recovery(stores)
        self.history = History(stores.database)

    def apply(self, decision: Decision, step: Step, verify: Verify = None) -> Decision:
        """Raises Refused or StoreError, and then nothing has changed, unless that error is Unconfirmed."""
        _require_loggable(decision)
        with self._database.exclusive():
            self._recovery.local(before=decision.changes)
            return self._write([self._checked(decision, verify)], step)[0]

    def revert(self, entry: LogEntry, step: Step) -> Decision:
        """Undo an entry, or redo an undone one. Only the fields that it changed must be intact."""
        _require_reversible(entry)
        with self._database.exclusive():
            self._recovery.local(before=self.history.changes(entry.id))
            return self._write([self._reversal(entry)], step)[0]

    def write_group(self, requests: Iterable[Request], step: Step) -> list[Decision]:
        """Write as many of the first requests as can go together, which may be none.

        It stops before one that is refused. If it raises, that holds for all of them, as with `apply`.
        """
        group = Group(self._stores)
        with self._database.exclusive():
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
        with self._database.exclusive():
            self._recovery.local()
            return self._write([self._replayed(entry, action, backwards=True)], step)[0]

    def record_final(self, decision: Decision, step: Step) -> None:
        """Log what is done outside the journal, and so can be neither undone nor recovered."""
        with self._database.exclusive():
            self._recovery.local()
            _, step.id = self._recorder.record([Prepared(decision)], step, state="final")

    def pass_over(self, entry: LogEntry) -> None:
        """Keep an entry that cannot be undone from standing in the way of older ones."""
        with self._database.exclusive():
            self._recorder.pass_over(entry.id)

    def recover(self) -> list[str]:
        """Finish or take back what a crash left half done, and say which."""
        if self._database.read_only or not self.history.unfinished():
            return []
        with self._database.exclusive():
            notices = self._recovery.local()
            try:
                notices += self._recovery.remote()
            except StoreError as error:
                notices.append(f"A remote change is still to be checked. {error}")
            return notices

    def _checked(self, decision: Decision, verify: Verify, staged: int = 0) -> Prepared:
        changes = list(as_lines(self._stores, decision.changes, self._vouch))
        writes = file_writes(self._stores, changes, staged)
        for write in writes:
            write.check()
        return Prepared(replace(decision, changes=_as_written(changes, writes)), writes, None, verify)

    def _reversal(self, entry: LogEntry, staged: int = 0) -> Prepared:
        if self.history.is_undone(entry.id) != entry.undone:
            raise Refused("someone else just did.")
        return self._replayed(entry, entry.action, not entry.undone, staged)._replace(reverts=entry.id)

    def _replayed(self, entry: LogEntry, action: str, backwards: bool, staged: int = 0) -> Prepared:
        changes = self.history.changes(entry.id)
        if backwards:
            changes = [change.reversed() for change in reversed(changes)]
        changes = list(as_lines(self._stores, changes, self._vouch))
        writes = file_writes(self._stores, changes, staged)
        for write in writes:
            write.rebase()
        placed = (row_changes.placed(self._database, c) if isinstance(c, RowChange) else c for c in changes)
        return Prepared(Decision(action, entry.title, entry.subjects, _as_written(placed, writes)), writes)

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
                self._database.sync()
                commit_all(writes, together=len(group) > 1)
                if remote:
                    remote.commit()
            except Unconfirmed:
                step.id = step_id
                raise
            except (Refused, StoreError) as error:
                try:
                    self._recorder.take_back(entries, changes, [write for write in writes if write.touched])
                except (Refused, StoreError):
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


def _as_written(changes: Iterable[Change], writes: Sequence[Write]) -> tuple[Change, ...]:
    """With the changes to files as they have been fitted to them."""
    rows = (change for change in changes if isinstance(change, RowChange | RemoteChange))
    return (*rows, *(write.change for write in writes))


def _announced(prepared: Prepared, step: Step) -> Decision:
    decision = prepared.decision
    if warnings := {write.announce(step.actor, step.reason) for write in prepared.writes} - {""}:
        return replace(decision, note=" ".join(filter(None, (decision.note, *warnings))))
    return decision
