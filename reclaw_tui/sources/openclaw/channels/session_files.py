"""Sessions as files: `sessions.json`, with a JSONL transcript for each and for those that have ended."""

import io
import math
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO, Any

from reclaw_tui.model import limits
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.logs.transcripts import Session, SessionKind
from reclaw_tui.sources.openclaw.channels.branches import Raw, Report, parsed, sender_in, text_in
from reclaw_tui.sources.openclaw.channels.session_keys import seconds, session_of, word
from reclaw_tui.storage.discovery.openclaw_agents import Agent
from reclaw_tui.storage.discovery.openclaw_config import table
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.json_files import parse_object
from reclaw_tui.storage.disk.streams import bounded_lines, require_plausible

TOO_LARGE = f"it has an event {limits.too_large(limits.LARGEST_EVENT)}"
# Traces and checkpoints have a further dot before `.jsonl`, and so do not match.
_TRANSCRIPT = re.compile(r"([^.]+)\.jsonl(?:\.(reset|deleted)\..+)?")
_OPENINGS: dict[str, SessionKind] = {
    "[cron:": "cron",
    "[Subagent Context]": "subagent",
    "<<<EXTERNAL_UNTRUSTED_CONTENT": "hook",
}
_OPENING_EVENTS = 40

Problem = Callable[[Path, str], None]


def indexed_sessions(agent: Agent, problem: Problem) -> Iterator[tuple[Session, float]]:
    """Each session that the index names, and when it last changed."""
    try:
        index = _index(agent.session_index)
    except Unreadable as error:
        problem(agent.session_index, str(error))
        return
    for key in index:
        entry = table(index, key)
        if not (session_id := word(entry.get("sessionId"))):
            continue
        path = _transcript(agent.session_index.parent, session_id, word(entry.get("sessionFile")))
        version, modified = _stamp(path)
        session = session_of(agent.id, key, session_id, entry, version=version, place=str(path))
        yield session, max(modified, seconds(entry.get("updatedAt")))


def _index(path: Path) -> dict[str, Any]:
    # With a snapshot of the skills in each entry, it outgrows the limit on other files.
    content = files.read(path, follow_links=True, largest=limits.LARGEST_SESSION_INDEX)
    return {} if content is None else parse_object(content, math.inf)


def _transcript(folder: Path, session_id: str, named: str) -> Path:
    """Always beside the index: the stored path is absolute, and in a copy it names the original."""
    names = (name.replace("\0", "").rpartition("/")[2] for name in (named, f"{session_id}.jsonl"))
    paths = [folder / name for name in names if name]
    return next(filter(os.path.isfile, paths), paths[0])


def _stamp(path: Path) -> tuple[str, float]:
    try:
        status = path.stat()
    except OSError:
        return "", 0.0
    return files.stamp_of(status), status.st_mtime


def unindexed_sessions(agent: Agent, known: set[str], since: float, problem: Problem) -> Iterator[Session]:
    """Transcripts left by /new, the daily reset or a delete. `known` are the paths and ids to leave out."""
    folder = agent.session_index.parent
    try:
        paths = sorted(folder.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        problem(folder, files.cause_of(error))
        return
    for path in paths:
        if not (name := _TRANSCRIPT.fullmatch(path.name)) or str(path) in known or name[1] in known:
            continue
        version, modified = _stamp(path)
        if modified >= since:
            session = Session(agent.id, "", word(name[1]), "person", last_activity=modified)
            yield _by_opening(replace(session, ended=name[2] or "reset", version=version, place=str(path)))


def _by_opening(session: Session) -> Session:
    """With no entry to say so, the first prompt tells what kind of session it was."""
    try:
        opening = list(islice(lines(Path(session.place), _ignore), _OPENING_EVENTS))
    except Unreadable:
        return session
    bodies = (table(event, "message") for _, event in parsed(opening, _ignore))
    prompts = [text_in(body.get("content")) for body in bodies if body.get("role") == "user"]
    kinds = (kind for mark, kind in _OPENINGS.items() if prompts and mark in prompts[0])
    channel = next(filter(None, (sender_in(prompt).channel for prompt in prompts)), "")
    return replace(session, kind=next(kinds, "person"), channel=channel)


def _ignore(problem: str) -> None:
    """It is named when the transcript is read."""


def lines(path: Path, report: Report) -> Iterator[Raw]:
    """Raises Unreadable with the cause."""
    try:
        if not path.is_file():
            raise Unreadable("the transcript is missing")
        with path.open("rb") as file:
            yield from _unpacked_lines(file, report) if path.suffix == ".zst" else _lines(file, report)
    except OSError as error:
        raise Unreadable(files.cause_of(error)) from None


def _unpacked_lines(file: IO[bytes], report: Report) -> Iterator[Raw]:
    import zstandard

    def unpacked() -> zstandard.ZstdDecompressionReader:
        file.seek(0)
        return zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True, closefd=False)

    try:
        # Measured first, which is a hundred times quicker than finding out line by line.
        packed, measured = os.fstat(file.fileno()).st_size, unpacked()
        with suppress(zstandard.ZstdError):
            while measured.read(limits.MIB):
                require_plausible(measured.tell(), packed)
        yield from _lines(io.BufferedReader(unpacked()), report)
    except zstandard.ZstdError:
        raise Unreadable("it cannot be decompressed") from None


def _lines(file: IO[bytes], report: Report) -> Iterator[Raw]:
    for line in bounded_lines(file, limits.LARGEST_EVENT):
        if line is None:
            report(TOO_LARGE)
        yield line and line.removeprefix(b"\xef\xbb\xbf")
