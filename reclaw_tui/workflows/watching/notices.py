"""Telling of each event once, and trying again until its message is delivered."""

import subprocess
from collections.abc import Iterable, Sequence

from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import ReclawError
from reclaw_tui.review.judging.verdicts import digest_of
from reclaw_tui.signals.rules import Patterns
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.history.database import NOTICES
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.safe import one_line
from reclaw_tui.text.secrets.finding import redact
from reclaw_tui.workflows.watching.events import Event

_UNDELIVERED, _TOLD = "undelivered", "told"
_PATIENCE = 30
# More messages than this go as one, so that a first look does not ring a phone for minutes.
_ONE_BY_ONE = 10


class Undelivered(ReclawError):
    """It will be tried again."""


class Notices:
    """They are kept in the history, so that neither a restart nor a second watcher tells of one twice."""

    def __init__(self, stores: Stores, command: Sequence[str], secrets: Patterns) -> None:
        self._stores, self._history, self._command, self._secrets = stores, stores.history, command, secrets

    def _as_json(self, event: Event) -> dict[str, object]:
        """Even a file's name may hold a secret."""
        message, path = (redact(one_line(text), self._secrets) for text in (event.message, event.path))
        about = {"agent": event.agent or None, "path": path or None, "id": event.id or None}
        return {"at": iso(now()), "event": event.kind, **about, "flags": event.flags, "message": message}

    def take(self, events: Iterable[Event], is_whole: bool = True) -> list[dict[str, object]]:
        """Returns those that are new. If these are all, one that has ended may be told of again later."""
        current = {digest_of(event.key): event for event in events}
        known = {
            row[0]: row[1:]
            for row in self._history.select(NOTICES, f"SELECT key, holder, state FROM {NOTICES}")
        }
        new = {key: self._as_json(event) for key, event in current.items() if key not in known}
        ended = [
            key
            for key, (holder, state) in known.items()
            if is_whole and key not in current and state == _TOLD and self._is_open(holder)
        ]
        if not (new or ended):
            return []
        state, sql = (
            _UNDELIVERED if self._command else _TOLD,
            f"INSERT OR IGNORE INTO {NOTICES} VALUES (?, ?, ?, ?)",
        )
        with self._history.transaction() as db:
            db.executemany(f"DELETE FROM {NOTICES} WHERE key = ?", zip(ended))
            return [
                said
                for key, said in new.items()
                if db.execute(sql, [key, current[key].holder, said["message"], state]).rowcount
            ]

    def _is_open(self, holder: str) -> bool:
        return "/" not in holder or self._stores.root_of(holder) is not None

    def deliver(self) -> None:
        """Raises Undelivered."""
        sql = f"SELECT key, message FROM {NOTICES} WHERE state = ? ORDER BY rowid"
        rows = self._history.select(NOTICES, sql, [_UNDELIVERED]) if self._command else []
        for batch in [rows] if len(rows) > _ONE_BY_ONE else [[row] for row in rows]:
            self.send("".join(f"{message}\n" for _, message in batch))
            with self._history.transaction() as db:
                db.executemany(
                    f"UPDATE {NOTICES} SET state = ? WHERE key = ?", [(_TOLD, row[0]) for row in batch]
                )

    def send(self, message: str) -> None:
        """Raises Undelivered."""
        if not self._command:
            return
        try:
            done = subprocess.run(
                self._command,
                input=message.encode(),
                stdout=subprocess.DEVNULL,
                timeout=_PATIENCE,
                check=False,
            )
            cause = f"it ended with the status {done.returncode}" * bool(done.returncode)
        except subprocess.TimeoutExpired:
            cause = f"it did not end in {_PATIENCE} seconds"
        except (OSError, ValueError) as error:
            cause = f"it cannot be run: {files.cause_of(error) if isinstance(error, OSError) else error}"
        if cause:
            raise Undelivered(f"watch.command did not deliver a message, as {cause}. It will be tried again.")
