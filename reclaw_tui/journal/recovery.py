"""Finishing or taking back what a crash left half done. Call it with the journal's lock held."""

from collections.abc import Sequence

from reclaw_tui.journal.damage import set_aside
from reclaw_tui.journal.file_write import FileWrite
from reclaw_tui.journal.file_writes import discard_leftovers, file_writes
from reclaw_tui.journal.history import History
from reclaw_tui.journal.recording import Recorder, Step
from reclaw_tui.journal.text_write import Notes
from reclaw_tui.model.changes import Change, FileChange, TextChange, remote_change
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.log import LogEntry, past_tense
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.phrases import quoted


class Recovery:
    def __init__(self, stores: Stores, notes: Notes) -> None:
        self._stores, self._notes = stores, notes
        self._database = stores.history
        self._history = History(stores)
        self._recorder = Recorder(stores)

    def local(self, before: Sequence[Change] = ()) -> list[str]:
        """Changes that stay on this host never wait for the network."""
        if unfinished := self._history.unfinished():
            discard_leftovers(self._stores)
        notices = list(filter(None, map(self._resume, unfinished)))
        return notices + (self.remote() if remote_change(before) else [])

    def remote(self) -> list[str]:
        notices = []
        for entry in self._history.unfinished():
            changes = self._history.changes(entry.id)
            if (change := remote_change(changes)) is None:
                continue
            try:
                applied = self._stores.remote_write(change).is_applied()
            except Refused:
                # The service is off in this run, or holds someone else's memory.
                continue
            if applied:
                self._recorder.finish([entry.id])
                notices.append(f"Finished an interrupted decision about {quoted(entry.title)}.")
            else:
                self._recorder.take_back([entry.id], changes, [])
                notices.append(f"Took back a decision about {quoted(entry.title)} that never arrived.")
        return notices

    def _resume(self, entry: LogEntry) -> str:
        if (changes := self._history.readable_changes(entry.id)) is None:
            return set_aside(self._database, self._history, entry)
        step = self._history.step(entry.step) or Step("", entry.action)
        if remote_change(changes):
            return ""
        roots = (self._stores.root_of(c.folder) for c in changes if isinstance(c, FileChange | TextChange))
        if not all(roots):
            # It belongs to a store that this run was not pointed at.
            return ""
        what = f"{past_tense(step.action, entry.subjects).lower()} {quoted(entry.title)}"
        try:
            writes = file_writes(self._stores, self._notes, changes)
        except Refused as error:
            return f"An interrupted decision is still to be finished ({what}): {error}"
        try:
            if not self._recorder.has_rows(entry.id, changes):
                raise Refused("it had not begun.")
            for write in writes:
                write.complete()
        except Refused as error:
            try:
                self._recorder.take_back([entry.id], changes, writes)
            except Refused:
                return f"An interrupted decision is still to be finished ({what}): {error}"
            return f"Took back an interrupted decision ({what}): {error}"
        finally:
            for write in writes:
                write.discard()
        for write in (write for write in writes if isinstance(write, FileWrite)):
            write.announce(step.actor, step.reason)
        self._recorder.finish([entry.id])
        return f"Finished an interrupted decision: {what}."
