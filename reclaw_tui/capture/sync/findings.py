"""From a session's messages to findings, and from a finding to its draft."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import cached_property

from reclaw_tui.capture.dating import SAID, dated, stamp_at
from reclaw_tui.capture.quotations import label_of
from reclaw_tui.capture.sync.dedupe import Gist, gist_of
from reclaw_tui.capture.sync.statements import (
    ABOUT_THE_SPEAKER,
    LONGEST_MESSAGE,
    Statement,
    is_first_person,
    statements_across,
    statements_in,
)
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.logs.transcripts import Message, Session
from reclaw_tui.model.records import OWN_LINE, Draft, Record, SaidOn
from reclaw_tui.storage.disk.folder import version_of
from reclaw_tui.text.safe import shorten

_CATEGORIES = {
    "decision": "decision",
    "task": "decision",
    "preference": "decision",
    "personal": "environment_state",
    "context": "environment_state",
    "blocker": "blocker",
    "progress": "outcome",
    "fix": "failure_fix",
}
_PASSING = ("task", "progress")
_LABEL = re.compile(r"[^:]{1,24}: (?=(?:I|My)\b)")
_AROUND = 2
# How far a correction is looked for: others may speak first.
_AHEAD = 8
# Said again after this long, it is not just the same conversation.
_ANOTHER_OCCASION = 3600

Redact = Callable[[str], str]


@dataclass
class Finding:
    topic: str
    text: str
    session: Session
    channel: str
    speaker: str
    time: float
    excerpt: str
    recurs: bool = False
    # The other channels on which it was said.
    also_on: set[str] = field(default_factory=set)

    @cached_property
    def gist(self) -> Gist:
        """Without a label such as `From my phone:`, which is no part of a preference."""
        label = None if label_of(self.text) else _LABEL.match(self.text)
        return gist_of(self.text[label.end() :] if label else self.text)

    @cached_property
    def draft_id(self) -> str:
        """The same for the same statement, so that it is known again even after its draft was edited."""
        return "draft_" + version_of(ascii((self.gist.terms, self.gist.person)).encode())[:12]

    def is_repeat_of(self, channel: str, time: float) -> bool:
        elsewhere = channel != self.channel or abs(time - self.time) > _ANOTHER_OCCASION
        return elsewhere and self.topic not in _PASSING

    def absorb(self, other: "Finding") -> None:
        self.recurs |= other.recurs or self.is_repeat_of(other.channel, other.time)
        self.also_on |= {other.channel, *other.also_on} - {self.channel}

    def draft(self, zone: tzinfo | None = None) -> Draft:
        session, text = self.session, dated(self.text, stamp_at(SAID, zone, self.time))
        record = Record(
            _CATEGORIES[self.topic],
            shorten(text, 180),
            text,
            source=f"sync:{self.channel}",
            session_id=session.key or session.id,
            channel_id=self.channel,
        )
        lasting = self.recurs or self.topic in ABOUT_THE_SPEAKER
        origin = SaidOn(
            session.agent, self.channel, self.speaker, session.label, iso(self.time), self.topic, lasting
        )
        notes = tuple(f"Also said on {channel}." for channel in sorted(self.also_on))
        return Draft(
            self.draft_id, record, created_at=iso(now()), excerpt=self.excerpt, notes=notes, origin=origin
        )


def findings_in(
    session: Session, messages: Iterable[Message], wanted: Callable[[Message], bool], redact: Redact
) -> Iterator[list[Finding]]:
    """A list, most often empty, for each wanted message. Of the agent's own words, only fixes count."""
    # For messages still to come, how many of their sentences an earlier statement has taken.
    taken: dict[int, int] = {}
    for before, message, after in _with_neighbours(m for m in messages if m.is_conversation):
        skip = taken.pop(id(message), 0)
        if not wanted(message):
            continue
        text = _safe(message, redact)
        if message.from_person:
            own = [later for later in after if _goes_on(message, later)]
            previous = _safe(before[-1], redact) if before else ""
            statements, counts = statements_across(text, previous, (_safe(m, redact) for m in own), skip)
            taken.update(zip(map(id, own), counts, strict=False))
        else:
            statements = [found for found in statements_in(text) if found.topic == "fix"]
        speaker = shorten(redact(message.who), 40)
        yield [
            Finding(
                statement.topic,
                _attributed(statement, speaker),
                session,
                message.channel,
                speaker,
                message.time,
                _excerpt(before, message, after[:_AROUND], statement, redact),
            )
            for statement in statements
        ]


def _goes_on(message: Message, later: Message) -> bool:
    return later.from_person and later.who == message.who and later.time - message.time <= _ANOTHER_OCCASION


def _safe(message: Message, redact: Redact) -> str:
    # In a group, the gateway puts the speaker's own name first.
    text = message.text.removeprefix(f"{message.speaker}: ")
    # Cut after redacting, so that no secret is cut into something that is not recognised.
    return redact(text[: LONGEST_MESSAGE * 2])[:LONGEST_MESSAGE]


def _attributed(statement: Statement, speaker: str) -> str:
    """In the agent's notes, a bare "I" would read as the agent."""
    text = statement.text
    text = text[0].upper() + text[1:] if text.split()[0].isalpha() and text.split()[0].islower() else text
    personal = statement.topic in ABOUT_THE_SPEAKER and is_first_person(text)
    name = re.sub(r"[()]", "", speaker)
    return f"{text} ({name})" if personal and name else text


def _excerpt(
    before: list[Message], own: Message, after: list[Message], statement: Statement, redact: Redact
) -> str:
    def line(message: Message, limit: int = 240) -> str:
        name = shorten(redact(message.who), 40).lstrip("> ") or "someone"
        text = _safe(message, redact)
        if message is own and (start := text.find(statement.text[:40])) > limit // 2:
            text = "…" + text[start:]
        return f"{name}: {shorten(text, limit)}"

    return "\n".join((*map(line, before), OWN_LINE + line(own, 900), *map(line, after)))


def _with_neighbours(messages: Iterable[Message]) -> Iterator[tuple[list[Message], Message, list[Message]]]:
    before: deque[Message] = deque(maxlen=_AROUND)
    ahead: deque[Message] = deque()

    def step() -> tuple[list[Message], Message, list[Message]]:
        message = ahead.popleft()
        # Direct messages of all channels share a session, and are not one conversation.
        earlier, later = ([m for m in side if m.channel == message.channel] for side in (before, ahead))
        before.append(message)
        return earlier, message, later

    for message in messages:
        ahead.append(message)
        if len(ahead) > _AHEAD:
            yield step()
    while ahead:
        yield step()
