"""A transcript as evidence: which notes each tool call wrote or read."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.logs.traces import LogLine, Shown, Speaker, Written
from reclaw_tui.model.logs.transcripts import Message, ToolCall
from reclaw_tui.sources.markdown.shell_writes import patch_writes, shell_writes
from reclaw_tui.storage.disk.json_files import JsonObject, objects_at, parse_json, text_at

_SUBJECTS = ("url", "path", "file_path", "query", "command")


def log_lines(messages: Iterable[Message], workspace: Path) -> Iterator[LogLine]:
    def absolute(path: str) -> str:
        """In a state folder that was copied, a path still starts with the original's workspace."""
        return posixpath.normpath(workspace / path.rpartition(f"/{workspace.name}/")[2])

    calls: dict[str, ToolCall] = {}
    for position, message in enumerate(messages):
        if message.result:
            call = calls.pop(message.result.call_id, ToolCall("", message.result.name))
            line = LogLine(position, message.time, "tool", message.text, _label(call))
            if not message.result.failed:
                given = dict(call.arguments)
                wrote, shown = (
                    _wrote(call.name, given, absolute),
                    _shown(call.name, given, message.text, absolute),
                )
                line = line._replace(wrote=tuple(wrote), shown=tuple(shown))
            yield line
            continue
        role: Speaker = (
            "person" if message.from_person else "agent" if message.role == "assistant" else "harness"
        )
        # Whatever begins a turn ends the one before, so that a heartbeat's write has no person's prompt.
        yield from [
            LogLine(position, message.time, role, message.text, begins=message.role == "user")
        ] * bool(message.text)
        calls |= {call.id: call for call in message.calls}
        yield from (LogLine(position, message.time, "agent", tool=_label(call)) for call in message.calls)


def _label(call: ToolCall) -> str:
    subject = next(filter(None, (text_at(dict(call.arguments), key) for key in _SUBJECTS)), "")
    return f"{call.name} {subject[:1000]}".strip()


def _either(given: JsonObject, *keys: str) -> str:
    return next(filter(None, (text_at(given, key) for key in keys)), "")


def _wrote(tool: str, given: JsonObject, absolute: Callable[[str], str]) -> Iterator[Written]:
    path = absolute(_either(given, "path", "file_path"))
    if tool == "write":
        yield Written(path, text_at(given, "content"))
    elif tool == "edit":
        for edit in list(objects_at(given, "edits")) or [given]:
            yield Written(
                path, _either(edit, "newText", "new_string"), _either(edit, "oldText", "old_string"), False
            )
    elif tool == "apply_patch":
        yield from patch_writes(text_at(given, "input"), absolute)
    elif tool == "exec":
        yield from shell_writes(text_at(given, "command"), absolute)


def _shown(tool: str, given: JsonObject, output: str, absolute: Callable[[str], str]) -> Iterator[Shown]:
    if tool == "read" and (path := absolute(_either(given, "path", "file_path"))).endswith(".md"):
        if re.search(r"/(?:memory/.*|MEMORY\.md|USER\.md)$", path):
            yield Shown(path, output, whole=not {"offset", "limit"} & given.keys())
    elif tool in ("memory_search", "memory_get"):
        with suppress(ValueError):
            for answer in objects_at({"": parse_json(output)}, ""):
                for found in list(objects_at(answer, "results")) or [answer]:
                    yield Shown(absolute(text_at(found, "path")), _either(found, "snippet", "text"))
