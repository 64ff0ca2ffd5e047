"""What an agent's tools may read: accepted memory, its own session's, and what was said. Never a draft."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from reclaw_tui.model.agents import Caller, SessionMemory
from reclaw_tui.model.clock import iso
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.flags import DANGEROUS
from reclaw_tui.model.items import Item
from reclaw_tui.model.logs.events import Event
from reclaw_tui.model.moments import parse_moment
from reclaw_tui.recall.answers import excerpt_of
from reclaw_tui.recall.scoring import Match
from reclaw_tui.review.arrivals import arrival_key
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.lookup import find
from reclaw_tui.review.judging.flagging import flags_of
from reclaw_tui.review.records import RECORDS, record_item
from reclaw_tui.review.registry import procedures_for
from reclaw_tui.review.source import Found, Hit, Search, Source, Trust
from reclaw_tui.sources.session.request_kind import IN_RECALL
from reclaw_tui.sources.session.source import SessionSource, session_item
from reclaw_tui.text.phrases import quoted
from reclaw_tui.workflows.episodes import episode
from reclaw_tui.workflows.recalling.withholding import WITHHELD, Withholding

Result = dict[str, Any]
SESSION, LONG_TERM, ALL = SCOPES = ("session", "long-term", "all")
# How many events of any kind are read on each side of a moment, until enough of them are turns.
_REACHES = (60, 5000)
_WIDEST_SEARCH = 2000
_NEVER_GIVEN = frozenset(WITHHELD)


def session_source(backend: Backend) -> SessionSource:
    return backend.context.source(SessionSource)


def require_session(caller: Caller) -> str:
    if not caller.session:
        raise Refused(
            "This call belongs to no session. Name one with --session, or the HTTP header Reclaw-Session."
        )
    return caller.session


def own_memories(backend: Backend, caller: Caller) -> list[SessionMemory]:
    return session_source(backend).live(caller.session) if caller.session else []


def own_memory(backend: Backend, caller: Caller, name: str) -> SessionMemory | None:
    return next((memory for memory in own_memories(backend, caller) if memory.id == name), None)


def long_term_memory(backend: Backend, caller: Caller, name: str) -> tuple[str, Item]:
    """The source and the item with exactly this id. An accepted draft's id leads to what it became."""
    keys = []
    with suppress(Refused):
        item = find(backend, name, accepted=True)
        if name in (item.id, item.path):
            keys = [item.key, *(_made_from(backend, item) if item.kind == "draft" else ())]
    for key in keys:
        for source in backend.memory.chosen():
            if (found := source.get(key)) and _is_given(backend, caller, source, found):
                return source.name, found
    raise Refused(f"No memory has the id {quoted(name)}. A draft is not one until an operator accepts it.")


def _made_from(backend: Backend, draft: Item) -> list[str]:
    entries = backend.journal.history.about(draft.key)[:1] if draft.status == "accepted" else []
    return [key for entry in entries for key in entry.subjects if key.startswith("record:")]


def _is_given(backend: Backend, caller: Caller, source: Source, item: Item) -> bool:
    is_memory = item.status in IN_RECALL and source.may_give(item)
    return is_memory and source.is_for(item, caller.audience) and not _is_withheld(backend, source, item)


def is_given_by_any(backend: Backend, caller: Caller, item: Item) -> str:
    """The name of the source whose memory it is, if the caller may have it."""
    found = ((source, source.get(item.key)) for source in backend.memory.chosen())
    return next((source.name for source, one in found if one and _is_given(backend, caller, source, one)), "")


def _is_withheld(backend: Backend, source: Source, item: Item) -> bool:
    """A secret, an injection or what is unchecked always is. What is risky is given once it is accepted."""
    try:
        flags = {*item.flags, *flags_of(backend.queues.flagger.of_text(backend.plain_text(item)))}
    except Refused:
        return True
    unreviewed = source.trust is Trust.UNREVIEWED or any(
        map(backend.queues.pending.get, (item.key, arrival_key(item.key)))
    )
    return not flags.isdisjoint(DANGEROUS if unreviewed else _NEVER_GIVEN)


def _may_be_given(backend: Backend, text: str) -> bool:
    return _NEVER_GIVEN.isdisjoint(flags_of(backend.queues.flagger.of_text(text)))


def memory_json(backend: Backend, source: str, hit: Hit) -> Result:
    item = hit.item
    return {
        "id": backend.queues.public_id(item),
        "scope": SESSION if source == SessionSource.name else LONG_TERM,
        "source": source,
        "category": item.category,
        "title": item.title,
        "text": hit.excerpt,
        "score": round(hit.score, 3),
        "updated_at": iso(item.created) if item.created else None,
    }


