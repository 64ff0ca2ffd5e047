"""The sessions in a profile's state.db. Only its tables of sessions and messages are ever queried."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.logs.traces import Log, LogLine, Shown, Speaker, Written
from reclaw_tui.sources.hermes.memory_file import FILES
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.json_files import JsonObject, objects_at, parse_json, text_at, text_of
from reclaw_tui.storage.sqlite.foreign_database import reading

_AT_ONCE = 200
_SUBJECTS = ("url", "command", "code", "path", "query")
_ROLES: dict[object, Speaker] = {"user": "person", "assistant": "agent", "tool": "tool"}
_LISTED = "SELECT id, (SELECT max(id) FROM messages WHERE session_id = sessions.id) FROM sessions"
_MESSAGES = """SELECT id, role, content, tool_calls, tool_name, timestamp FROM messages
    WHERE session_id = ? AND id >= ? ORDER BY id LIMIT ?"""


class Sessions:
    def __init__(self, home: Path) -> None:
        self.database, self._memories = home / "state.db", home / "memories"
        self._listed: tuple[str, list[Log]] = ("", [])

    def logs(self) -> list[Log]:
        if self._listed[0] != (
            stamp := files.stamp_at(self.database) + files.stamp_at(f"{self.database}-wal")
        ):
            with suppress(Unreadable):
                rows = self._select(_LISTED) if stamp else []
                logs = [
                    Log(f"{self.database}#{name}", text_of(name), f"{last or 0:020}", "")
                    for name, last in rows
                ]
                self._listed = stamp, logs
        return self._listed[1]

    def _select(self, sql: str, *values: object) -> list[sqlite3.Row]:
        """It is never held open, so Hermes never waits for us."""
        with reading(self.database) as connection:
            return connection.execute(sql, values).fetchall()

    def lines(self, session: str, start: int) -> Iterator[LogLine]:
        with suppress(Unreadable):
            sql = "SELECT system_prompt, started_at FROM sessions WHERE id = ?"
            for prompt, at in self._select(sql, session) if not start else ():
                shown = (Shown(str(self._memories / name), text_of(prompt)) for name in FILES.values())
                yield LogLine(0, _moment(at), "harness", shown=tuple(shown))
            # By the name of a tool, what it was last used on.
            labels: dict[str, str] = {}
            while rows := self._select(_MESSAGES, session, start, _AT_ONCE):
                for number, role, content, calls, tool, at in rows:
                    line = LogLine(
                        number, _moment(at), "harness", text_of(content), labels.get(tool, text_of(tool))
                    )
                    yield from [line._replace(role=_ROLES.get(role, "harness"))] if line.text else ()
                    for call in self._calls(line._replace(role="agent", text=""), calls):
                        labels[call.tool.partition(" ")[0]] = call.tool
                        yield call
                start = rows[-1][0] + 1

    def _calls(self, line: LogLine, calls: object) -> Iterator[LogLine]:
        for call in objects_at({"": _parsed(calls)}, ""):
            function = next(objects_at(call, "function"), {})
            given = next(objects_at({"": _parsed(function.get("arguments"))}, ""), {})
            is_write = function.get("name") == "memory"
            subject = next(filter(None, (text_at(given, key) for key in _SUBJECTS)), "")
            yield line._replace(
                tool=f"{text_at(function, 'name')} {subject[:1000]}".strip(),
                wrote=tuple(self._writes(given)) if is_write else (),
            )

    def _writes(self, given: JsonObject) -> Iterator[Written]:
        """The text that it names is only a part of what a write replaces."""
        if name := FILES.get(text_at(given, "target") or "memory"):
            for step in list(objects_at(given, "operations")) or [given]:
                if step.get("action") in ("add", "replace"):
                    yield Written(str(self._memories / name), text_at(step, "content"), whole=False)


def _parsed(text: object) -> object:
    with suppress(ValueError):
        return parse_json(text) if isinstance(text, str) else None
    return None


def _moment(value: object) -> float:
    return float(value) if isinstance(value, int | float) and 0 < value < 1e11 else 0.0
