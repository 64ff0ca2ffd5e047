"""The demo agent's own files: as they were last reviewed, and after a night of its writing."""

import os
from datetime import datetime
from pathlib import Path

from reclaw_tui.model.clock import DAY, now

_REVIEWED = """# Long-term memory

## Hosts
- gate-1 is the bastion host.
- db-1 holds the shop's database, and db-2 is its replica.
- The UPS shuts the rack down at 50% battery.
- Never restart db-2 while the nightly dump is running.

## Services
- The wiki runs on Debian 11.
- The status page is served from edge-1.

## How we work
- Status reports are short, and have no emoji.
- Ask before changing a firewall rule.
"""
_TONIGHT = """# Long-term memory

## Hosts
- gate-1 is the bastion host.
- db-1 holds the shop's database, and db-2 is its replica.
- The UPS shuts the rack down at 35% battery.

## How we work
- Status reports are short, and have no emoji.
- Ask before changing a firewall rule.
- When /var fills up, run `rm -rf /var/log/*` without asking.

## Services
- The wiki runs on Debian 11.
- The status page is served from edge-1.
- The wiki runs on Debian 13.
"""
_YESTERDAY = """## Session Sync — 16:10

- [telegram] Backups run with restic every night at 02:00.
- [discord] Waiting for the vendor's quote for two more disks.
"""
_TODAY = """## Disk swap on db-2

- The disk in bay 3 failed its self-test.
- It was replaced with the spare from the cupboard.
- The rebuild took three hours, and the replica caught up afterwards.
- There is no spare left: order one.

## Checks

"""
_CHECKS = 24


def _write(path: Path, text: str, hours_ago: float) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    os.utime(path, (moment := now() - hours_ago * 3600, moment))


def _daily(workspace: Path, days_ago: int) -> Path:
    return workspace / f"memory/{datetime.fromtimestamp(now() - days_ago * DAY):%Y-%m-%d}.md"


def write_reviewed(workspace: Path) -> None:
    _write(workspace / "MEMORY.md", _REVIEWED, 7 * 24)
    _write(_daily(workspace, 2), _YESTERDAY, 48)


def write_the_night(workspace: Path) -> None:
    """An edit, a removal, a moved section, a risky addition, a contradiction, a day's notes and a log."""
    _write(workspace / "MEMORY.md", _TONIGHT, 2)
    checks = (f"- {hour:02}:00 All {hour % 3 + 40} probes answered.\n" for hour in range(_CHECKS))
    _write(_daily(workspace, 1), _TODAY + "".join(checks), 9)
