"""Codex's transcripts: what was said and written, the summary that a thread was given, and what it cited."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.logs.traces import Log, LogLine, Shown, Written
from reclaw_tui.sources.codex.memory import SUMMARY
from reclaw_tui.sources.markdown.shell_writes import patch_writes, shell_writes
from reclaw_tui.storage.disk.json_files import JsonObject, objects_at, parse_json, text_at
from reclaw_tui.storage.log_files import log_of, objects_in

_SUMMARY = re.compile(r"(?s)MEMORY_SUMMARY BEGINS =+(.*)=+ MEMORY_SUMMARY ENDS")
_INSTRUCTIONS = re.compile(r"(?s)# AGENTS\.md instructions(?: for ([^\n]*))?\n(.*)")
_FAILED = re.compile(
    r"(?i)exit(?:ed with)?[ _]code\W{1,3}[1-9]|\A(?:apply_patch|failed|patch rejected|aborted)"
)
_THREAD = re.compile(r"rollout-.{19}-(.+?)\.jsonl(?:\.zst)?")


def logs_in(home: Path) -> Iterator[Log]:
    paths = (*home.glob("sessions/*/*/*/rollout-*"), *home.glob("archived_sessions/rollout-*"))
    return filter(None, (log_of(path, found[1]) for path in paths if (found := _THREAD.fullmatch(path.name))))


def lines_in(name: str, start: int, home: Path, roots: Sequence[Path]) -> Iterator[LogLine]:
    """`roots` are the folders of memory."""
    calls: dict[str, JsonObject] = {}
    # The first line has the thread's folder, and a turn may name another.
    folder = next(
        (
            text_at(one, "cwd")
            for _, row in islice(objects_in(Path(name), 0), 1)
            for one in objects_at(row, "payload")
        ),
        "",
    )
    for position, row in objects_in(Path(name), start):
        payload = next(objects_at(row, "payload"), {})
        kind, line = (
            text_at(payload, "type"),
            LogLine(position, parse_time(text_at(row, "timestamp")) or 0.0, "harness"),
        )
        if row.get("type") == "turn_context":
            folder = text_at(payload, "cwd") or folder
        elif row.get("type") == "event_msg":
            shown = tuple(_cited(payload, roots))
            yield from [line._replace(shown=shown)] if shown else ()
        elif kind == "message":
            for text in filter(None, (text_at(part, "text") for part in objects_at(payload, "content"))):
                yield from _said(line, text_at(payload, "role"), text, home, roots)
        elif kind.endswith("_call"):
            calls[text_at(payload, "call_id")] = payload
            yield line._replace(role="agent", tool=_label(payload))
        elif kind.endswith("_call_output"):
            text = text_at(payload, "output") or "\n".join(
                text_at(p, "text") for p in objects_at(payload, "output")
            )
            call = calls.pop(text_at(payload, "call_id"), {})
            wrote = () if _FAILED.search(text) else tuple(_wrote(call, folder))
            yield line._replace(role="tool", text=text, tool=_label(call), wrote=wrote)


def _label(call: JsonObject) -> str:
    subject = text_at(call, "arguments") or text_at(call, "input")
    return f"{text_at(call, 'name') or text_at(call, 'type')} {subject[:1000]}".strip()


def _wrote(call: JsonObject, folder: str) -> Iterator[Written]:
    """A patch or a command is the call's input, or one of its arguments, or the last word of one."""
    given = call
    with suppress(ValueError):
        given = next(objects_at({"": parse_json(text_at(call, "arguments"))}, ""), call)
    value = given.get("input") or given.get("command") or given.get("cmd")
    text = value[-1] if value and isinstance(value, list) else value

    def absolute(path: str) -> str:
        return posixpath.normpath(posixpath.join(folder, text_at(given, "workdir"), path))

    if isinstance(text, str):
        yield from (patch_writes if "*** Begin Patch" in text else shell_writes)(text, absolute)


def _said(line: LogLine, role: str, text: str, home: Path, roots: Sequence[Path]) -> Iterator[LogLine]:
    if role == "assistant":
        yield line._replace(role="agent", text=text.partition("<oai-mem-citation>")[0].strip())
    elif role == "developer" and (summary := _SUMMARY.search(text)):
        yield line._replace(shown=tuple(Shown(str(root / SUMMARY), summary[1]) for root in roots))
    elif role == "user" and (given := _INSTRUCTIONS.match(text)):
        folder = Path(given[1] or "/")
        yield line._replace(
            shown=tuple(Shown(str(one / "AGENTS.md"), given[2]) for one in (home, folder, *folder.parents))
        )
    elif role == "user" and not re.match(r"<\w+>", text):
        yield line._replace(role="person", text=text)


def _cited(payload: JsonObject, roots: Sequence[Path]) -> Iterator[Shown]:
    citations = (one for item in objects_at(payload, "item") for one in objects_at(item, "memory_citation"))
    for entry in (entry for citation in citations for entry in objects_at(citation, "entries")):
        first, last = entry.get("lineStart"), entry.get("lineEnd")
        if isinstance(first, int) and isinstance(last, int):
            yield from (
                Shown(f"{root}/{text_at(entry, 'path')}", lines=range(first, last + 1)) for root in roots
            )
