"""Filling the buffers of running sessions, and closing them into drafts. It needs no backend."""

import re
from contextlib import suppress
from dataclasses import replace

from reclaw_tui.capture.buffering import Addition, addition_of, extended, overflows
from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.clock import iso, now, parse_time
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.records import Buffer
from reclaw_tui.sources.openclaw.channels.session_keys import kind_of, word
from reclaw_tui.sources.openclaw.gateway.hook_events import HookEvent
from reclaw_tui.storage.discovery.openclaw_config import lookup
from reclaw_tui.storage.discovery.openclaw_plugins import totalreclaw_duties
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.folder import Stored, version_of
from reclaw_tui.storage.hook_files import AutomatedTurn
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.totalreclaw.buffers import Buffers
from reclaw_tui.storage.totalreclaw.drafts import Drafts
from reclaw_tui.storage.totalreclaw.settings import plugin_settings


def captures(places: Places, settings: Settings) -> bool:
    """Whether the buffers are ours to write."""
    return plugin_settings(places, settings).auto_capture and not totalreclaw_duties(places).captures


class LiveSessions:
    def __init__(self, places: Places, settings: Settings) -> None:
        self._places = places
        self._buffers = Buffers(places.buffers.path)
        self._drafts = Drafts(places.drafts.path)
        self._idle_after = settings.span("agent.close_idle_after")
        try:
            self._secrets = [re.compile(pattern, re.IGNORECASE) for pattern in settings["flags.secret"]]
        except re.error as error:
            raise settings.error(f"flags.secret has a bad regular expression: {error}") from None

    def hear(self, event: HookEvent) -> None:
        """Only what a person and the agent say to each other is kept: no cron job, subagent or heartbeat."""
        key = _session_key(event)
        heartbeat = word(lookup(self._places.openclaw, "agents", "defaults", "heartbeat", "prompt"))
        if kind_of(key, {}) != "person" or not (message := event.message(heartbeat)):
            return
        automated = AutomatedTurn(self._places.cache, key)
        if message.role == "user":
            automated.set(message.automated)
        if message.automated or (message.role != "user" and automated):
            return
        if addition := addition_of(message, self._secrets):
            blank = Buffer(
                event.fact("sessionId") or key,
                key,
                channel_id=event.fact("channelId"),
                surface="openclaw",
                source=f"session:{key}",
            )
            self._add(blank, addition)

    def _add(self, blank: Buffer, addition: Addition) -> None:
        path = self._buffers.path_of(blank.session_key)
        with self._buffers.guard(path):
            stored = self._load(path)
            if stored and (self._is_idle(stored.value) or overflows(stored.value, addition)):
                self._close(stored)
                # The agent is still at work on the same request.
                blank, stored = replace(blank, goal="" if addition.by_person else stored.value.goal), None
            buffer = extended(stored.value if stored else blank, addition, iso(now()))
            change = self._buffers.update(stored, buffer) if stored else self._buffers.creation(buffer)
            _write(self._buffers, replace(change, path=path))

    def reset(self, event: HookEvent) -> None:
        path = self._buffers.path_of(_session_key(event))
        if self._buffers.stamp(path):
            with self._buffers.guard(path):
                if stored := self._load(path):
                    self._close(stored)

    def close_idle(self) -> None:
        for path, _ in list(self._buffers.stamps()):
            with suppress(Unreadable):
                if (seen := self._buffers.load(path)) and self._is_idle(seen.value):
                    with self._buffers.guard(path):
                        if self._buffers.read(path) == seen.content:
                            self._close(seen)

    def _load(self, path: str) -> Stored[Buffer] | None:
        try:
            return self._buffers.load(path)
        except Unreadable:
            self._buffers.set_aside(path)
            return None

    def _is_idle(self, buffer: Buffer) -> bool:
        last = parse_time(buffer.updated_at) or parse_time(buffer.started_at)
        return last is not None and now() - last >= self._idle_after

    def _close(self, stored: Stored[Buffer]) -> None:
        """A session of greetings alone leaves no draft."""
        from reclaw_tui.capture.dating import zone_of
        from reclaw_tui.capture.summarise import summarise

        draft = summarise(stored.value, self._secrets, zone_of(self._places))
        # Named after the buffer, so that a crash before the removal makes no second draft.
        draft = replace(draft, id=f"draft_{version_of(stored.content)[:12]}")
        worth_keeping = draft.excerpt or stored.value.commands
        if worth_keeping and not self._drafts.stamp(self._drafts.path_of(draft.id)):
            _write(self._drafts, self._drafts.creation(draft))
        self._buffers.locate(stored.path).unlink()


def _session_key(event: HookEvent) -> str:
    if not event.session_key:
        raise Unreadable("The event has neither a sessionKey nor a sessionId")
    return event.session_key


def _write(folder: Buffers | Drafts, change: FileChange) -> None:
    files.write_atomically(folder.locate(change.path), change.after or b"")
