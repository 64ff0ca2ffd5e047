"""Giving one project's memory to another, as one decision."""

from collections.abc import Iterator

from reclaw_tui.model.changes import Change, Decision, FileChange
from reclaw_tui.model.entries import Role
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.review.entries.ids import entry_id, folder_subject
from reclaw_tui.review.entries.index import EntryIndex
from reclaw_tui.sources.claude_code.index import INDEX
from reclaw_tui.sources.claude_code.memory import Memory
from reclaw_tui.sources.markdown import hunks
from reclaw_tui.sources.markdown.lines import encoded, lines_in
from reclaw_tui.storage.entry_history import EntryHistory, Reviewed
from reclaw_tui.text.phrases import counted


def moving(old: Memory, new: Memory, entries: EntryIndex, history: EntryHistory) -> Decision:
    """What was reviewed stays so, and what waited still waits."""
    if old.root == new.root:
        raise Refused(f"That memory belongs to {new.project} already.")
    topics = old.topics()
    if shared := sorted(set(topics).intersection(new.topics())):
        raise Refused(
            f"{new.project} has a memory named {shared[0]} too. Merge the two, or forget one, first."
        )
    try:
        changes = [*_of_topics(old, new, topics, entries, history), *_of_indexes(old, new, entries, history)]
    except Unreadable as error:
        raise Refused(f"Cannot read {new.folder.locate(INDEX)}: {error}.") from None
    if not changes:
        raise Refused(f"{old.project} has no memory to move.")
    note = f"{counted(len(topics), 'topic file')} and the index are now in {new.root}."
    subjects = (folder_subject(old.key), folder_subject(new.key))
    return Decision("move", f"the memory of {old.project} to {new.project}", subjects, tuple(changes), note)


def _of_topics(
    old: Memory, new: Memory, topics: list[str], entries: EntryIndex, history: EntryHistory
) -> Iterator[Change]:
    for path in topics:
        tracked = entries.tracked(old.key, path)
        one, data = tracked.known[tracked.ids[0]], tracked.content.data
        yield from history.reviewing(old.key, path, [(one.id, Reviewed(one.lines, "", gone=True))])
        if one.reviewed and not one.gone:
            yield from history.reviewing(new.key, path, [(entry_id(new.key, path, "", 1), one.reviewed)])
        yield hunks.whole(new.key, path, None, data)
        yield hunks.whole(old.key, path, data, None)


def _of_indexes(old: Memory, new: Memory, entries: EntryIndex, history: EntryHistory) -> Iterator[Change]:
    """The old one is emptied, since Claude Code would make a deleted one anew."""
    tracked, theirs = entries.tracked(old.key, INDEX), new.folder.read(INDEX)
    if not tracked.content.entries:
        return
    own = [one for one in map(tracked.known.__getitem__, tracked.ids) if one.role is not Role.PART]
    yield from history.reviewing(
        old.key, INDEX, ((one.id, Reviewed(one.lines, one.parent, True)) for one in own)
    )
    yield old.folder.converted(FileChange(old.key, INDEX, tracked.content.data, b""))
    if theirs is None and new.topics():
        raise Refused(
            f"{new.project} has topic files and no index. Start Claude Code there once to make one."
        )
    lines = lines_in(theirs)
    is_list = not lines or tracked.content.entries[0].role is Role.PART
    added = "".join(f"{line}\n" for line in (*[""] * (not is_list), *tracked.content.lines))
    ending = b"\n" * bool(lines and theirs and not theirs.endswith((b"\n", b"\r")))
    yield new.folder.converted(
        FileChange(new.key, INDEX, theirs, (theirs or b"") + ending + encoded(added, None))
    )
