"""The texts that a file was seen to have, and what each of its entries said in them."""

from collections.abc import Iterator
from typing import NamedTuple

from reclaw_tui.model.texts import Block, Text, encoded
from reclaw_tui.review.entries.index import EntryIndex
from reclaw_tui.review.entries.tracker import Tracked
from reclaw_tui.storage.history.files import Files


class Seen(NamedTuple):
    text: Text
    at: float
    # The entry of the journal that wrote it, if one did.
    writer: int


def versions_of(files: Files, file: int) -> Iterator[Seen]:
    """The oldest first. Raises Unreadable."""
    last: Seen | None = None
    versions = files.versions(file)
    for version, text in zip(
        versions, files.texts.load_all(file, [one.text for one in versions]), strict=True
    ):
        seen = Seen(text, version.at, version.writer)
        # Another process may have seen what a decision wrote, before the decision said that it had.
        if last and seen.writer and not last.writer and last.text.data == text.data:
            last = None
        yield from [last] if last else ()
        last = seen
    yield from [last] if last else ()


def words_of(tracked: Tracked, block: Block) -> str:
    entries = tracked.store.content_of(tracked.document.path, encoded(block.text.strip("\r\n§"))).entries
    return "\n".join(entry.text for entry in entries)


def wordings_of(index: EntryIndex, folder: str, path: str) -> dict[str, list[str]]:
    """By its id, all that each entry has said."""
    tracked = index.tracked(folder, path)
    current = zip(tracked.current.ids, tracked.current.entries, strict=True)
    said = {name: [entry.text] for name, entry in current if entry.role.is_content}
    said |= {
        name: [one.words] for name, one in tracked.departed.items() if name not in said and not one.about
    }
    known = {(block.id, block.text.strip()) for block in tracked.current.blocks}
    for block in index.files.texts.blocks_of(tracked.file.id):
        if block.id in said and (key := (block.id, block.text.strip())) not in known:
            known.add(key)
            said[block.id].append(words_of(tracked, block))
    return said
