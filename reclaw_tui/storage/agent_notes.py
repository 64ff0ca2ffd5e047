"""The notes of one agent, as far as `sync` adds to them."""

from collections.abc import Set
from typing import Protocol

from reclaw_tui.model.changes import Rewrite


class AgentNotes(Protocol):
    """The edits go from bytes to bytes, so that one decision can make several to a file."""

    # That of its folder.
    name: str

    def destinations(self, moment: float, *, lasting: bool) -> tuple[list[str], dict[str, str]]:
        """The files that an item goes to, and those that are left alone, each with the reason."""

    def with_item(
        self, path: str, data: bytes | None, channel: str, text: str, moment: float
    ) -> bytes | None:
        """Unchanged if the note has that line already."""

    def without(self, path: str, data: bytes | None, lines: Set[str]) -> bytes | None:
        """Nor a heading that is then left with nothing under it."""

    def reworded(self, path: str, data: bytes | None, lines: Set[str], text: str) -> bytes | None:
        """Each of those lines keeps its channel, and says the text."""

    def put_back(self, path: str, data: bytes | None, lines: Set[str], removal: Rewrite) -> bytes | None:
        """With those of the lines that it lacks, where the removal took them from."""