def _search(
    backend: Backend,
    sources: Sequence[Source],
    query: str,
    limit: int,
    admits: Callable[[Source, Item], bool],
    channel: str = "",
) -> list[Found]:
    """The best that it `admits`. Those that are superseded, withheld or another's may fill the first page."""
    for _ in backend.memory.refresh(sources):
        pass
    for reach in (limit * 3 + 10, _WIDEST_SEARCH):
        hits = backend.memory.search(query, reach, sources, channel)
        found = list(
            islice((one for one in hits if admits(backend.sources[one.source], one.hit.item)), limit)
        )
        if len(found) == limit or len(hits) < reach:
            break
    return found


def search(backend: Backend, caller: Caller, query: str, scope: str, limit: int) -> Result:
    """A blank query gives the latest."""
    found = []
    if scope == SESSION:
        require_session(caller)
    if scope != LONG_TERM and caller.session:
        own = session_source(backend).search(Search(query, limit, session=caller.session))
        found += [Found(SessionSource.name, hit) for hit in own]
    if scope != SESSION:
        found += _search(backend, backend.memory.chosen(), query, limit, partial(_is_given, backend, caller))
    if scope == ALL:
        found.sort(key=lambda one: -(one.hit.score if query else one.hit.item.created))
    return {"memories": [memory_json(backend, one.source, one.hit) for one in found[:limit]]}


def latest(backend: Backend, caller: Caller, scope: str, limit: int) -> Result:
    return search(backend, caller, "", scope, limit)


def query(backend: Backend, caller: Caller, text: str) -> Result:
    return search(
        backend, caller, text, LONG_TERM, min(max(backend.settings["omegaclaw.maxRecallItems"], 1), 50)
    )


def get(backend: Backend, caller: Caller, name: str) -> Result:
    if own := own_memory(backend, caller, name):
        whole = memory_json(backend, SessionSource.name, Hit(session_item(own), 1.0, own.text))
        expires_at = iso(session_source(backend).expiry(own))
        return {"memory": {**whole, "metadata": dict(own.metadata), "expires_at": expires_at}}
    source, item = long_term_memory(backend, caller, name)
    return {"memory": memory_json(backend, source, Hit(item, 1.0, backend.plain_text(item).strip()))}


def recall(backend: Backend, caller: Caller, text: str) -> Result:
    withholding, entries = Withholding(backend.settings), backend.queues.entries

    def found(match: Match) -> tuple[str, Hit]:
        value, row = match.document.value, entries.table.get(match.document.id)
        source, item = (row.source, entries.item(row)) if row else (RECORDS, record_item(value))
        return source, Hit(item, match.score, excerpt_of(value))

    def admits(match: Match) -> bool:
        name, hit = found(match)
        return (
            withholding.admits(match)
            if name == RECORDS
            else _is_given(backend, caller, backend.sources[name], hit.item)
        )

    for _ in entries.refresh():
        pass
    answer = backend.answers.to(caller.audience).ask(text, admits=admits)
    matches = procedures_for(text, backend.places, backend.settings)
    procedures = (m for m in matches if withholding.admits_text(m.memory.id, m.memory.body))
    return {
        "verdict": answer.verdict,
        "confidence": answer.confidence,
        "summary": answer.summary,
        "recommended_next_step": answer.next_step,
        "memories": [memory_json(backend, *found(match)) for match in answer.usable],
        "procedures": [{"id": m.memory.id, "text": m.text, "score": round(m.score, 3)} for m in procedures],
    }


def channel_search(backend: Backend, caller: Caller, text: str, channel: str, limit: int) -> Result:
    def admits(source: Source, item: Item) -> bool:
        return source.is_for(item, caller.audience) and _may_be_given(backend, backend.plain_text(item))

    messages = []
    for found in _search(backend, backend.memory.chosen(["channels"]), text, limit, admits, channel):
        item, said = found.hit.item, backend.kinds[found.hit.item.kind].facts(found.hit.item)["content"]
        assert isinstance(said, dict)
        where = {name: said[name] for name in ("channel", "chat", "speaker", "role", "said_at")}
        messages.append(
            {"id": item.id, **where, "text": found.hit.excerpt, "score": round(found.hit.score, 3)}
        )
    return {"messages": messages}


def _is_heard(turn: Event, caller: Caller) -> bool:
    """An open buffer is its session's alone."""
    return turn.session == caller.session if turn.source == "buffers" else caller.audience.hears(turn.session)


def episodes(backend: Backend, caller: Caller, time: str, lines: int) -> Result:
    """Only turns: captures and decisions would give away the titles of drafts."""
    moment = parse_moment(time)
    turns: list[Event] = []
    for reach in _REACHES:
        events = episode(backend, moment, reach)
        turns = [event for event in events if event.kind == "turn" and _is_heard(event, caller)]
        before = sum(turn.time < moment for turn in turns)
        if len(events) <= reach or min(before, len(turns) - before) > lines:
            break
    at = min(range(len(turns)), key=lambda n: abs(turns[n].time - moment), default=0)
    return {
        "events": [
            {"at": iso(turn.time), "who": turn.who, "text": turn.text[:500], "nearest": n == at}
            for n, turn in enumerate(turns)
            if abs(n - at) <= lines and _may_be_given(backend, turn.text)
        ]
    }
