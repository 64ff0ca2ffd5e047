"""Backboard's routes for assistants and their memories."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from reclaw_tui.model.errors import Refused, StoreError
from reclaw_tui.sources.backboard.transport import Faulted, NotFound, Transport, Unanswered
from reclaw_tui.text.phrases import quoted
from reclaw_tui.text.safe import well_formed

SESSION, LONG_TERM = "session", "long-term"
MOST_HITS = 50
_PAGE_SIZE = 100
_POLL_SECONDS = 0.5
# Routes that stand where a memory's id would.
_RESERVED = ("search", "stats", "insights")


@dataclass(frozen=True, slots=True)
class RemoteMemory:
    id: str
    content: str
    metadata: Mapping[str, Any] = field(default_factory=dict)
    created_at: str = ""
    updated_at: str = ""
    # Of a search hit. Whether higher or lower is closer is not documented, so nothing depends on it.
    score: float | None = None

    @property
    def session(self) -> str:
        return well_formed(str(self.metadata.get("session_id") or ""))

    @property
    def scope(self) -> str:
        return SESSION if self.session else LONG_TERM


def checked_id(name: str) -> str:
    """An id that is blank, a dot or a path would turn the deletion of one memory into that of all."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.:-]{0,199}", name) or name.lower() in _RESERVED:
        raise Refused(f"{quoted(name)} cannot be a Backboard id.")
    return name


def _expected(value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        raise Faulted("Backboard's answer has a shape that this reclaw does not know.")
    return value


def _memory(data: Any) -> RemoteMemory:
    metadata, score = _expected(data, dict).get("metadata"), data.get("score")
    return RemoteMemory(
        well_formed(_expected(data.get("id"), str)),
        well_formed(_expected(data.get("content") or "", str)),
        metadata if isinstance(metadata, dict) else {},
        str(data.get("created_at") or ""),
        str(data.get("updated_at") or ""),
        score if isinstance(score, int | float) else None,
    )


def _memories(answer: Any) -> list[RemoteMemory]:
    return list(map(_memory, _expected(_expected(answer, dict).get("memories"), list)))


def find_assistant(transport: Transport, name: str) -> str:
    """The id of the one assistant of that name; blank if there is none."""
    listed = _expected(transport.request("GET", "/assistants", name=name, skip=0, limit=200), list)
    named = (one for one in listed if isinstance(one, dict) and one.get("name") == name)
    ids = [_expected(one.get("assistant_id"), str) for one in named]
    if len(ids) > 1:
        raise StoreError(
            f"Backboard has {len(ids)} assistants named {name}; "
            f"set backboard.assistant_id to one of: {', '.join(ids[:10])}."
        )
    return next(iter(ids), "")


def create_assistant(transport: Transport, name: str) -> str:
    made = _expected(transport.request("POST", "/assistants", {"name": name}), dict)
    return str(_expected(made.get("assistant_id"), str))


class Assistant:
    """One assistant's memories. There is deliberately no way to delete them all."""

    def __init__(self, transport: Transport, name: str) -> None:
        self.id = checked_id(name)
        self._transport = transport
        self._path = f"/assistants/{self.id}/memories"

    def _ask(self, method: str, path: str, body: object = None, **parameters: int) -> dict[str, Any]:
        answer: dict[str, Any] = _expected(self._transport.request(method, path, body, **parameters), dict)
        if answer.get("success") is False:
            raise Refused(f"Backboard refused: {self._transport.quote(answer.get('message') or '')}.")
        return answer

    def _path_of(self, name: str) -> str:
        return f"{self._path}/{checked_id(name)}"

    def everything(self) -> dict[str, RemoteMemory]:
        """By id, since a write between two pages can repeat a memory."""
        found: dict[str, RemoteMemory] = {}
        for page in count(1):
            try:
                answer = self._ask("GET", self._path, page=page, page_size=_PAGE_SIZE)
            except NotFound:
                raise StoreError(
                    f"Backboard has no assistant {self.id}; check backboard.assistant_id."
                ) from None
            known = len(found)
            found |= {memory.id: memory for memory in _memories(answer)}
            pages = answer.get("total_pages")
            is_last = page >= pages if isinstance(pages, int) else len(found) == answer.get("total_count")
            if is_last or len(found) == known:
                break
        return found

    def search(self, query: str, limit: int) -> list[RemoteMemory]:
        return _memories(self._ask("POST", f"{self._path}/search", {"query": query, "limit": limit}))

    def stats(self) -> dict[str, Any]:
        return self._ask("GET", f"{self._path}/stats")

    def get(self, name: str) -> RemoteMemory | None:
        try:
            return _memory(self._ask("GET", self._path_of(name)))
        except NotFound:
            return None

    def add(self, content: str, metadata: Mapping[str, Any]) -> str:
        """Returns the new id."""
        answer = self._ask("POST", self._path, {"content": content, "metadata": metadata})
        operation = answer.get("memory_operation_id") or answer.get("operation_id")
        if made := answer.get("memory_id") or (operation and self._made_by(str(operation))):
            return str(made)
        raise Unanswered("Backboard gave no id for the new memory.")

    def _made_by(self, operation: str) -> str:
        deadline = time.monotonic() + self._transport.patience
        while time.monotonic() < deadline:
            try:
                answer = self._ask("GET", f"/assistants/memories/operations/{checked_id(operation)}")
            except (Refused, StoreError):
                break
            status = str(answer.get("status")).upper()
            if status in ("FAILED", "ERROR"):
                raise Faulted("Backboard failed to store the memory.")
            if status == "COMPLETED":
                ids = (
                    one.get("id") if isinstance(one, dict) else one for one in answer.get("memory_ids") or ()
                )
                return str(next(filter(None, ids), ""))
            time.sleep(_POLL_SECONDS)
        return ""

    def update(self, name: str, content: str, metadata: Mapping[str, Any]) -> None:
        """The metadata is always sent: whether leaving it out keeps it is not documented."""
        self._ask("PUT", self._path_of(name), {"content": content, "metadata": metadata})

    def delete(self, name: str) -> None:
        self._ask("DELETE", self._path_of(name))
