"""lossless-claw's history of conversations, `lcm.db`. It is only ever read."""

import os
import sqlite3
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.logs.conversations import AGENT, PERSON, TOOL, Conversation, Turn
from reclaw_tui.storage.discovery.openclaw_config import table
from reclaw_tui.storage.discovery.places import Places, expand, is_path
from reclaw_tui.storage.disk.json_files import parse_object, text_of
from reclaw_tui.storage.sqlite.foreign_database import columns, reading

_NEEDED = {
    "conversations": ("conversation_id", "session_id", "created_at"),
    "messages": ("conversation_id", "seq", "role", "content", "created_at"),
}
_SPEAKERS = {"user": PERSON, "assistant": AGENT, "tool": TOOL}
# Nothing moves a conversation's own time when a message is added.
_NEWEST_FIRST = """
    SELECT *, ifnull(
        (SELECT m.created_at FROM messages m WHERE m.conversation_id = c.conversation_id
         ORDER BY m.seq DESC LIMIT 1), c.created_at) AS last_message_at
    FROM conversations c ORDER BY julianday(last_message_at) DESC, conversation_id DESC
"""
_MESSAGES = "SELECT *, CAST(content AS TEXT) AS said FROM messages WHERE conversation_id = ? ORDER BY seq"
_CALLS = "SELECT tool_name, tool_input FROM message_parts WHERE message_id = ? AND tool_name != ''"


def default_path(places: Places) -> Path:
    state = places.state_dir.path if places.state_dir else places.home
    settings = table(places.openclaw, "plugins", "entries", "lossless-claw", "config")
    # With --state-dir, the environment describes this host and not the one that is named.
    ambient = places.state_dir is not None and places.state_dir.why != "--state-dir"
    named = (ambient and os.environ.get("LCM_DATABASE_PATH"), *map(settings.get, ("dbPath", "databasePath")))
    home = state.parent if state.name == ".openclaw" else Path.home()
    paths = (expand(name, home) for name in named if isinstance(name, str) and name.strip() and is_path(name))
    return next(paths, state / "lcm.db")


def conversations(path: Path) -> list[Conversation]:
    """Newest first. Raises Refused, naming the file, if it is not a history."""
    if not os.access(path, os.R_OK) or not path.is_file():
        raise Refused(f"There is no history database at {path} that can be read.")
    try:
        with reading(path) as connection:
            for name, needed in _NEEDED.items():
                if not (present := columns(connection, name)):
                    raise Unreadable(f"it has no {name} table")
                if missing := [column for column in needed if column not in present]:
                    raise Unreadable(f"its {name} table has no {missing[0]}")
            return [_conversation(path, dict(row)) for row in connection.execute(_NEWEST_FIRST)]
    except Unreadable as error:
        raise Refused(f"{path} is not a history of conversations: {error}.") from None


def _conversation(path: Path, row: dict[str, object]) -> Conversation:
    number = row["conversation_id"]
    return Conversation(
        session_id=text_of(row["session_id"]) or f"conversation-{number}",
        session_key=text_of(row.get("session_key")),
        number=number if isinstance(number, int) else None,
        title=text_of(row.get("title")),
        source=text_of(f"{path}#conversation={number}"),
        started_at=text_of(row["created_at"]),
        ended_at=text_of(row["last_message_at"]),
        turns=partial(_turns, path, number),
    )


def _turns(path: Path, number: object) -> Iterator[Turn]:
    with reading(path) as connection:
        has_parts = {"message_id", "tool_name", "tool_input"} <= columns(connection, "message_parts")
        for row in connection.execute(_MESSAGES, [number]):
            if speaker := _SPEAKERS.get(row["role"]):
                calls = _calls(connection, row["message_id"]) if has_parts and speaker == AGENT else []
                commands = tuple(filter(None, (_command(given) for _, given in calls)))
                tools = tuple(name for name, _ in calls)
                yield Turn(speaker, row["said"] or "", commands, tools, text_of(row["created_at"]))


def _calls(connection: sqlite3.Connection, message: int) -> list[tuple[str, str]]:
    return [(text_of(name), text_of(given)) for name, given in connection.execute(_CALLS, [message])]


def _command(tool_input: str) -> str:
    try:
        return text_of(parse_object(tool_input.encode()).get("command"))
    except Unreadable:
        return ""
