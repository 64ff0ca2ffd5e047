"""OpenClaw's three hooks: from the event on stdin to the rules that answer it."""

import os
import sys
from contextlib import closing

from reclaw_tui.agent.hooks.process import Line
from reclaw_tui.model import limits
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.sources.openclaw.gateway.hook_events import HookEvent
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.totalreclaw.settings import plugin_settings

# Of the time limit. The rest is for the query itself.
_SHARE_FOR_INDEXING = 0.6


def serve(name: str, places: Places, settings: Settings, read_only: bool, line: Line) -> None:
    line.set_limit(plugin_settings(places, settings).hook_timeout_ms / 1000)
    content = sys.stdin.buffer.read(limits.LARGEST_HOOK_EVENT + 1)
    if len(content) > limits.LARGEST_HOOK_EVENT:
        raise Unreadable(f"The event is {limits.too_large(limits.LARGEST_HOOK_EVENT)}")
    event = HookEvent.parse(content)
    if name == "before_prompt_build":
        _recall(event, places, settings, read_only, line)
        return
    # Each hook imports only its own rules, since the agent may be waiting.
    from reclaw_tui.agent.hooks.live_sessions import LiveSessions, captures

    if read_only or not captures(places, settings):
        line.answer({})
        return
    sessions = LiveSessions(places, settings)
    if name == "before_reset":
        sessions.reset(event)
    else:
        sessions.hear(event)
    # Heartbeats come by here too, so a session that was abandoned is closed without anyone speaking.
    sessions.close_idle()
    line.answer({})


def _recall(event: HookEvent, places: Places, settings: Settings, read_only: bool, line: Line) -> None:
    from reclaw_tui.agent.hooks.prompt_recall import PromptRecall

    with closing(PromptRecall(places, settings, read_only=read_only)) as recall:
        block = recall.block(event, lambda: line.share_used() < _SHARE_FOR_INDEXING)
        line.answer({"prependContext": block} if block else {})
        os.nice(10)
        recall.catch_up()
