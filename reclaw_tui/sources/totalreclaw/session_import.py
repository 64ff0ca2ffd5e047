"""Finding an open session to close, and drafting summaries of past ones."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from reclaw_tui.capture.dating import zone_of
from reclaw_tui.capture.summarise import history_key, summarise_past
from reclaw_tui.model.audience import Audience
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.items import Item, Progress
from reclaw_tui.model.logs.conversations import Conversation
from reclaw_tui.model.records import Summary, summary_of
from reclaw_tui.review.backend import Backend
from reclaw_tui.text.phrases import listed

KNOWN, EMPTY = "already imported", "no request from a person"


def open_session(backend: Backend, name: str | None, audience: Audience) -> Item:
    """By its key or id, or a unique start of one. With no name, the one that was active last."""
    heard = (item for item in backend.queues.item_cache.of_kind("buffer") if audience.hears(item.id))
    items = sorted(heard, key=lambda item: -item.created)
    if not items:
        raise Refused("No session is open.")
    if name is None:
        return items[0]
    names = {item: {item.id, _session_id(backend, item)} for item in items}
    matches = [item for item in items if name in names[item]] or [
        item for item in items if name and any(own.startswith(name) for own in names[item])
    ]
    if len(matches) > 1:
        raise Refused(f"{name} could be {listed([item.id for item in matches], 'or')}.")
    if not matches:
        raise Refused(f"No open session has the id {name}. Open: {listed([item.id for item in items[:10]])}.")
    return matches[0]


def _session_id(backend: Backend, item: Item) -> str:
    with suppress(Unreadable):
        if stored := backend.stores.buffers.load(item.path):
            return stored.value.session_id
    return item.id


def choose(
    conversations: Sequence[Conversation], number: int | None, session: str | None
) -> list[Conversation]:
    """Those with this number, and this session id, key or start of an id."""
    chosen = [past for past in conversations if number is None or past.number == number]
    if session is not None:
        named = [past for past in chosen if session and session in _names(past)]
        chosen = named or [past for past in chosen if session and past.session_id.startswith(session)]
        if not named and len(ids := sorted({past.session_id for past in chosen})) > 1:
            raise Refused(f"{session} could be {listed(ids[:6] + ['others'] * (len(ids) > 6), 'or')}.")
    if not chosen and (number, session) != (None, None):
        wanted = {"conversation": number, "session": session}
        raise Refused(
            f"The history has no {' in '.join(f'{k} {v}' for k, v in wanted.items() if v is not None)}."
        )
    return chosen


def _names(past: Conversation) -> tuple[str, ...]:
    return past.session_id, past.session_key, history_key(past.session_id)


@dataclass
class SessionImport:
    backend: Backend
    drafted: list[tuple[Conversation, Item]] = field(default_factory=list)
    # Each with the reason.
    skipped: list[tuple[Conversation, str]] = field(default_factory=list)
    failed: list[tuple[Conversation, str]] = field(default_factory=list)

    def run(self, conversations: Sequence[Conversation]) -> Iterator[Progress]:
        """A session that has a summary, or a draft of any status, is left alone."""
        drafted, zone = set(self._drafted_sessions()), zone_of(self.backend.places)
        for done, past in enumerate(conversations):
            yield Progress("Importing sessions", done, len(conversations))
            try:
                drafts = summarise_past(past, self.backend.rules.secret, zone)
            except Unreadable as error:
                self.failed.append((past, str(error)))
                continue
            if not drafts:
                self.skipped.append((past, EMPTY))
            for draft in drafts:
                name = summary_of(draft).session_id
                part = replace(past, session_id=name)
                if name in drafted or self._is_summarised(name):
                    self.skipped.append((part, KNOWN))
                else:
                    self.drafted.append((part, self.backend.add_draft(draft)))
                    drafted.add(name)

    def _drafted_sessions(self) -> Iterator[str]:
        for item in self.backend.queues.item_cache.of_kind("session"):
            with suppress(Unreadable):
                stored = self.backend.stores.drafts.load(item.path)
                if stored and isinstance(stored.value.content, Summary):
                    yield stored.value.content.session_id

    def _is_summarised(self, name: str) -> bool:
        table = self.backend.stores.summaries
        with self.backend.lock:
            return bool(table.get(name) or table.with_key(history_key(name)) or table.archived(name))
