"""Telling of each event once, and keeping its message until that is delivered."""

from collections.abc import Iterable

from reclaw_tui.model.clock import iso, now
from reclaw_tui.review.judging.verdicts import digest_of
from reclaw_tui.signals.rules import Patterns
from reclaw_tui.storage.history.database import NOTICES
from reclaw_tui.storage.sqlite.database import set_meta
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.safe import one_line
from reclaw_tui.text.secrets.finding import redact
from reclaw_tui.workflows.watching.events import Event

_UNDELIVERED, _TOLD = "undelivered", "told"
_SINCE = "watched since"


class Notices:
    """They are kept in the history, so that neither a restart nor a second watcher tells of one twice."""

    def __init__(self, stores: Stores, secrets: Patterns = (), delivers: bool = False) -> None:
        self._stores, self._history, self._secrets, self._delivers = stores, stores.history, secrets, delivers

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
            _UNDELIVERED if self._delivers else _TOLD,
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

    def since(self) -> float:
        """When this user's memory was first watched."""
        if (first := self._history.meta(_SINCE)) is None:
            with self._history.transaction() as db:
                set_meta(db, _SINCE, first := str(now()))
        return float(first)

    def undelivered(self) -> list[tuple[str, str]]:
        """Each key with its message, the oldest first."""
        sql = f"SELECT key, message FROM {NOTICES} WHERE state = ? ORDER BY rowid"
        return [(key, message) for key, message in self._history.select(NOTICES, sql, [_UNDELIVERED])]

    def delivered(self, keys: Iterable[str]) -> None:
        with self._history.transaction() as db:
            db.executemany(f"UPDATE {NOTICES} SET state = ? WHERE key = ?", [(_TOLD, key) for key in keys])
