"""The demo's other agents: a Claude Code project, and Hermes with a write that waits."""

import json
import os
import re
from pathlib import Path

from reclaw_tui.demo.week import WEEK
from reclaw_tui.model.clock import DAY, now
from reclaw_tui.storage.discovery.places import Place

_AGENTS = WEEK["agents"]


def _write(path: Path, text: str, days_ago: float) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    os.utime(path, (moment := now() - days_ago * DAY, moment))


def write_agents(folder: Path) -> dict[str, Place]:
    """As they were last reviewed. Returns their homes."""
    claude, hermes, project = folder / "claude", folder / "hermes", folder.resolve() / "shop"
    project.mkdir()
    memory = claude / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project)) / "memory"
    for days, name, hook, text in _AGENTS["topics"]:
        _write(memory / f"{name}.md", f"---\nname: {name}\ndescription: {hook}\n---\n\n{text}\n", days)
    _write(
        memory / "MEMORY.md",
        "".join(f"- [{row[1]}]({row[1]}.md) — {row[2]}\n" for row in _AGENTS["topics"]),
        9,
    )
    _write(hermes / "memories/MEMORY.md", "\n§\n".join(_AGENTS["hermes"]), 30)
    record = {"created_at": now() - DAY / 2, "origin": "background_review", "payload": _AGENTS["pending"]}
    _write(hermes / "pending/memory/5eed0001.json", json.dumps(record), 0.5)
    return {"claude-code": Place(claude, "the demo"), "hermes": Place(hermes, "the demo")}


def write_their_night(folder: Path) -> None:
    """Claude Code changes a port, and forgets its index."""
    (topic,) = folder.glob("claude/projects/*/memory/staging-port.md")
    head, _, body = topic.read_text(encoding="utf-8").rpartition("---")
    _write(topic, f"{head}---{body.replace('8443', '9443')}", 0.2)
