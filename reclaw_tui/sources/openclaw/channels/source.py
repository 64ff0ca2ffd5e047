"""What was said on the channels, searched in the transcripts themselves."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, ClassVar

from reclaw_tui.model.audience import Audience
from reclaw_tui.model.items import LONGEST_TITLE, MEMORY, Item, Progress, searchable
from reclaw_tui.model.logs.events import Event, sides
from reclaw_tui.model.logs.traces import Log, LogLine
from reclaw_tui.model.logs.transcripts import Session
from reclaw_tui.recall.index import fts
from reclaw_tui.review.abilities import Logged, Recalling, Spoken
from reclaw_tui.review.source import Findings, Hit, Search
from reclaw_tui.sources.openclaw.channels.message_index import MessageIndex, Said, name_of
from reclaw_tui.text.phrases import first_few
from reclaw_tui.text.safe import shorten, well_formed

if TYPE_CHECKING:
    from reclaw_tui.sources.openclaw.channels.transcripts import Transcripts

_PREFIX = "msg_"
# Words of "what did I say about it on Discord?" that are not what was said.
_ASKING = ("say", "said", "tell", "told", "mention")
_RANKED = 200


def message_item(said: Said) -> Item:
    return Item(
        key=f"message:{said.id}",
        id=said.id,
        kind="message",
        pane=MEMORY,
        title=shorten(
            f"[{said.channel}] {said.speaker}{': ' if said.speaker else ''}{said.text}", LONGEST_TITLE
        ),
        status="accepted",
        created=said.time,
        version=said.id,
        category="chat",
        source=f"channels:{said.channel}",
        text=searchable(said.id, said.channel, said.chat, said.speaker, said.text),
    )


class Channels(Logged, Spoken, Recalling):
    name = "channels"
    kinds: ClassVar = {"message": f"{__package__}.kind:MessageKind"}
    is_memory = False
    beyond_scrub = "OpenClaw's transcripts, its own indexes and lcm.db"
    _sessions: Mapping[str, Session] = MappingProxyType({})

    @cached_property
    def index(self) -> MessageIndex:
        cache, patterns = self.queues.cache, self.queues.flagger.rules.secret
        return MessageIndex(cache.path and cache.folder, ascii([pattern.pattern for pattern in patterns]))

    @cached_property
    def _transcripts(self) -> "Transcripts":
        from reclaw_tui.sources.openclaw.channels.transcripts import Transcripts

        return Transcripts(self.stores.places)

    @property
    def problems(self) -> list[str]:
        """What was skipped in the transcripts that this run has read."""
        return self._transcripts.problems

    @property
    def notice(self) -> str:
        return first_few(self.problems)

    def refresh(self) -> Iterator[Progress]:
        index = self.index
        known = index.versions()
        people = (session for session in self._transcripts.sessions() if session.kind == "person")
        changed = [session for session in people if known.pop(name_of(session), None) != session.version]
        for name in known:
            index.drop(name)
            yield Progress("Reading the channels", 0, len(known))
        for done, session in enumerate(changed):
            for _ in self._read(session):
                yield Progress("Reading the channels", done, len(changed))
        if changed:
            yield Progress("Reading the channels", len(changed), len(changed))

    def _read(self, session: Session) -> Iterator[None]:
        from reclaw_tui.capture.session_secrets import SessionSecrets
        from reclaw_tui.capture.sync.credentials import redact_chat
        from reclaw_tui.sources.openclaw.channels.log_lines import log_lines

        patterns, messages = self.queues.flagger.rules.secret, list(self._transcripts.messages(session))
        secrets = SessionSecrets(patterns, log_lines(messages, Path()))

        def redact(text: str) -> str:
            return redact_chat(secrets.redacted(text) if secrets.has_any else text, patterns)

        return self.index.update(session, messages, redact)

    def search(self, search: Search) -> list[Hit]:
        index, query, limit = self.index, search.text, search.limit
        channel = well_formed(search.channel).strip().lower()
        words = fts.words(well_formed(query))
        if not channel and any(word in _ASKING for word in words):
            channel = min(index.channels().intersection(words), default="")
        sought = (word for word in words if word != channel and (word not in _ASKING or len(words) == 1))
        terms = list(dict.fromkeys(term for word in sought for term in fts.whole(word)))
        if not terms:
            latest = index.latest(limit, channel) if channel or not query.strip() else []
            return [Hit(message_item(said), 0.0, shorten(said.text, 300)) for said in latest]
        found = index.matching(terms, max(limit, _RANKED), channel)
        shares = [len(set(fts.terms(f"{said.text} {said.speaker}")).intersection(terms)) for said in found]
        # The sort is stable, so messages that answer as much keep the index's order.
        ranked = sorted(zip(shares, found, strict=True), key=lambda pair: (-pair[0], pair[1].role != "user"))
        return [
            Hit(message_item(said), n / len(terms), shorten(said.text, 300)) for n, said in ranked[:limit]
        ]

    def everything(self) -> Iterator[tuple[Item, str]]:
        """The agent is given none of it, so this is only the latest, for a filter without words."""
        return ((message_item(said), said.text) for said in self.index.latest(2000, ""))

    def get(self, key: str) -> Item | None:
        kind, _, name = key.partition(":")
        return next(iter(self.starting_with(name)), None) if kind == "message" else None

    def starting_with(self, prefix: str) -> list[Item]:
        found = self.index.starting_with(prefix) if prefix.startswith(_PREFIX) else []
        return list(map(message_item, found))

    def is_for(self, item: Item, audience: Audience) -> bool:
        return any(audience.hears(said.key) for said in self.index.starting_with(item.id))

    def events(self, moment: float, count: int) -> Iterator[Event]:
        before, after = (
            self.index.select(f"WHERE time > 0 AND {side}", moment, count) for side in sides("time", "doc")
        )
        for said in (*reversed(before), *after):
            who = f"{said.speaker or 'someone'} on {said.channel}" if said.channel else said.speaker
            key = message_item(said).key
            yield Event(said.time, "turn", self.name, who, said.text, said.id, key, session=said.key)

    def logs(self) -> Iterator[Log]:
        """A branch can be abandoned, so one that has changed is read again from its start."""
        self._sessions = {name_of(session): session for session in self._transcripts.sessions()}
        return (Log(name, one.id, one.version, one.version, one.key) for name, one in self._sessions.items())

    def log_lines(self, name: str, start: int) -> Iterator[LogLine]:
        from reclaw_tui.sources.openclaw.channels.log_lines import log_lines

        if session := self._sessions.get(name):
            workspace = next(
                agent.workspace for agent in self._transcripts.agents if agent.id == session.agent
            )
            yield from log_lines(self._transcripts.messages(session), workspace)

    def recipients(self) -> list[str]:
        from reclaw_tui.sources.openclaw.gateway.connection import check_connection
        from reclaw_tui.storage.discovery.openclaw_plugins import totalreclaw_duties

        places = self.stores.places
        return ["OpenClaw"] * (check_connection(places).connected or totalreclaw_duties(places).injects)

    def check(self, findings: Findings) -> None:
        from reclaw_tui.sources.openclaw.gateway.connection import check_connection

        connection = check_connection(self.stores.places)
        findings.connected = connection.connected
        findings.problems += connection.problems
        findings.warnings += connection.warnings

    def close(self) -> None:
        if "index" in vars(self):
            vars(self).pop("index").cache.close()
