"""How files differ from their reviewed texts, or from what they were at some time."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.items import File
from reclaw_tui.model.texts import ABSENT, Text
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.entries.rows import file_states
from reclaw_tui.review.entries.tracker import Tracked
from reclaw_tui.storage.history.files import Files
from reclaw_tui.workflows.past.choosing import changes_of, files_of, location_of


class FileDiff(NamedTuple):
    location: Path
    tracked: Tracked
    old: Text
    new: Text

    @property
    def lines(self) -> list[str]:
        """A unified diff, as git writes one."""
        names = [
            f"{side}{self.location}" if text.blocks else "/dev/null"
            for side, text in zip("ab", self[2:], strict=True)
        ]
        old, new = (_lines_of(text) for text in self[2:])
        lines = list(unified_diff(old, new, names[0], names[1])) or [f"--- {names[0]}\n", f"+++ {names[1]}\n"]
        return [line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines]


def _lines_of(text: Text) -> list[str]:
    return re.findall(r".*\n|.+", (text.data or b"").decode(errors="backslashreplace"))


def counts_in(lines: Sequence[str]) -> tuple[int, int]:
    """How many lines are added, and how many removed."""
    signs = [line[0] for line in lines[2:]]
    return signs.count("+"), signs.count("-")


def text_at(files: Files, tracked: Tracked, moment: float) -> Text:
    """As it was last seen by then. What was there at the first look is taken to have been there before."""
    versions = files.versions(tracked.file.id)
    try:
        if earlier := [one for one in versions if one.at <= moment]:
            return files.texts.load(earlier[-1].text)
        first = files.texts.load(versions[0].text) if versions else tracked.current.text
    except Unreadable as error:
        raise Refused(f"Cannot tell what {tracked.document.path} was: {error}.") from None
    return first if any(block.first_look or not block.id for block in first.blocks) else ABSENT


def readable(backend: Backend, files: Sequence[File]) -> Iterator[tuple[Path, Tracked]]:
    """One that cannot be read is among the problems."""
    for file in files:
        with suppress(Refused):
            tracked = backend.queues.entries.tracked(*file, show=False)
            yield location_of(backend, file), tracked


def waiting_diffs(backend: Backend, files: Sequence[File]) -> Iterator[FileDiff]:
    """With the other files that deciding those would change, such as a topic's index."""
    changed, partners = (
        file_states(backend.cache),
        (one for item in changes_of(backend, files) for one in files_of(item)),
    )
    for location, tracked in readable(
        backend, [file for file in dict.fromkeys((*files, *partners)) if file in changed]
    ):
        if tracked.difference.changes:
            yield FileDiff(location, tracked, tracked.reviewed.text, tracked.current.text)


def diffs_since(backend: Backend, files: Sequence[File], moment: float) -> Iterator[FileDiff]:
    history, stores = backend.stores.files, backend.queues.entries.document_stores
    later = history.changed_since(moment)

    def may_differ(file: File) -> bool:
        return backend.read_only or history.at(stores[file[0]].folder.address(file[1])).id in later

    for location, tracked in readable(backend, list(filter(may_differ, files))):
        if (old := text_at(history, tracked, moment)).data != tracked.current.text.data:
            yield FileDiff(location, tracked, old, tracked.current.text)
