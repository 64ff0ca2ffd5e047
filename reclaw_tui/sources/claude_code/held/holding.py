"""Putting one write in the queue, in the place of the file."""

import fcntl
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.limits import LARGEST_AGENT_NOTES
from reclaw_tui.sources.claude_code.held.folder import HeldWrite, HeldWrites
from reclaw_tui.sources.claude_code.held.index_lines import changed_lines, with_only
from reclaw_tui.sources.claude_code.index import INDEX, links_in
from reclaw_tui.storage.discovery.places import data_folder
from reclaw_tui.storage.disk import files

QUEUED_START = "Queued for review by reclaw"
QUEUED = (
    f"{QUEUED_START}. This write to memory is kept as a draft, and is made once an operator accepts it. "
    "Do not repeat it, or make it in another way. A new file still needs its line in MEMORY.md. The file is "
    "unchanged for now, so to amend what you wrote, Write all of it again."
)


def _edited(text: str | None, given: Mapping[str, Any]) -> str | None:
    """None where Claude Code will refuse the edit itself."""
    for edit in given.get("edits") or [given]:
        old, new = edit["old_string"], edit["new_string"]
        if not (old or text):
            text = new
            continue
        if text and old not in text and "\r\n" in text:
            old, new = (one.replace("\n", "\r\n") for one in (old, new))
        if not (old and text and old in text) or (text.count(old) > 1 and not edit.get("replace_all")):
            return None
        text = text.replace(old, new)
    return text


def _paired(index: HeldWrite, topics: list[HeldWrite]) -> Iterator[HeldWrite]:
    """Each topic takes its own line. The index goes on waiting only for what is left."""
    lines = changed_lines(index.before, index.after)
    added = [links_in(line) for line in changed_lines(index.before, index.after, "+")]
    topics = [topic for topic in topics if [topic.path] in added]
    links = [[topic.path] for topic in topics]
    left = [line for line in lines if links_in(line) not in links]
    # A new heading comes with the first line that is accepted under it.
    is_bare = bool(topics) and all(line.startswith("#") for line in left)
    is_bare = is_bare and set(left).isdisjoint(changed_lines(index.before, index.after, "-"))
    for topic in topics:

        def is_its_own(line: str, path: str = topic.path) -> bool:
            return links_in(line) == [path] or (is_bare and links_in(line) not in links)

        yield replace(
            topic, index_before=index.before, index_after=with_only(index.before, index.after, is_its_own)
        )
    if not is_bare:
        yield replace(
            index, after=with_only(index.before, index.after, lambda line: links_in(line) not in links)
        )


def _waiting(folder: HeldWrites, root: str, session: str) -> Iterator[HeldWrite]:
    for path, _ in folder.stamps():
        with suppress(Unreadable):
            write = (stored := folder.load(path)) and stored.value
            if write and (write.status, write.root, write.session) == ("pending", root, session):
                yield write


def hold(event: Mapping[str, Any], home: str, project: str, root: str, path: str) -> bool:
    """Whether it now waits. What one session writes to one file is one draft."""
    folder, given, session = (
        HeldWrites(data_folder(), Path(home)),
        event["tool_input"],
        event.get("session_id", ""),
    )
    data = files.read(Path(root, path), follow_links=True, largest=LARGEST_AGENT_NOTES)
    before = None if data is None else data.decode()
    files.make_folder(folder.root)
    lock = os.open(folder.root, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        waiting = {one.id: one for one in _waiting(folder, root, session)}
        own = next((one for one in waiting.values() if (one.path, one.before) == (path, before)), None)
        if event["tool_name"] == "Write":
            after = given["content"]
        elif not own or (after := _edited(own.after, given)) is None:
            own, after = None, _edited(before, given)
        if after is None or after == before or len(after.encode()) > LARGEST_AGENT_NOTES:
            return False
        where = session, project, root, path
        new = own or HeldWrite(f"held_{os.urandom(6).hex()}", "", *where, before, after)
        writes = waiting | {new.id: replace(new, after=after, created_at=iso(now()))}
        for index in [one for one in writes.values() if one.path == INDEX]:
            del writes[index.id]
            topics = [one for one in writes.values() if one.path != INDEX]
            writes |= {one.id: one for one in _paired(index, topics)}
        for one in (one for one in writes.values() if one != waiting.get(one.id)):
            folder.parse(name := f"{one.id}.json", one.content)
            files.write_atomically(folder.locate(name), one.content)
        for name in waiting.keys() - writes.keys():
            folder.locate(f"{name}.json").unlink(missing_ok=True)
        return True
    finally:
        os.close(lock)
