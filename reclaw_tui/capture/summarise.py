"""A session, open or past, as a summary draft."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo
from functools import partial

from reclaw_tui.capture import shell
from reclaw_tui.capture.session_digest import Gist
from reclaw_tui.capture.turns import turn_of
from reclaw_tui.model import limits
from reclaw_tui.model.logs.conversations import AGENT, PERSON, RESET, Conversation, Turn
from reclaw_tui.model.records import KEY_IN_SOURCE, Buffer, Draft, Record, Summary
from reclaw_tui.storage.totalreclaw.drafts import new_draft_id
from reclaw_tui.storage.totalreclaw.tables import Records
from reclaw_tui.text.safe import collapse, opening, shorten
from reclaw_tui.text.union import distinct

_CONFIDENCE = 0.55
# The plugin keeps 24.
_MOST_READ = 200
# The plugin flattens and cuts the goal, and what is then left of a wrapper cannot be taken off.
_WRAPPED = r"\(untrusted|⟦openclaw|```|<<<|\[TotalReClaw"


def summarise(buffer: Buffer, extra: Sequence[re.Pattern[str]] = (), zone: tzinfo | None = None) -> Draft:
    """The same buffer gives the same draft, but for its id. `extra` are the operator's secret patterns."""
    turns = [*_lost_opening(buffer), *map(turn_of, _read_of(buffer.texts))]
    blank = partial(Gist, extra, zone, (buffer.started_at, buffer.updated_at))
    gist = _heard(turns, blank())
    if not gist.goal:
        # Nobody asked for anything, as in a cron job, so the agent's report is all that there is to keep.
        gist = _heard([turn for turn in turns if turn.speaker == AGENT], blank())
    gist.note_commands(command for command in _read_of(buffer.commands) if command not in gist.commands)
    # The plugin also lists what it finds in wrappers and tool output, and takes versions for files.
    if gist.goal:
        listed = gist.clean("\n".join(buffer.files))
        gist.files += (name for name in shell.files_in(listed) if not name.endswith("HEARTBEAT.md"))
        said, tools = "\n".join(_read_of(buffer.texts)).lower(), _read_of(buffer.tools)
        unsaid = (tool for tool in tools if tool not in said)
        gist.tools += map(gist.clean, (*unsaid, *(tool for tool in tools if tool in gist.excerpt.lower())))
    frame = Summary(
        session_id=buffer.session_id,
        session_key=buffer.session_key,
        goal=gist.goal,
        channel_id=buffer.channel_id,
        surface=buffer.surface,
        source=buffer.source,
        started_at=buffer.started_at,
        ended_at=buffer.updated_at,
    )
    return _draft(frame, gist, "Session closed into a draft.")


def _read_of(texts: Sequence[str]) -> list[str]:
    """The latest. Where together they are too long, the long ones share what the short ones leave."""
    texts = texts[-_MOST_READ:]
    room, share = limits.LONGEST_EXAMINED, limits.LONGEST_EXAMINED
    for left, length in zip(range(len(texts), 0, -1), sorted(map(len, texts)), strict=True):
        share = room // left
        room -= min(length, share)
    return [opening(text, share) for text in texts]


def summarise_past(
    conversation: Conversation, extra: Sequence[re.Pattern[str]] = (), zone: tzinfo | None = None
) -> list[Draft]:
    """A draft for each part of it, between resets, in which a person asked for something."""
    blank = partial(Gist, extra, zone, (conversation.started_at, conversation.ended_at))
    parts = [blank()]
    for turn in conversation.turns():
        if turn.speaker == RESET:
            parts.append(blank())
        else:
            parts[-1].hear(turn)
    return [_past_draft(conversation, gist, part) for part, gist in enumerate(parts, 1) if gist.goal]


def _past_draft(conversation: Conversation, gist: Gist, part: int) -> Draft:
    name = conversation.session_id + (f"/{part}" if part > 1 else "")
    frame = Summary(
        session_id=name,
        session_key=history_key(name),
        goal=shorten(gist.clean(conversation.title), 180) or gist.goal,
        surface=conversation.channel or "openclaw",
        source=KEY_IN_SOURCE.join(filter(None, (conversation.source, conversation.session_key))),
        started_at=gist.started_at or conversation.started_at,
        ended_at=gist.ended_at or conversation.ended_at,
    )
    origin = "transcripts" if conversation.number is None else f"history conversation {conversation.number}"
    return _draft(frame, gist, f"Imported from OpenClaw {origin}.")


def history_key(session_id: str) -> str:
    return f"openclaw:history:{session_id}"


def _heard(turns: Sequence[Turn], gist: Gist) -> Gist:
    for turn in turns:
        gist.hear(turn)
    return gist


def _lost_opening(buffer: Buffer) -> list[Turn]:
    """A buffer keeps only its last texts, so in a long session the request survives only as the goal."""
    goal = collapse(buffer.goal[:2000]).removesuffix("...")
    kept = any(goal[:80] in collapse(text[:2000]) for text in buffer.texts)
    if kept or re.search(_WRAPPED, goal) or goal.startswith(("assistant ", "toolResult ")):
        return []
    return [Turn(PERSON, buffer.goal.removeprefix("user "))]


def _draft(frame: Summary, gist: Gist, note: str) -> Draft:
    summary = replace(
        frame,
        outcome=gist.result or gist.answer,
        decisions=tuple(gist.decisions),
        blockers=tuple(gist.blockers),
        commands=tuple(gist.commands),
        files=distinct(gist.files),
        tools=distinct(gist.tools),
        confidence=_CONFIDENCE,
    )
    repair = _repair(gist)
    found = {
        "failure_fix": repair,
        "decision": "\n".join(gist.decisions),
        "blocker": "\n".join(gist.blockers),
        "outcome": "" if repair else gist.result,
    }
    linked = tuple(_linked(summary, category, details) for category, details in found.items() if details)
    summary = replace(summary, summary_text=summary.composed_text(), linked_ids=tuple(r.id for r in linked))
    return Draft(
        new_draft_id(), summary, linked, created_at=summary.ended_at, excerpt=gist.excerpt, notes=(note,)
    )


def _repair(gist: Gist) -> str:
    """Only a session that ended well, and says why it broke or what mended it, holds a fix."""
    if not (gist.goal and gist.result and (gist.cause or gist.fix)):
        return ""
    lines = {
        "Failure symptom": gist.goal,
        "Root cause": gist.cause,
        "Fix": gist.fix,
        "Outcome": "" if gist.result == gist.fix else gist.result,
    }
    return "\n".join(f"{label}: {value}" for label, value in lines.items() if value)


def _linked(summary: Summary, category: str, details: str) -> Record:
    record = Record(
        category=category,
        summary=summary.goal or shorten(details, 180),
        details=details,
        commands=summary.commands,
        files=summary.files,
        tools=summary.tools,
        source=summary.source,
        session_id=summary.session_id,
        channel_id=summary.channel_id,
        trust="session_draft",
        confidence=_CONFIDENCE,
        created_at=summary.ended_at,
        validated_at=summary.ended_at,
    )
    return replace(record, id=Records.new_id(record, summary.ended_at))
