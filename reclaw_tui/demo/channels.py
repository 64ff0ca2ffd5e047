"""The demo's OpenClaw home: the transcripts of an afternoon on three channels, and of earlier sessions."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reclaw_tui.demo.week import WEEK
from reclaw_tui.model.clock import iso, now

_SYNCED_HOURS = 4
# Minutes ago, the channel, the speaker, the words and the reply; and then any tools that were called.
Turn = list[Any]


def write_channels(state_dir: Path) -> None:
    """Call it before the stores are opened."""
    sessions = state_dir / "agents" / "main" / "sessions"
    sessions.mkdir(parents=True, exist_ok=True)
    index = {}
    for number, chat in enumerate(_chats()):
        session_id, turns = f"demo-{number}", chat["turns"]
        index[chat["key"]] = {
            "sessionId": session_id,
            "updatedAt": int(now() - turns[-1][0] * 60) * 1000,
            "subject": chat["name"],
        }
        lines = (json.dumps(event) + "\n" for event in _events(session_id, turns))
        (sessions / f"{session_id}.jsonl").write_text("".join(lines))
    (sessions / "sessions.json").write_text(json.dumps(index))


def _chats() -> list[dict[str, Any]]:
    """What each closed session's draft summarises is among them."""
    chats = {chat["key"]: chat for chat in WEEK["chats"]}
    for row in (row for row in WEEK["sessions"] if row["hours"] > _SYNCED_HOURS):
        said, chat = row["said"], chats.get(row["key"], {"key": row["key"], "name": "", "turns": []})
        earlier = [
            [row["hours"] * 60 + 18 - n, "", "on-call", *said[n : n + 2]] for n in range(0, len(said) - 1, 2)
        ]
        chats[row["key"]] = {**chat, "turns": sorted([*earlier, *chat["turns"]], key=lambda turn: -turn[0])}
    return list(chats.values())


def _events(session_id: str, turns: list[Turn]) -> Iterator[dict[str, Any]]:
    yield {"type": "session", "version": 3, "id": session_id}
    parent = None
    for minutes, channel, speaker, words, reply, *calls in turns:
        sender = {"senderName": speaker, "transport": {"channel": channel}}
        messages: list[dict[str, Any]] = [{"role": "user", "content": words, "__openclaw": sender}]
        for number, call in enumerate(calls):
            asked = {"type": "toolCall", "id": str(number), "name": call["tool"], "arguments": call["with"]}
            messages.append({"role": "assistant", "content": [asked]})
            messages.append(
                {"role": "toolResult", "toolCallId": str(number), "content": call.get("output", "Done.")}
            )
        for step, message in enumerate([*messages, {"role": "assistant", "content": reply}]):
            name, at = f"{minutes}-{step}", iso(now() - minutes * 60 + step * 5)
            yield {"type": "message", "id": name, "parentId": parent, "timestamp": at, "message": message}
            parent = name
