"""What an agent's tools may write: drafts, requests, and its own session's memory. They decide nothing."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from reclaw_tui.agent import reads
from reclaw_tui.agent.reads import ALL, LONG_TERM, SESSION, Result
from reclaw_tui.capture.statement import said_at, statement_draft
from reclaw_tui.capture.sync.credentials import redact_chat
from reclaw_tui.model.agents import Caller, ForgetRequest, SessionMemory
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import ReadOnly, Refused, UsageError
from reclaw_tui.model.flags import DANGEROUS
from reclaw_tui.model.items import Item
from reclaw_tui.model.records import record_of
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.deciding.decisions import Plan
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.review.source import Trust
from reclaw_tui.sources.session.memories import new_memory_id
from reclaw_tui.sources.session.request_kind import digest_of
from reclaw_tui.sources.session.requests import new_request_id, sameness_of
from reclaw_tui.storage.pins import Pins
from reclaw_tui.text.safe import well_formed

_SETTING = "agent.accept_unflagged"
_LONGEST_METADATA = 2000
_DEEPEST_METADATA = 8
_MOST_IN_SESSION = 200
_CANDIDATES = 5


def store(
    backend: Backend, caller: Caller, text: str, long_term: bool, metadata: Mapping[str, Any] | None
) -> Result:
    return (_draft if long_term else _keep_for_session)(backend, caller, text, metadata or {})


def remember(backend: Backend, caller: Caller, text: str) -> Result:
    return _draft(backend, caller, text, {})


def _draft(backend: Backend, caller: Caller, text: str, metadata: Mapping[str, Any]) -> Result:
    kept, draft = (
        _clean_metadata(backend, metadata),
        statement_draft(text, caller.actor, backend.rules.secret),
    )
    # Neither leaves a flag on the draft: a secret is gone by now, and notes are not inspected.
    has_secret = bool(draft.notes) or kept != metadata
    shown = json.dumps(kept, ensure_ascii=False)
    doubtful = has_secret or any(
        c.flag in DANGEROUS - {"secret"} for c in backend.queues.flagger.of_text(shown)
    )
    notes = (*draft.notes, *([f"Metadata: {shown}"] if kept else []))
    record = replace(record_of(draft), trust="inferred", session_id=caller.session)
    item = backend.add_draft(said_at(backend.places, replace(draft, content=record, notes=notes), now()))
    if backend.settings[_SETTING] and not doubtful and (made := _accept_unflagged(backend, caller, item)):
        return {"id": made, "scope": LONG_TERM, "status": "accepted", "message": "It is remembered."}
    message = "It is a draft, and is not recalled until an operator accepts it."
    return {"id": item.id, "scope": LONG_TERM, "status": "pending", "message": message}


def _accept_unflagged(backend: Backend, caller: Caller, item: Item) -> str:
    """The new record's id. Saying again what awaits the operator does not get it past them."""
    waiting = (
        other for other in backend.queues.pending.deferred(item.pane) if other.group_key == item.group_key
    )
    if item.flags or any(
        other.key != item.key for other in (*backend.queues.pending.group(item.group_key), *waiting)
    ):
        return ""
    plan = Plan(item.id, item.title, partial(backend.kinds[item.kind].decide, "accept", item, Options()))
    outcome = backend.decisions.apply("accept", [plan], _SETTING, caller.actor).run()
    return outcome.done[0].made if outcome.done else ""


def _keep_for_session(backend: Backend, caller: Caller, text: str, metadata: Mapping[str, Any]) -> Result:
    session, folder = reads.require_session(caller), reads.session_source(backend).memories
    source = reads.session_source(backend)
    text, metadata = redact_chat(text, backend.rules.secret), _clean_metadata(backend, metadata)
    memory = SessionMemory(new_memory_id(), session, caller.actor, text, iso(now()), metadata)
    expires_at = iso(source.expiry(memory))
    if len(source.live(session)) >= _MOST_IN_SESSION:
        raise Refused(f"A session holds at most {_MOST_IN_SESSION} memories. Forget one first.")
    backend.stores.write(folder.creation(memory))
    for old in folder.all():
        if source.expiry(old) <= now():
            folder.discard(old)
    message = "It is kept for this session only."
    return {
        "id": memory.id,
        "scope": SESSION,
        "status": "stored",
        "expires_at": expires_at,
        "message": message,
    }


