"""What a session's key and its entry in the index say about it."""

from collections.abc import Mapping
from typing import Any

from reclaw_tui.model.audience import DIRECT_CHATS, SHARED_CHATS, split_key
from reclaw_tui.model.logs.transcripts import Session, SessionKind
from reclaw_tui.storage.discovery.openclaw_config import lookup
from reclaw_tui.text.safe import well_formed

_CHATS = (*DIRECT_CHATS, *SHARED_CHATS)
_INTERNAL = ("dreaming-narrative", "explicit:model-run", "internal-session-effects", "temp:", "node-")
_ROUTES = (
    ("delivery", "context", "channel"),
    ("lastChannel",),
    ("deliveryContext", "channel"),
    ("channel",),
    ("origin", "provider"),
)
_LATEST_MS = 2e14


def word(value: object) -> str:
    return well_formed(value).strip() if isinstance(value, str) else ""


def seconds(milliseconds: object) -> float:
    valid = isinstance(milliseconds, int | float) and 0 < milliseconds < _LATEST_MS
    return milliseconds / 1000 if valid else 0.0  # type: ignore[operator]


def _rest(key: str) -> str:
    return split_key(key)[1]


def channel_in(key: str) -> str:
    first, *others = _rest(key).split(":")
    if first == "dashboard":
        return "webchat"
    return first if first not in _CHATS and any(part in _CHATS for part in others[:2]) else ""


def kind_of(key: str, entry: Mapping[str, Any]) -> SessionKind:
    rest = _rest(key)
    if entry.get("hookExternalContentSource") or rest.startswith("hook:"):
        return "hook"
    if rest.startswith("cron:") or entry.get("createdVia") == "cron":
        return "cron"
    if entry.get("heartbeatIsolatedBaseSessionKey") or rest.endswith(":heartbeat"):
        return "heartbeat"
    if entry.get("spawnedBy") or rest.startswith("acp:") or ":subagent:" in f":{rest}":
        return "subagent"
    if _rest(word(entry.get("parentSessionKey"))).startswith("cron:"):
        return "cron"
    return "internal" if rest.startswith(_INTERNAL) else "person"


def session_of(agent: str, key: str, session_id: str, entry: Mapping[str, Any], **rest: str) -> Session:
    routes = (word(lookup(entry, *route)).lower() for route in _ROUTES)
    # A store may be shared by several agents.
    owner = key.lower().split(":")[1] if key.lower().startswith("agent:") else agent
    return Session(
        owner,
        word(key),
        session_id,
        kind_of(key, entry),
        channel_in(key) or next(filter(None, routes), ""),
        word(entry.get("subject")) or word(entry.get("label")),
        seconds(entry.get("lastInteractionAt")) or seconds(entry.get("updatedAt")),
        **rest,
    )
