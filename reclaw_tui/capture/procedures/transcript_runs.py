"""Runs, read from a transcript: a person's request, the commands that followed, and how those ended."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from reclaw_tui.capture.procedures.clusters import RUN_PREFIX
from reclaw_tui.capture.procedures.commands import on_one_line, only_looks, shape_of
from reclaw_tui.model import limits
from reclaw_tui.model.clock import iso
from reclaw_tui.model.logs.transcripts import Message, Session
from reclaw_tui.model.memories import Trajectory
from reclaw_tui.recall.index.fts import words
from reclaw_tui.text.phrases import counted
from reclaw_tui.text.safe import opening, shorten, well_formed
from reclaw_tui.text.word_lists import WordLists

Redact = Callable[[str], str]

_SHELLS = ("exec", "bash", "shell")
_ASSENT = WordLists("procedures")["assents"]
# A longer turn is an investigation, not a routine.
_MOST_COMMANDS = 60
_OUTPUT_READ = 4000


@dataclass
class _Call:
    command: str
    # None until its result is seen.
    failed: bool | None = None
    exit_code: int | None = None
    output: str = ""


@dataclass
class _Turn:
    request: Message
    calls: list[_Call] = field(default_factory=list)


def runs_of(session: Session, messages: Iterable[Message], redact: Redact) -> Iterator[Trajectory]:
    for turn in _turns(messages):
        if 0 < len(turn.calls) <= _MOST_COMMANDS:
            yield _run(
                session, turn, lambda text: redact(well_formed(opening(text, limits.LONGEST_EXAMINED)))
            )


def _turns(messages: Iterable[Message]) -> Iterator[_Turn]:
    turn: _Turn | None = None
    awaited: dict[str, _Call] = {}
    for message in messages:
        # "Yes, go ahead" carries on with the request before it.
        asks = message.from_person and not _ASSENT.issuperset(words(message.text[:200]))
        if asks or message.role == "reset":
            yield from [turn] if turn else ()
            turn, awaited = _Turn(message) if asks else None, {}
        elif turn and not message.automated:
            for call in message.calls:
                command = call.arguments.get("command")
                if call.name in _SHELLS and isinstance(command, str) and command.strip():
                    awaited[call.id] = _Call(command)
                    turn.calls.append(awaited[call.id])
            if message.result and (made := awaited.pop(message.result.call_id, None)):
                made.failed, made.exit_code = message.result.failed, message.result.exit_code
                # A long output is cut short, and a secret could be cut with it.
                made.output = message.text if len(message.text) <= _OUTPUT_READ else ""
    yield from [turn] if turn else ()


def _run(session: Session, turn: _Turn, redact: Redact) -> Trajectory:
    for call in turn.calls:
        call.command = on_one_line(redact(call.command))
        call.output = shorten(redact(call.output).strip().rpartition("\n")[2], 120).removeprefix(
            "(no output)"
        )
    worked = [call for call in turn.calls if call.failed is False]
    kind, outcome = _ending(turn.calls)
    name = f"{session.agent} {session.id} {turn.request.time} {turn.request.text}"
    return Trajectory(
        id=RUN_PREFIX + hashlib.sha256(well_formed(name).encode()).hexdigest()[:16],
        recorded_at=iso(turn.request.time),
        session_key=session.key or session.id,
        goal=shorten(redact(turn.request.text), 200),
        action="\n".join(call.command for call in turn.calls),
        observation=turn.calls[-1].output or "No output.",
        outcome_kind=kind,
        outcome=outcome,
        commands=tuple(call.command for call in worked),
        results=tuple(call.output for call in worked),
    )


def _ending(calls: list[_Call]) -> tuple[str, str]:
    def failure(call: _Call) -> str:
        how = f"exited with {call.exit_code}" if call.exit_code else "failed"
        return f"{shorten(call.command, 60)} {how}."

    # Reading the log afterwards rescues nothing, so the last command that did something counts too.
    deeds = [call for call in calls if not only_looks(call.command)]
    for call in (*deeds[-1:], calls[-1]):
        if call.failed:
            return "failure", failure(call)
        if call.failed is None:
            return "unknown", f"{shorten(call.command, 60)} has no result."
    # A failure that was tried again with success, or that only looked for something, is no setback.
    latest = {shape_of(call.command): call for call in calls}
    if setbacks := [call for call in latest.values() if call.failed and not only_looks(call.command)]:
        return "partial", failure(setbacks[0])
    return "success", f"{counted(sum(call.failed is False for call in calls), 'command')} worked."
