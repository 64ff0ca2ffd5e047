"""Adding a message to the buffer of its session."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from reclaw_tui.capture import shell
from reclaw_tui.model.logs.transcripts import Message
from reclaw_tui.model.records import Buffer
from reclaw_tui.storage.totalreclaw.buffers import MOST_COMMANDS, MOST_FILES, MOST_TEXTS, MOST_TOOLS
from reclaw_tui.text.safe import shorten, well_formed
from reclaw_tui.text.secrets.finding import redact
from reclaw_tui.text.union import distinct

_SCANNED, _KEPT = 100_000, 6000
_SHELL_TOOLS = ("exec", "bash", "shell")


@dataclass(frozen=True, slots=True)
class Addition:
    """What a buffer keeps of one message."""

    by_person: bool
    # Its role, and then its words.
    text: str
    commands: tuple[str, ...]
    files: tuple[str, ...]
    tools: tuple[str, ...]


def addition_of(message: Message, extra: Sequence[re.Pattern[str]] = ()) -> Addition | None:
    """None for a tool's output, where recalled text and secrets come back, and for a chat command."""

    def clean(text: str) -> str:
        # Redacted before it is cut, since half a secret is no longer recognised.
        return redact(well_formed(text[:_SCANNED]), extra)[:_KEPT]

    if message.role not in ("user", "assistant") or re.match(r"/reclaw\b|/\w+\Z", message.text):
        return None
    text = clean(message.text)
    calls = [call for call in message.calls if not call.name.startswith("reclaw_")]
    ran = (call.arguments.get("command") for call in calls if call.name in _SHELL_TOOLS)
    commands = distinct(
        shorten(command, 400)
        for command in (*(clean(given) for given in ran if isinstance(given, str)), *shell.commands_in(text))
    )
    paths = (clean(path) for call in calls if isinstance(path := call.arguments.get("path"), str))
    files = distinct((*shell.files_in("\n".join((text, *commands))), *paths))
    if not (text or calls):
        return None
    tools = distinct(clean(call.name) for call in calls)
    return Addition(message.role == "user", text and f"{message.role}\n{text}", commands, files, tools)


def overflows(buffer: Buffer, addition: Addition) -> bool:
    """Whether the plugin would now drop the oldest text or command."""
    return (
        len(distinct((*buffer.texts, addition.text))) > MOST_TEXTS
        or len(distinct((*buffer.commands, *addition.commands))) > MOST_COMMANDS
    )


def extended(buffer: Buffer, addition: Addition, at: str) -> Buffer:
    return replace(
        buffer,
        goal=buffer.goal or (shorten(addition.text, 180) if addition.by_person else ""),
        texts=distinct((*buffer.texts, addition.text))[-MOST_TEXTS:],
        commands=distinct((*buffer.commands, *addition.commands))[-MOST_COMMANDS:],
        files=distinct((*buffer.files, *addition.files))[-MOST_FILES:],
        tools=distinct((*buffer.tools, *addition.tools))[-MOST_TOOLS:],
        started_at=buffer.started_at or at,
        updated_at=at,
    )
