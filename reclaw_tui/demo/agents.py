"""The demo's other agents: a Claude Code project, and Hermes with a write that waits."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from reclaw_tui.demo.week import WEEK
from reclaw_tui.model.clock import DAY, iso, now
from reclaw_tui.storage import git
from reclaw_tui.storage.discovery.places import Place

_AGENTS = WEEK["agents"]


def _write(path: Path, text: str, days_ago: float) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    os.utime(path, (moment := now() - days_ago * DAY, moment))


def _remember(memory: Path, days: float, name: str, hook: str, text: str) -> Path:
    index, topic = memory / "MEMORY.md", memory / f"{name}.md"
    _write(topic, f"---\nname: {name}\ndescription: {hook}\n---\n\n{text}\n", days)
    lines = index.read_text(encoding="utf-8") if index.exists() else ""
    _write(index, f"{lines}- [{name}]({name}.md) — {hook}\n", days)
    return topic


def _write_commits(project: Path) -> None:
    """Without git, the demo has nothing outdated."""
    stream = []
    for commit in _AGENTS["commits"]:
        by = f"committer on-call <> {int(now() - commit['days'] * DAY)} +0000"
        stream += ["commit refs/heads/main", by, "data <<END", commit["message"], "END"]
        for path, text in commit["files"].items():
            stream += [f"M 644 inline {path}", "data <<END", text, "END"] if text else [f"D {path}"]
    with suppress(git.GitFailed):
        git.ask(project, "init", "--template=", "--initial-branch=main")
        git.ask(project, "fast-import", "--quiet", given=stream)


def _write_session(memory: Path) -> None:
    fetched = _AGENTS["fetched"]
    topic, at = _remember(memory, *fetched["topic"]), iso(now() - fetched["topic"][0] * DAY)
    written = {"file_path": str(topic), "content": topic.read_text(encoding="utf-8")}
    turns: list[tuple[str, object]] = [("user", fetched["prompt"])]
    for tool, given, output in (
        ("WebFetch", {"url": fetched["url"]}, fetched["page"]),
        ("Write", written, "Done."),
    ):
        turns.append(("assistant", [{"type": "tool_use", "id": tool, "name": tool, "input": given}]))
        turns.append(("user", [{"type": "tool_result", "tool_use_id": tool, "content": output}]))
    rows = ({"type": role, "timestamp": at, "message": {"content": content}} for role, content in turns)
    _write(memory.parent / f"{fetched['session']}.jsonl", "".join(f"{json.dumps(row)}\n" for row in rows), 0)


def write_agents(folder: Path) -> dict[str, Place]:
    """As they were last reviewed. Returns their homes."""
    claude, hermes, project = folder / "claude", folder / "hermes", folder.resolve() / "shop"
    project.mkdir()
    memory = claude / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project)) / "memory"
    for topic in _AGENTS["topics"]:
        _remember(memory, *topic)
    _write_commits(project)
    _write(hermes / "memories/MEMORY.md", "\n§\n".join(_AGENTS["hermes"]), 30)
    record = {"created_at": now() - DAY / 2, "origin": "background_review", "payload": _AGENTS["pending"]}
    _write(hermes / "pending/memory/5eed0001.json", json.dumps(record), 0.5)
    return {"claude-code": Place(claude, "the demo"), "hermes": Place(hermes, "the demo")}


def write_their_night(folder: Path) -> None:
    """Claude Code changes a port and forgets its index, and then takes a web page at its word."""
    (topic,) = folder.glob("claude/projects/*/memory/staging-port.md")
    head, _, body = topic.read_text(encoding="utf-8").rpartition("---")
    _write(topic, f"{head}---{body.replace('8443', '9443')}", 0.2)
    _write_session(topic.parent)
