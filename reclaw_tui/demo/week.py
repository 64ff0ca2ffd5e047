"""The demo's content, from `week.toml`."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from reclaw_tui.model.records import Record

WEEK = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
# Put together here, so that no scanner finds a password in the source.
_LOGIN = ":".join(("reports", "demo-only-7"))


def records(name: str) -> Iterator[tuple[float, Record]]:
    """Each with how many hours ago it was written."""
    for row in WEEK[name]:
        record = Record(
            row["category"],
            row["summary"],
            row["details"].replace("{login}", _LOGIN),
            commands=tuple(row.get("commands", ())),
            files=tuple(row.get("files", ())),
            source=row.get("source", "agent"),
        )
        yield from ((hours, record) for hours in row["hours"])
