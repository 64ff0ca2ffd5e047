"""Claude Code's transcripts: what was said, and which files were written, read and loaded."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.logs.traces import Log, LogLine, Shown, Written
from reclaw_tui.sources.claude_code.held.holding import QUEUED_START
from reclaw_tui.sources.markdown.found import folders_in
from reclaw_tui.sources.markdown.shell_writes import shell_writes
from reclaw_tui.storage.discovery.places import exists, is_path
from reclaw_tui.storage.disk.json_files import JsonObject, objects_at, text_at
from reclaw_tui.storage.log_files import log_of, objects_in

_IN_MEMORY = re.compile(r"/(projects/[^/]+)/memory/.+")
# How a message starts that the program, and no person, has put in the user's place.
_HARNESS = ("<command-", "<local-command-", "<system-reminder", "<task-", "<bash-", "[Request interrupted")
_NOT_TYPED = ("isMeta", "isSidechain", "isCompactSummary")
_SUBJECTS = ("url", "file_path", "query", "command", "pattern", "description")


class Transcripts:
    def __init__(self, home: Path) -> None:
        self._home = home

    def logs(self) -> Iterator[Log]:
        for slug in folders_in(root := self._home / "projects"):
            with suppress(OSError), os.scandir(root / slug) as listing:
                for entry in listing:
                    session = entry.name.removesuffix(".jsonl")
                    paths = (
                        [entry.path]
                        if session != entry.name
                        else Path(entry.path).glob("subagents/**/*.jsonl")
                    )
                    yield from filter(None, (log_of(path, session) for path in paths))

    def _here(self, path: str) -> str:
        """A home that was copied or moved still has its own memory, if it has that project."""
        if (found := _IN_MEMORY.search(path)) and is_path(path) and exists(self._home / found[1]):
            return f"{self._home}{found[0]}"
        return str(self._home.parent / path[2:]) if path.startswith("~/") else path

    def lines(self, name: str, start: int) -> Iterator[LogLine]:
        calls: dict[str, JsonObject] = {}
        for position, row in objects_in(Path(name), start):
            kind, content = row.get("type"), next(objects_at(row, "message"), {}).get("content")
            if kind not in ("user", "assistant", "attachment"):
                continue
            line = LogLine(position, parse_time(text_at(row, "timestamp")) or 0.0, "harness")
            attached = next(objects_at(row, "attachment"), {})
            if attached.get("type") == "queued_command" and attached.get("commandMode", "prompt") == "prompt":
                # It was typed while the agent worked.
                content = attached.get("prompt")
            elif kind == "attachment":
                files = (one for key in ("files", "memories") for one in objects_at(attached, key))
                shown = tuple(
                    Shown(self._here(text_at(one, "path")), text_at(one, "content")) for one in files
                )
                yield from [line._replace(shown=shown)] if shown else ()
                continue
            blocks = (
                list(objects_at({"": content}, "")) if not isinstance(content, str) else [{"text": content}]
            )
            if text := _text_of(blocks):
                is_harness = any(one.get(mark) for one in (row, attached) for mark in _NOT_TYPED)
                is_person = not (is_harness or text.lstrip().startswith(_HARNESS))
                yield line._replace(
                    role="agent" if kind == "assistant" else "person" if is_person else "harness", text=text
                )
            for block in blocks:
                if block.get("type") == "tool_use":
                    calls[text_at(block, "id")] = block
                    yield line._replace(role="agent", tool=_label(block))
                elif block.get("type") == "tool_result":
                    yield self._result(line, calls.pop(text_at(block, "tool_use_id"), {}), block, row)

    def _result(self, line: LogLine, call: JsonObject, block: JsonObject, row: JsonObject) -> LogLine:
        output = text_at(block, "content") or _text_of(list(objects_at(block, "content")))
        line = line._replace(role="tool", text=output, tool=_label(call))
        given, result = next(objects_at(call, "input"), {}), next(objects_at(row, "toolUseResult"), {})
        tool, path = call.get("name"), self._here(text_at(given, "file_path"))
        # A write that our hook has held back is the agent's all the same, once it is accepted.
        has_failed = block.get("is_error") and QUEUED_START not in output[:300]
        if has_failed or not (path.endswith(".md") or tool == "Bash"):
            return line
        if tool == "Bash":
            wrote = shell_writes(
                text_at(given, "command"),
                lambda to: self._here(to if to[0] in "~/" else f"{text_at(row, 'cwd')}/{to}"),
            )
            return line._replace(wrote=tuple(wrote))
        if tool == "Read":
            is_memory = (
                "/memory/" in path or "/agent-memory" in path or Path(path).name in ("CLAUDE.md", "AGENTS.md")
            )
            text = text_at(next(objects_at(result, "file"), {}), "content") or re.sub(
                r"(?m)^ *\d+[\t→]", "", output
            )
            return line._replace(shown=(Shown(path, text),) * is_memory)
        original = result["originalFile"] if isinstance(result.get("originalFile"), str) else None
        if tool == "Write":
            before = "" if result.get("type") == "create" else original
            return line._replace(
                wrote=(Written(path, text_at(result, "content") or text_at(given, "content"), before),)
            )
        return line._replace(
            wrote=tuple(_edited(path, original, given)) if tool in ("Edit", "MultiEdit") else ()
        )


def _edited(path: str, original: str | None, given: JsonObject) -> Iterator[Written]:
    text = original
    for edit in list(objects_at(given, "edits")) or [given]:
        old, new = text_at(edit, "old_string"), text_at(edit, "new_string")
        if text is None:
            yield Written(path, new, old, whole=False)
        else:
            text = text.replace(old, new, -1 if edit.get("replace_all") and old else 1)
    yield from [Written(path, text, original)] if text is not None else ()


def _text_of(blocks: list[JsonObject]) -> str:
    return "\n".join(filter(None, (text_at(block, "text") for block in blocks)))


def _label(call: JsonObject) -> str:
    given = next(objects_at(call, "input"), {})
    subject = next(filter(None, (text_at(given, key) for key in _SUBJECTS)), "")
    return f"{text_at(call, 'name')} {subject[:1000]}".strip()
