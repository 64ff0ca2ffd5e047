"""The agents' files, as the journal asks about them."""

from collections.abc import Callable

from reclaw_tui.model.changes import FileChange, Rewrite, TextChange
from reclaw_tui.model.clock import now
from reclaw_tui.model.texts import Block
from reclaw_tui.review.entries.texts.editing import text_change, vouched
from reclaw_tui.review.entries.texts.form import Form
from reclaw_tui.review.entries.texts.merging import has_reached, merged
from reclaw_tui.review.entries.texts.parsed import Parsed
from reclaw_tui.review.entries.tracker import Tracked


class Notes:
    def __init__(self, track: Callable[[str, str], Tracked], form_of: Callable[[str, str], Form]) -> None:
        self._track, self._form_of = track, form_of

    def own_edit(self, change: FileChange) -> TextChange:
        tracked = self._track(change.folder, change.path)
        form, fresh = tracked.form, Block("", "", now())
        before = form.identified(change.before, [tracked.current], fresh)
        after = merged(
            form, before, form.identified(change.after, [before, tracked.reviewed], fresh), tracked.current
        )
        return text_change(tracked, after, vouched(form, tracked.reviewed, tracked.current, after))

    def fitted(self, change: TextChange) -> TextChange:
        tracked = self._track(change.folder, change.path)
        form, after, reviewed = tracked.form, tracked.current, tracked.reviewed
        if change.file:
            before, wanted = map(form.parsed, change.file)
            after = merged(form, before, wanted, after, lenient=change.optional and _removes(before, wanted))
        if (
            change.file
            and change.reviewed
            and not tracked.difference.changes
            and change.reviewed.after == change.file.after
        ):
            reviewed = after
        elif change.reviewed:
            # The file is what must fit. The rest of the reviewed text is as later decisions left it.
            old, new = map(form.parsed, change.reviewed)
            reviewed = merged(form, old, new, reviewed, lenient=bool(change.file))
        return text_change(tracked, after, reviewed, change.optional)

    def _sides(
        self, change: TextChange, file: Rewrite, current: bytes | None
    ) -> tuple[Form, Parsed, Parsed, Parsed]:
        form = self._form_of(change.folder, change.path)
        before, after = map(form.parsed, file)
        return form, before, after, form.identified(current, [before, after], Block("", ""))

    def applied(self, change: TextChange, current: bytes | None) -> bytes | None:
        assert change.file
        if current == change.file.before.data:
            return change.file.after.data
        return merged(*self._sides(change, change.file, current)).content.data

    def has_reached(self, change: TextChange, current: bytes | None) -> bool:
        assert change.file
        if current in (change.file.before.data, change.file.after.data):
            return current == change.file.after.data
        return has_reached(*self._sides(change, change.file, current)[1:])


def _removes(before: Parsed, after: Parsed) -> bool:
    """A line that was only to go may be let be, if it has gone or changed."""
    return set(after.wordings) <= set(before.wordings)
