"""The entries of an agent's Markdown notes."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class NoteEntry:
    """A bullet, a paragraph or a saved turn."""

    # Without its bullet and its comments.
    text: str
    heading: str
    # Its lines in the file, from 0, and with the marker above it if it has one.
    start: int
    end: int
    # The channel that it is tagged with.
    channel: str = ""
    # A turn of a conversation that OpenClaw saved as it was, which no one chose to remember.
    raw_turn: bool = False
