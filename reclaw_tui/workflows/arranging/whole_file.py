"""A whole file in the operator's editor. The agent may write meanwhile, so the editor gets a copy."""

from pathlib import Path

from reclaw_tui.model.changes import Decision
from reclaw_tui.model.clock import now
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.items import File
from reclaw_tui.model.texts import Block
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.deciding.decisions import Plan
from reclaw_tui.review.deciding.outcome import Outcome
from reclaw_tui.review.entries.texts.merging import merged
from reclaw_tui.storage.disk import files
from reclaw_tui.workflows.editor import edit_copy


class WholeEdit:
    def __init__(self, backend: Backend, file: File) -> None:
        """Raises Refused if it could not be saved, so that nothing is typed in vain."""
        self._backend, self._file = backend, file
        with backend.lock:
            tracked = backend.queues.entries.tracked(*file)
            tracked.store.folder.require_editable(file[1], tracked.current.content.data)
        self._shown = tracked.current
        self._copy: Path | None = None

    def in_editor(self) -> bool:
        """Whether there is anything to save."""
        shown = self._shown.content.data or b""
        self._copy, finished = edit_copy(shown, ".md")
        try:
            self._data = files.read(self._copy, follow_links=True) or b""
        except Unreadable as error:
            raise Refused(f"Cannot read what you wrote: {error}. It is kept in {self._copy}.") from None
        if self._data == shown or not self._data.strip():
            self._copy.unlink(missing_ok=True)
            return False
        if not finished:
            raise Refused(
                f"The editor did not end well, so nothing was changed. Your text is kept in {self._copy}."
            )
        return True

    def _decide(self) -> Decision:
        edits = self._backend.queues.entries.edits()
        edit, path = edits.of(*self._file), self._file[1]
        form, current = edit.tracked.form, edit.tracked.current
        written = form.identified(self._data, [self._shown], Block("", "", now()))
        result = merged(form, self._shown, written, current)
        form.store.require_room(current.content, result.content)
        edit.become(result.content.data, [result], lambda _: False)
        has_both = current.content.data != self._shown.content.data
        note = "What its agent wrote meanwhile is still there, and waits in Changes." * has_both
        return Decision("edit", path, (), tuple(edits.changes()), note)

    def save(self) -> Outcome:
        """If that fails, the file stays as its agent left it, and the copy is kept."""
        outcome = self._backend.decisions.apply("edit", [Plan("", self._file[1], self._decide)]).run()
        if self._copy and outcome.done:
            self._copy.unlink(missing_ok=True)
        outcome.failed = [
            one._replace(error=Refused(f"{one.error} Your text is kept in {self._copy}."))
            for one in outcome.failed
        ]
        return outcome
