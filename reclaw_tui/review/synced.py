"""What is special about a draft that came from a channel."""

from reclaw_tui.model.changes import Change
from reclaw_tui.model.detail import Block
from reclaw_tui.model.records import Draft
from reclaw_tui.stores.bundle import Stores


def origin_blocks(stores: Stores, draft: Draft) -> list[Block]:
    """Its channel, its speaker, the messages around it, and which notes accepting it would add to."""
    return []


def note_changes(stores: Stores, draft: Draft) -> tuple[list[Change], str]:
    """What accepting it adds to the agent's notes, and what to tell the operator about that."""
    return [], ""
