"""The transcripts of every agent on the host, read-only, from JSONL files or from SQLite.

    transcripts = Transcripts(stores.places)
    for session in transcripts.sessions(since=now() - DAY):
        if session.kind == "person":
            for message in transcripts.messages(session):
                ...
    for problem in transcripts.problems:
        ...  # tell the operator

The records are in `model/logs/transcripts.py`.

- A `person` session holds heartbeats too, and may hold nothing else. `Message.from_person` is true for
  a person's own words; `Message.automated` for every message of a turn that no person began.
- A tool call is in the `calls` of an `assistant` message, whose text may be blank. Its outcome is the later
  `tool` message whose `result.call_id` matches. A shell command is `arguments["command"]` of `exec`.
- Newer versions go on in the same transcript after /new, which is a message with the role `reset`. Older
  ones start another, and the first is listed with `ended`, under a blank key.
- Nothing is redacted here.
- Bad input never raises. It is skipped, and named once in `problems`.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.logs.transcripts import Message, Session
from reclaw_tui.sources.openclaw.channels.branches import active_branch
from reclaw_tui.sources.openclaw.channels.messages import messages_of
from reclaw_tui.sources.openclaw.channels.session_database import (
    holds_sessions,
    stored_events,
    stored_sessions,
)
from reclaw_tui.sources.openclaw.channels.session_files import indexed_sessions, lines, unindexed_sessions
from reclaw_tui.storage.discovery.openclaw_agents import Agent, find_agents
from reclaw_tui.storage.discovery.places import Places, exists
from reclaw_tui.storage.sqlite.foreign_database import reading


class Transcripts:
    """Holds nothing open between calls, so there is nothing to close."""

    def __init__(self, places: Places) -> None:
        self.agents = find_agents(places)
        self._problems: dict[str, None] = {}

    @property
    def problems(self) -> list[str]:
        """What has been skipped so far, as sentences."""
        return list(self._problems)

    def sessions(self, since: float = 0.0, *, deleted: bool = False) -> list[Session]:
        """The sessions of every kind that may have changed since then, the most recently active first.

        Those that the operator has deleted are left out unless asked for.
        """
        found: dict[tuple[str, str], Session] = {}
        for agent in self.agents:
            for session in self._sessions_of(agent, since):
                # A cron job and its run share one transcript.
                if deleted or session.ended != "deleted":
                    found.setdefault((session.place, session.id), session)
        return sorted(found.values(), key=lambda session: (-session.last_activity, session.id))

    def messages(self, session: Session) -> Iterator[Message]:
        """The active branch, oldest first. It is streamed, so a transcript of any size can be read."""
        path = Path(session.place)
        report = partial(self._name, path)
        prompt = next((agent.heartbeat_prompt for agent in self.agents if agent.id == session.agent), "")
        try:
            if path.suffix == ".sqlite":
                with reading(path) as connection:
                    yield from messages_of(
                        stored_events(connection, session.id, report), session, prompt, report
                    )
            else:
                events = active_branch(lambda: lines(path, report), report)
                yield from messages_of(events, session, prompt, report)
        except Unreadable as error:
            report(str(error))

    def _sessions_of(self, agent: Agent, since: float) -> list[Session]:
        stored = self._stored(agent)
        # Beside a database, `sessions.json` and its transcripts are left over from before an upgrade.
        listed = list(indexed_sessions(agent, self._name)) if stored is None else stored
        known = {session.place if stored is None else session.id for session, _ in listed}
        others = unindexed_sessions(agent, known, since, self._name)
        return [
            *(session for session, changed in listed if changed >= since or not changed),
            *(session for session in others if stored is None or not session.place.endswith(".jsonl")),
        ]

    def _stored(self, agent: Agent) -> list[tuple[Session, float]] | None:
        """None unless the agent keeps its sessions in a database."""
        if not exists(agent.database):
            return None
        try:
            with reading(agent.database) as connection:
                return list(stored_sessions(connection, agent)) if holds_sessions(connection) else None
        except Unreadable as error:
            self._name(agent.database, str(error))
            return None

    def _name(self, path: Path, cause: str) -> None:
        self._problems[f"Skipped in {path}: {cause}."] = None
