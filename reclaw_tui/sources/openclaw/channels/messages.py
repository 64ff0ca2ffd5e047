"""From the events of a branch to messages."""

from collections.abc import Iterable, Iterator
from typing import Any

from reclaw_tui.model import limits
from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.logs.transcripts import Message, Session, ToolCall, ToolResult
from reclaw_tui.sources.openclaw.channels.branches import Event, Report, Sender, sender_in, text_in
from reclaw_tui.sources.openclaw.channels.session_keys import channel_in, seconds, word
from reclaw_tui.storage.discovery.openclaw_config import lookup, table
from reclaw_tui.text.chat.wrappers import FORWARDED, is_automated, unwrap
from reclaw_tui.text.safe import opening, well_formed

_VERSIONS = (None, 1, 2, 3, 4)
_WITHOUT_WORDS = frozenset(
    {"model_change", "thinking_level_change", "custom", "custom_message", "compaction", "branch_summary"}
    | {"leaf", "label", "session_info"}
)
_NOT_PEOPLE = ("inter_session", "internal_system")
_EARLIEST = 1e8
_LOCAL = "local"
_SILENT_REPLIES = ("HEARTBEAT_OK", "NO_REPLY")


def messages_of(
    events: Iterable[tuple[Event, Sender]], session: Session, heartbeat_prompt: str, report: Report
) -> Iterator[Message]:
    turn = Message("user", "", 0.0, session.channel or _LOCAL, automated=session.kind != "person")
    time = 0.0
    for event, sender in events:
        kind, body = word(event.get("type")), table(event, "message")
        time = _time_of(body.get("timestamp")) or _time_of(event.get("timestamp")) or time
        role = body.get("role") if kind == "message" else None
        if role and not time:
            report("it has messages with no time")
        if role == "user":
            turn = _said(body, time, sender, session, heartbeat_prompt)
            yield turn
        elif role == "assistant":
            if reply := _reply(body, time, turn):
                yield reply
        elif role == "toolResult":
            yield _result(body, time, turn)
        elif kind == "reset":
            yield Message("reset", "", time, turn.channel)
        elif kind == "session":
            if event.get("version") not in _VERSIONS:
                report(f"its format, version {event['version']!s:.20}, is not known")
                return
        elif kind != "message" and kind not in _WITHOUT_WORDS:
            report(f"it has events of the unknown type {kind[:40]!r}")


def _time_of(value: object) -> float:
    """Milliseconds or ISO text; a number too small to be the first is seconds."""
    if isinstance(value, str):
        return parse_time(value) or 0.0
    moment = seconds(value)
    return moment * 1000 if moment < _EARLIEST else moment


def _words(content: object) -> str:
    return well_formed(opening(text_in(content), limits.LONGEST_EXAMINED))


def _said(body: Event, time: float, sender: Sender, session: Session, heartbeat_prompt: str) -> Message:
    raw = _words(body.get("content"))
    text, facts = unwrap(raw), table(body, "__openclaw")
    sender = sender if any(sender) else sender_in(raw)
    # The clean copy of a turn has lost the wrapper that said so.
    if sender.forwarded and text and FORWARDED not in text:
        text = f"{FORWARDED}\n{text}"
    automated = (
        session.kind != "person"
        or lookup(body, "provenance", "kind") in _NOT_PEOPLE
        or is_automated(raw)
        or bool(heartbeat_prompt and text.startswith(heartbeat_prompt))
    )
    channel = (
        word(lookup(facts, "transport", "channel")).lower()
        or channel_in(session.key)
        or sender.channel
        or _without_channel(facts)
        or session.channel
        or _LOCAL
    )
    speaker = word(facts.get("senderName")) or word(facts.get("senderUsername")) or word(sender.name)
    return Message("user", text, time, channel, speaker, bool(text) and not automated, automated)


def _without_channel(facts: dict[str, Any]) -> str:
    """The session's route would name whichever channel spoke last, though these came by none."""
    if lookup(facts, "transport", "clients"):
        return "webchat"
    return _LOCAL if facts == {"senderIsOwner": True} else ""


def _reply(body: Event, time: float, turn: Message) -> Message | None:
    if body.get("model") == "delivery-mirror":
        return None
    content = body.get("content")
    text = unwrap(_words(content))
    text = "" if text in _SILENT_REPLIES else text
    calls = tuple(
        ToolCall(word(block.get("id")), word(block.get("name")), table(block, "arguments"))
        for block in (content if isinstance(content, list) else ())
        if lookup(block, "type") == "toolCall"
    )
    if not text and not calls:
        return None
    return Message("assistant", text, time, turn.channel, automated=turn.automated, calls=calls)


def _result(body: Event, time: float, turn: Message) -> Message:
    details = table(body, "details")
    code = details["exitCode"] if isinstance(details.get("exitCode"), int) else None
    failed = body.get("isError") is True or bool(code) or details.get("status") in ("error", "failed")
    result = ToolResult(word(body.get("toolCallId")), word(body.get("toolName")), code, failed)
    text = well_formed(text_in(body.get("content")))
    return Message("tool", text, time, turn.channel, automated=turn.automated, result=result)