def _clean_metadata(backend: Backend, metadata: Mapping[str, Any]) -> dict[str, Any]:
    try:
        size = len(json.dumps(metadata, ensure_ascii=False, allow_nan=False))
    except (ValueError, RecursionError):
        raise UsageError("The argument metadata must be plain JSON.") from None
    if size > _LONGEST_METADATA:
        raise UsageError(f"The argument metadata must be at most {_LONGEST_METADATA:,} characters of JSON.")
    return dict(_redacted("", metadata, lambda text: redact_chat(well_formed(text), backend.rules.secret)))


def _redacted(name: str, value: Any, redact: Callable[[str], str], depth: int = 0) -> Any:
    if depth > _DEEPEST_METADATA:
        raise UsageError(f"The argument metadata must be at most {_DEEPEST_METADATA} levels deep.")
    if isinstance(value, dict):
        return {redact(key): _redacted(key, part, redact, depth + 1) for key, part in value.items()}
    if isinstance(value, list):
        return [_redacted(name, part, redact, depth + 1) for part in value]
    if isinstance(value, str) and (cleaned := redact(value)) != value:
        return cleaned
    # Often only its name shows that a value is a secret.
    named = json.dumps({redact(name): value}, ensure_ascii=False)
    return value if redact(named) == named else "[REDACTED_SECRET]"


def forget(backend: Backend, caller: Caller, name: str | None, query: str | None, reason: str) -> Result:
    if bool(name) == bool(query):
        raise UsageError("Give either the argument memoryId or the argument query.")
    if not name:
        found = reads.search(backend, caller, query or "", ALL, _CANDIDATES)["memories"]
        message = "Nothing was forgotten. Call again with the memoryId that you mean."
        return {
            "status": "candidates",
            "candidates": found,
            "message": message if found else "Nothing matches.",
        }
    if backend.read_only:
        raise ReadOnly
    if own := reads.own_memory(backend, caller, name):
        reads.session_source(backend).memories.discard(own)
        return {"id": own.id, "scope": SESSION, "status": "forgotten", "message": "It is forgotten."}
    source, target = reads.long_term_memory(backend, caller, name)
    if backend.sources[source].trust is Trust.UNREVIEWED:
        raise Refused(f"A memory of {source} cannot be forgotten by request. Ask the operator.")
    message = "An operator is asked to forget it. Until then it is still recalled."
    return {
        "id": file_request(backend, request_about(backend, caller, target, reason)),
        "scope": LONG_TERM,
        "status": "pending",
        "message": message,
    }


def request_about(backend: Backend, caller: Caller, target: Item, reason: str) -> ForgetRequest:
    return ForgetRequest(
        id=new_request_id(),
        status="pending",
        created_at=iso(now()),
        actor=caller.actor,
        session=caller.session,
        reason=redact_chat(reason, backend.rules.secret),
        target_key=target.key,
        target_id=backend.queues.public_id(target),
        target_title=redact_chat(target.title, backend.rules.secret),
        target_digest=digest_of(backend.plain_text(target)),
    )


def file_request(backend: Backend, request: ForgetRequest) -> str:
    """Its id, or that of the same request if that waits already."""
    for item in backend.queues.item_cache.waiting_in(sameness_of(request)):
        return item.id
    folder = reads.session_source(backend).requests
    backend.stores.write(file := folder.creation(request))
    backend.queues.reread([folder.key(file.path)])
    return request.id


def pin(backend: Backend, caller: Caller, text: str | None, clear: bool) -> Result:
    if text and clear:
        raise UsageError("Give either the argument text or the argument clear.")
    session = reads.require_session(caller)
    pins = Pins(backend.places, read_only=backend.read_only, secrets=backend.rules.secret)
    if text or clear:
        pins.set(session, text or "")
    return {"pin": pins.get(session) or None}
