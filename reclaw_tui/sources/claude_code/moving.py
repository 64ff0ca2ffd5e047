"""Giving one project's memory to another, as one decision."""

from collections.abc import Iterator

from reclaw_tui.model.changes import Decision, TextChange
from reclaw_tui.model.clock import now
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.texts import Block
from reclaw_tui.review.entries.index import EntryIndex
from reclaw_tui.review.entries.texts.editing import text_change
from reclaw_tui.review.entries.texts.parsed import Parsed
from reclaw_tui.review.entries.tracker import Tracked
from reclaw_tui.sources.claude_code.index import INDEX
from reclaw_tui.sources.claude_code.memory import ClaudeMemory
from reclaw_tui.text.lines import MARK
from reclaw_tui.text.phrases import counted


def moving(old: ClaudeMemory, new: ClaudeMemory, entries: EntryIndex) -> Decision:
    """What was reviewed stays so, and what waited still waits."""
    if old.root == new.root:
        raise Refused(f"That memory belongs to {new.project} already.")
    topics = old.topics()
    if shared := sorted(set(topics).intersection(new.topics())):
        raise Refused(
            f"{new.project} has a memory named {shared[0]} too. Merge the two, or forget one, first."
        )
    paths = [*topics, *[INDEX] * bool(entries.tracked(old.key, INDEX).current.entries)]
    if not paths:
        raise Refused(f"{old.project} has no memory to move.")
    if INDEX in paths and new.topics() and not new.index:
        raise Refused(
            f"{new.project} has topic files and no index. Start Claude Code there once to make one."
        )
    changes = [
        one
        for path in paths
        for one in _moved(entries.tracked(old.key, path), entries.tracked(new.key, path))
    ]
    note = f"{counted(len(topics), 'topic file')} and the index are now in {new.root}."
    return Decision("move", f"the memory of {old.project} to {new.project}", (), tuple(changes), note)


def _moved(source: Tracked, target: Tracked) -> Iterator[TextChange]:
    fresh = Block("", "", now())
    after = target.form.identified(_joined(target.current, source.current), [target.current], fresh)
    reviewed = target.form.identified(
        _joined(target.reviewed, source.reviewed), [after, target.reviewed], fresh
    )
    yield text_change(target, after, reviewed)
    # The index is emptied, since Claude Code would make a deleted one anew.
    left = source.form.identified(b"" if source.document.path == INDEX else None, [], fresh)
    yield text_change(source, left, left)


def _joined(own: Parsed, added: Parsed) -> bytes | None:
    data, more = own.content.data, added.content.data
    if not (data and more and own.entries):
        return more or data
    is_list = bool(added.entries and added.entries[0].about)
    return (
        data
        + b"\n" * (not data.endswith((b"\n", b"\r")))
        + b"\n" * (not is_list)
        + more.removeprefix(MARK.encode())
    )
