"""Every session that the store knows of: accepted, pending or still open."""

from dataclasses import dataclass

from reclaw_tui.model.audience import Audience
from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import DEFERRED, Item
from reclaw_tui.model.records import Record, Summary, summary_of
from reclaw_tui.recall.index import fts
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.query import parse_query
from reclaw_tui.review.records import record_item
from reclaw_tui.sources.totalreclaw.kinds.sessions import SessionKind
from reclaw_tui.sources.totalreclaw.timeline import Event, buffer_timeline, stored_timeline, summary_timeline


@dataclass(frozen=True, slots=True)
class Session:
    item: Item
    summary: Summary
    # Of one that is not accepted yet.
    linked: tuple[Record, ...] = ()

    @property
    def status(self) -> str:
        return (
            "open"
            if self.item.kind == "buffer"
            else "pending"
            if self.item.status == DEFERRED
            else self.item.status
        )


def all_sessions(backend: Backend, audience: Audience) -> list[Session]:
    """Newest first. An accepted draft is listed once, as its summary."""
    found = [Session(record_item(summary), summary) for summary in backend.stores.summaries.all()]
    for item in backend.items("sessions", parse_query("status:waiting,deferred"), unfolded=True):
        if isinstance(kind := backend.kinds[item.kind], SessionKind):
            draft = kind.draft(item)
            found.append(Session(item, summary_of(draft), draft.linked))
    heard = (session for session in found if audience.hears(session.summary.chat_key))
    return sorted(heard, key=lambda session: -(parse_time(session.summary.ended_at) or 0.0))


def matching(sessions: list[Session], query: str) -> list[Session]:
    """Those that hold more than half of the query's words, the fullest first."""
    wanted = fts.sought(query)
    texts = (f"{s.summary.session_id} {s.summary.session_key} {s.summary.text}" for s in sessions)
    scores = [len(wanted.intersection(fts.terms(text))) for text in texts]
    ranked = sorted(zip(scores, sessions, strict=True), key=lambda pair: -pair[0])
    return [session for score, session in ranked if score * 2 > len(wanted)]


def named(sessions: list[Session], name: str) -> Session:
    """By its id, its key or its draft's id, or a unique start of one. Keys repeat; the accepted one leads."""

    def names(session: Session) -> tuple[str, ...]:
        return session.summary.session_id, session.summary.session_key, session.item.id

    in_order = sorted(sessions, key=lambda session: session.status != "accepted")
    if exact := [session for session in in_order if name in names(session)]:
        return exact[0]
    started = [session for session in in_order if any(own.startswith(name) for own in names(session))]
    if not name or not started:
        raise Refused(f"There is no session {name}; see: reclaw sessions")
    if len(ids := sorted({session.summary.session_id for session in started})) > 1:
        raise Refused(f"{name} could be {', '.join(ids[:6])}.")
    return started[0]


def timeline_of(backend: Backend, session: Session) -> list[Event]:
    if session.status == "accepted":
        return stored_timeline(backend.stores, session.summary.session_id)
    if session.status == "open" and (stored := backend.stores.buffers.load(session.item.path)):
        return list(buffer_timeline(stored.value))
    return summary_timeline(session.summary, list(session.linked))
