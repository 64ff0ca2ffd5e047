"""Our own record of recalls, read as one more log."""

from collections.abc import Iterator
from pathlib import Path

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.logs.traces import Log, LogLine, Shown
from reclaw_tui.storage.disk.json_files import text_of
from reclaw_tui.storage.log_files import log_of, objects_in
from reclaw_tui.storage.recall_log import RecallLog


class OwnLog:
    name = "reclaw"

    def __init__(self, log: RecallLog) -> None:
        self._log = log

    def logs(self) -> Iterator[Log]:
        return filter(None, (log_of(path, "") for path in self._log.days()))

    def log_lines(self, name: str, start: int) -> Iterator[LogLine]:
        for position, row in objects_in(Path(name), start):
            pairs = row["items"] if isinstance(row.get("items"), list) else ()
            items = tuple(
                (text_of(one[0]), text_of(one[1])) for one in pairs if isinstance(one, list) and one[1:]
            )
            at, block, by, session, prompt = (
                text_of(row.get(key)) for key in ("at", "block", "by", "session", "prompt")
            )
            shown = (Shown(items=items),)
            yield LogLine(
                position, parse_time(at) or 0.0, "tool", block, by, (), shown, True, True, session, prompt
            )
