"""The demo's OpenClaw home: an afternoon on three channels."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reclaw_tui.model.clock import iso, now

# For each session: its group's name, and its turns as minutes ago, channel, speaker, words and reply.
_SESSIONS = {
    "agent:main:main": (
        "",
        (
            (170, "telegram", "on-call", "Morning! Anything on fire?", "Nothing. All checks are green."),
            (
                165,
                "telegram",
                "on-call",
                "Good. Remind me to renew the wildcard certificate on Thursday.",
                "I will remind you on Thursday morning.",
            ),
            (
                40,
                "webchat",
                "on-call",
                "I prefer alerts grouped by host, not by check.",
                "I will group them so.",
            ),
        ),
    ),
    "agent:main:discord:channel:1042": (
        "#platform",
        (
            (
                130,
                "discord",
                "dba",
                "Do we stay on Redis for the job queue?",
                "It lost jobs twice this month.",
            ),
            (126, "discord", "dba", "OK, we're going with RabbitMQ for the job queue.", "Understood."),
            (
                75,
                "discord",
                "dba",
                "The db-2 upgrade is blocked on the storage quota.",
                "I will wait for it.",
            ),
            (
                70,
                "discord",
                "on-call",
                "Backups run with restic every night at 02:00.",
                "Yes, that is noted.",
            ),
        ),
    ),
    "agent:main:telegram:group:-1007": (
        "Incidents",
        (
            (
                20,
                "telegram",
                "on-call",
                "The log shipper on app-3 keeps crashing. Fixed by raising its memory limit to 512 MB.",
                "It has been up for ten minutes now.",
            ),
            (18, "telegram", "dba", "Nice, thanks!", "You are welcome."),
        ),
    ),
}


def write_channels(state_dir: Path) -> None:
    """Call it before the stores are opened."""
    sessions = state_dir / "agents" / "main" / "sessions"
    sessions.mkdir(parents=True, exist_ok=True)
    index = {}
    for number, (key, (name, turns)) in enumerate(_SESSIONS.items()):
        session_id = f"demo-{number}"
        index[key] = {
            "sessionId": session_id,
            "updatedAt": int(now() - turns[-1][0] * 60) * 1000,
            "subject": name,
        }
        lines = (json.dumps(event) + "\n" for event in _events(session_id, turns))
        (sessions / f"{session_id}.jsonl").write_text("".join(lines))
    (sessions / "sessions.json").write_text(json.dumps(index))


def _events(session_id: str, turns: tuple[tuple[int, str, str, str, str], ...]) -> Iterator[dict[str, Any]]:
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
