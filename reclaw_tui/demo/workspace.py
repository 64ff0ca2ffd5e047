"""The demo agent's own files: as they were last reviewed, and after a night of its writing."""

import os
from datetime import datetime
from pathlib import Path

from reclaw_tui.demo.week import WEEK
from reclaw_tui.model.clock import DAY, now

_NOTES = WEEK["notes"]
_CHECKS = 24


def _write(path: Path, text: str, hours_ago: float) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    os.utime(path, (moment := now() - hours_ago * 3600, moment))


def _daily(workspace: Path, days_ago: int) -> Path:
    return workspace / f"memory/{datetime.fromtimestamp(now() - days_ago * DAY):%Y-%m-%d}.md"


def write_reviewed(workspace: Path) -> None:
    _write(workspace / "MEMORY.md", _NOTES["reviewed"], 7 * 24)
    _write(_daily(workspace, 2), _NOTES["yesterday"], 48)


def write_the_night(workspace: Path) -> None:
    """An edit, a removal, a moved section, a risky addition, a contradiction, a day's notes and a log."""
    _write(workspace / "MEMORY.md", _NOTES["tonight"], 2)
    checks = (f"- {hour:02}:00 All {hour % 3 + 40} probes answered.\n" for hour in range(_CHECKS))
    _write(_daily(workspace, 1), _NOTES["today"] + "".join(checks), 9)
