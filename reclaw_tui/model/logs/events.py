"""What happened, and when."""

from typing import Literal, NamedTuple

from reclaw_tui.model.clock import iso


class Event(NamedTuple):
    time: float
    kind: Literal["turn", "capture", "decision"]
    # Where it is recorded: channels, buffers, omegaclaw, drafts or log.
    source: str
    who: str
    text: str
    # Of the item that it is, if it is one.
    id: str = ""
    key: str = ""
    # Whether it is the one that its episode is built around.
    nearest: bool = False
    # The key of the session that it was said in, if that is known.
    session: str = ""

    def as_json(self) -> dict[str, object]:
        fields = {name: getattr(self, name) for name in ("kind", "source", "who", "text", "nearest")}
        return {"at": iso(self.time), "id": self.id or None, **fields}


def sides(column: str, tie: str) -> tuple[str, str]:
    """SQL for the rows before a moment, and for those from it on. Each takes the moment and a count."""
    return (
        f"{column} < ? ORDER BY {column} DESC, {tie} DESC LIMIT ?",
        f"{column} >= ? ORDER BY {column}, {tie} LIMIT ?",
    )
