"""Applying a decision so that, whatever happens, it ends up whole or absent.

1. The new files are staged, so a full disk or a read-only folder fails before anything changes.
2. One short transaction checks and changes the rows, and records the entry as pending.
3. The files are renamed into place, and the agent is told.
4. The entry is marked done.

All of it runs under a lock that dies with the process. An entry found pending by whoever
holds that lock was therefore cut short, and is finished from step 3.

A change to a remote service is sent at step 3. Recovery never sends one again: it asks what became of it.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from reclaw_tui.journal.damage import set_aside
from reclaw_tui.journal.encoding import encode
from reclaw_tui.journal.file_writes import Vouch, Write, as_lines, file_writes, no_rows
from reclaw_tui.journal.history import History
from reclaw_tui.model.changes import (
    Change,
    Decision,
    FileChange,
    LineChange,
    RemoteChange,
    RowChange,
    remote_change,
)
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import Refused, Stale, StoreError, Unconfirmed
from reclaw_tui.model.log import LogEntry, past_tense
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.phrases import quoted
from reclaw_tui.text.safe import shorten, well_formed

Verify = Callable[[], None] | None
_KEPT = "The decision is recorded; once that is put right, reclaw finishes it or takes it back."


@dataclass
class Step:
    """One undo step. It is written with its first decision, so an empty one leaves no trace."""

    actor: str
    action: str
    reason: str = ""
    reverts: int | None = None
    id: int | None = None


class Journal:
    def __init__(self, stores: Stores, vouch: Vouch = no_rows) -> None:
        self._vouch = vouch
        self._stores = stores
        self._database = stores.database
        self.history = History(stores.database)

    def apply(self, decision: Decision, step: Step, verify: Verify = None) -> Decision:
        """Raises Refused or StoreError, and then nothing has changed, unless that error is Unconfirmed.

        `verify` sees the changed rows while the agent cannot write, and may still refuse them.
        """
        if any(well_formed(key) != key for key in decision.subjects):
            raise Refused("The file's name is not UTF-8 text, so the log cannot hold it. Rename the file.")
        with self._database.exclusive():
            self._recover(before=decision.changes)
            decision = replace(decision, changes=tuple(as_lines(self._stores, decision.changes, self._vouch)))
            writes = file_writes(self._stores, decision.changes)
            for write in writes:
                write.check()
            return self._write(_as_written(decision, writes), writes, step, reverts=None, verify=verify)

    def revert(self, entry: LogEntry, step: Step) -> Decision:
        """Undo an entry, or redo an undone one. Only the fields that it changed must be intact."""
        if entry.action == "scrub":
            raise Refused("a scrub is final, since the secret is kept nowhere.")
        with self._database.exclusive():
            self._recover(before=self.history.changes(entry.id))
            sql = "SELECT state = 'undone' FROM reclaw_entries WHERE id = ?"
            if bool(self._database.select("reclaw_entries", sql, [entry.id])[0][0]) != entry.undone:
                raise Refused("someone else just did.")
            return self._replay(entry, entry.action, step, backwards=not entry.undone, reverts=entry.id)

    def reverse_as(self, entry: LogEntry, action: str, step: Step) -> Decision:
        """Reverse an entry by a new decision, which can itself be undone."""
        with self._database.exclusive():
            self._recover()
            return self._replay(entry, action, step, backwards=True, reverts=None)

    def _replay(
        self, entry: LogEntry, action: str, step: Step, *, backwards: bool, reverts: int | None
    ) -> Decision:
        changes = self.history.changes(entry.id)
        if backwards:
            changes = [change.reversed() for change in reversed(changes)]
        changes = list(as_lines(self._stores, changes, self._vouch))
        writes = file_writes(self._stores, changes)
        for write in writes:
            write.rebase()
        placed = (self._database.placed(c) if isinstance(c, RowChange) else c for c in changes)
        decision = _as_written(Decision(action, entry.title, entry.subjects, tuple(placed)), writes)
        return self._write(decision, writes, step, reverts)

    def record_final(self, decision: Decision, step: Step) -> None:
        """Log what is done outside the journal, and so can be neither undone nor recovered."""
        with self._database.exclusive():
            self._recover()
            _, step.id = self._record(decision, step, reverts=None, state="final")

    def pass_over(self, entry: LogEntry) -> None:
        """Keep an entry that cannot be undone from standing in the way of older ones."""
        with self._database.exclusive(), self._database.transaction(durable=False) as db:
            db.execute(
                "UPDATE reclaw_entries SET state = 'stuck' WHERE id = ? AND state = 'done'", [entry.id]
            )

    def recover(self) -> list[str]:
        """Finish or take back what a crash left half done, and say which."""
        if self._database.read_only or not self.history.unfinished():
            return []
        with self._database.exclusive():
            notices = self._recover()
            try:
                notices += self._recover_remote()
            except StoreError as error:
                notices.append(f"A remote change is still to be checked. {error}")
            return notices

    def _write(
        self,
        decision: Decision,
        writes: list[Write],
        step: Step,
        reverts: int | None,
        verify: Verify = None,
    ) -> Decision:
        change = remote_change(decision.changes)
        if remote := change and self._stores.remote_write(change):
            remote.check()
        try:
            for write in writes:
                write.stage()
            entry, step_id = self._record(decision, step, reverts, verify)
            try:
                self._database.sync()
                for write in writes:
                    write.commit()
                if remote:
                    remote.commit()
            except Unconfirmed:
                step.id = step_id
                raise
            except (Refused, StoreError) as error:
                try:
                    self._take_back(entry, decision.changes, [write for write in writes if write.touched])
                except (Refused, StoreError):
                    step.id = step_id
                    raise Unconfirmed(f"{error} {_KEPT}") from None
                raise
        finally:
            for write in writes:
                write.discard()
        step.id = step_id
        warnings = {write.announce(step.actor, step.reason) for write in writes}
        # The decision has taken effect. If the lock cannot be had now, recovery marks it later.
        with suppress(StoreError):
            self._finish(entry)
        return replace(decision, note=" ".join(filter(None, (decision.note, *warnings))))

    def _record(
        self,
        decision: Decision,
        step: Step,
        reverts: int | None,
        verify: Verify = None,
        state: str = "pending",
    ) -> tuple[int, int]:
        encoded, title = encode(decision.changes), shorten(decision.title, 200)
        with self._database.transaction(durable=state != "pending") as db:
            for change in _rows(decision.changes):
                self._database.apply(db, change)
            if verify:
                verify()
            step_id = step.id
            if step_id is None:
                step_id = db.execute(
                    "INSERT INTO reclaw_steps (at, actor, action, reason, reverts) VALUES (?, ?, ?, ?, ?)",
                    [iso(now()), step.actor, step.action, well_formed(step.reason), step.reverts],
                ).lastrowid
            entry = db.execute(
                "INSERT INTO reclaw_entries (step, action, title, state, last_step, reverts, changes) "
                "VALUES (?, ?, ?, ?, ?, ?, ?)",
                [step_id, decision.action, title, state, None if reverts else step_id, reverts, encoded],
            ).lastrowid
            for item in dict.fromkeys(decision.subjects):
                db.execute("INSERT INTO reclaw_subjects (entry, item) VALUES (?, ?)", [entry, item])
        assert entry is not None and step_id is not None
        return entry, step_id

    def _finish(self, entry: int) -> None:
        with self._database.transaction(durable=False) as db:
            step, reverts = db.execute(
                "SELECT step, reverts FROM reclaw_entries WHERE id = ?", [entry]
            ).fetchone()
            db.execute("UPDATE reclaw_entries SET state = 'done' WHERE id = ?", [entry])
            db.execute(
                "UPDATE reclaw_entries SET last_step = ?, "
                "state = CASE state WHEN 'undone' THEN 'done' ELSE 'undone' END WHERE id = ?",
                [step, reverts],
            )

    def _take_back(self, entry: int, changes: Sequence[Change], writes: list[Write]) -> None:
        """If this raises, the entry stays pending: it is all that says what is half done."""
        for write in reversed(writes):
            write.take_back()
        with self._database.transaction() as db:
            for change in reversed(_rows(changes)):
                with suppress(Stale):
                    self._database.apply(db, change.reversed())
            (step,) = db.execute("SELECT step FROM reclaw_entries WHERE id = ?", [entry]).fetchone()
            db.execute("DELETE FROM reclaw_subjects WHERE entry = ?", [entry])
            db.execute("DELETE FROM reclaw_entries WHERE id = ?", [entry])
            if not db.execute("SELECT 1 FROM reclaw_entries WHERE step = ?", [step]).fetchone():
                db.execute("DELETE FROM reclaw_steps WHERE id = ?", [step])

    def _recover(self, before: Sequence[Change] = ()) -> list[str]:
        """Changes that stay on this host never wait for the network."""
        notices = list(filter(None, map(self._resume, self.history.unfinished())))
        return notices + (self._recover_remote() if remote_change(before) else [])

    def _recover_remote(self) -> list[str]:
        notices = []
        for entry in self.history.unfinished():
            changes = self.history.changes(entry.id)
            if (change := remote_change(changes)) is None:
                continue
            try:
                applied = self._stores.remote_write(change).is_applied()
            except Refused:
                # The service is off in this run, or holds someone else's memory.
                continue
            if applied:
                self._finish(entry.id)
                notices.append(f"Finished an interrupted decision about {quoted(entry.title)}.")
            else:
                self._take_back(entry.id, changes, [])
                notices.append(f"Took back a decision about {quoted(entry.title)} that never arrived.")
        return notices

    def _resume(self, entry: LogEntry) -> str:
        if (changes := self.history.readable_changes(entry.id)) is None:
            return set_aside(self._database, self.history, entry)
        step = self.history.step(entry.step) or Step("", entry.action)
        if remote_change(changes):
            return ""
        roots = (self._stores.root_of(c.folder) for c in changes if isinstance(c, FileChange | LineChange))
        if not all(root and root.is_dir() for root in roots):
            # It belongs to a store that this run was not pointed at.
            return ""
        what = f"{past_tense(step.action, entry.subjects).lower()} {quoted(entry.title)}"
        try:
            writes = file_writes(self._stores, changes)
        except Refused as error:
            return f"An interrupted decision is still to be finished ({what}): {error}"
        try:
            for write in writes:
                write.complete()
        except Refused as error:
            try:
                self._take_back(entry.id, changes, writes)
            except Refused:
                return f"An interrupted decision is still to be finished ({what}): {error}"
            return f"Took back an interrupted decision ({what}): {error}"
        finally:
            for write in writes:
                write.discard()
        for write in writes:
            write.announce(step.actor, step.reason)
        self._finish(entry.id)
        return f"Finished an interrupted decision: {what}."


def _rows(changes: Sequence[Change]) -> list[RowChange]:
    return [c for c in changes if isinstance(c, RowChange)]


def _as_written(decision: Decision, writes: Sequence[Write]) -> Decision:
    """With its changes to files as they have been fitted to them."""
    rows = (change for change in decision.changes if isinstance(change, RowChange | RemoteChange))
    return replace(decision, changes=(*rows, *(write.change for write in writes)))
