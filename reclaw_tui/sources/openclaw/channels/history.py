"""A host's past sessions: from lcm.db where there is one, else from OpenClaw's transcripts."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from reclaw_tui.model.clock import iso
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.logs.conversations import AGENT, AUTOMATION, PERSON, RESET, Conversation, Turn
from reclaw_tui.model.logs.transcripts import Session
from reclaw_tui.sources.openclaw.channels import lcm
from reclaw_tui.sources.openclaw.channels.transcripts import Transcripts
from reclaw_tui.storage.discovery.places import Places, exists
from reclaw_tui.storage.disk.json_files import text_of


class PastSessions:
    def __init__(self, places: Places, database: Path | None = None) -> None:
        self.source = (database or lcm.default_path(places)).absolute()
        self._transcripts = None if database or exists(self.source) else Transcripts(places)
        if self._transcripts is None:
            self.conversations = lcm.conversations(self.source)
            return
        sessions = self._transcripts.sessions()
        if not sessions and not self.problems:
            raise Refused(
                f"There is no history to import: no {self.source}, and no transcripts of OpenClaw's. "
                "Name a database with --db."
            )
        self.source = places.state_dir.path if places.state_dir else places.home
        self.conversations = [
            _conversation(self._transcripts, session) for session in sessions if session.kind == "person"
        ]

    @property
    def problems(self) -> list[str]:
        """What has been skipped so far, as sentences."""
        return self._transcripts.problems if self._transcripts else []


def _conversation(transcripts: Transcripts, session: Session) -> Conversation:
    return Conversation(
        session_id=session.id,
        session_key=session.key or session.full_key,
        source=text_of(f"{session.place}#session={session.id}"),
        started_at=iso(session.last_activity),
        ended_at=iso(session.last_activity),
        channel=session.channel,
        turns=partial(_turns, transcripts, session),
    )


def _turns(transcripts: Transcripts, session: Session) -> Iterator[Turn]:
    for message in transcripts.messages(session):
        at = iso(message.time) if message.time else ""
        if message.role == "reset":
            yield Turn(RESET, "")
        elif message.role == "user":
            yield Turn(PERSON if message.from_person else AUTOMATION, message.text, at=at)
        elif message.role == "assistant" and not message.automated:
            commands = (text_of(call.arguments.get("command")) for call in message.calls)
            tools = tuple(call.name for call in message.calls)
            yield Turn(AGENT, message.text, tuple(filter(None, commands)), tools, at)
