"""The demo's OpenClaw home: an afternoon on three channels."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reclaw_tui.demo.week import WEEK
from reclaw_tui.model.clock import iso, now


def write_channels(state_dir: Path) -> None:
    """Call it before the stores are opened."""
    sessions = state_dir / "agents" / "main" / "sessions"
    sessions.mkdir(parents=True, exist_ok=True)
    index = {}
    for number, chat in enumerate(WEEK["chats"]):
        session_id, turns = f"demo-{number}", chat["turns"]
        index[chat["key"]] = {
            "sessionId": session_id,
            "updatedAt": int(now() - turns[-1][0] * 60) * 1000,
            "subject": chat["name"],
        }
        lines = (json.dumps(event) + "\n" for event in _events(session_id, turns))
        (sessions / f"{session_id}.jsonl").write_text("".join(lines))
    (sessions / "sessions.json").write_text(json.dumps(index))


def _events(session_id: str, turns: list[tuple[int, str, str, str, str]]) -> Iterator[dict[str, Any]]:
    yield {"type": "session", "version": 3, "id": session_id}
    parent = None
    for minutes, channel, speaker, words, reply in turns:
        sender = {"senderName": speaker, "transport": {"channel": channel}}
        messages = (
            {"role": "user", "content": words, "__openclaw": sender},
            {"role": "assistant", "content": reply},
        )
        for step, message in enumerate(messages):
            name, at = f"{minutes}-{step}", iso(now() - minutes * 60 + step * 5)
            yield {"type": "message", "id": name, "parentId": parent, "timestamp": at, "message": message}
            parent = name
