"""Which folder a project's memory belongs to. Its slug cannot be reversed, so the disk is asked."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.model.errors import Refused
from reclaw_tui.storage.discovery.places import is_path
from reclaw_tui.storage.disk.json_files import parse_json

_LONGEST_SLUG = 200
_TRANSCRIPTS, _LINES, _LONGEST_LINE = 3, 50, 1 << 20


class Project(NamedTuple):
    # Or its slug, if nothing tells the folder.
    folder: str
    is_gone: bool = False


def dashed(name: str) -> str:
    """JavaScript takes an emoji for two characters."""
    return re.sub(r"[^A-Za-z0-9]", lambda found: "-" * (1 + (found[0] > "\uffff")), name)


def slug_of(folder: Path) -> str:
    if len(slug := dashed(str(folder))) > _LONGEST_SLUG:
        raise Refused(f"Start Claude Code in {folder} once first: its path is too long to tell its folder.")
    return slug


class Projects:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._children = cache(self._list)

    @staticmethod
    def _list(folder: str) -> dict[str, list[str]] | None:
        """Its folders, by their part of a slug."""
        children: dict[str, list[str]] = {}
        try:
            with os.scandir(folder) as listing:
                for entry in (entry for entry in listing if entry.is_dir()):
                    children.setdefault(dashed(entry.name), []).append(entry.path)
        except OSError:
            return None
        return children

    def _matching(self, folder: str, rest: str) -> Iterator[str | None]:
        """With None for each folder on the way that cannot be listed."""
        if (children := self._children(folder)) is None:
            yield None
            return
        yield from children.get(rest, ())
        for dash in (n for n, letter in enumerate(rest) if letter == "-"):
            for child in children.get(rest[:dash], ()):
                yield from self._matching(child, rest[dash + 1 :])

    def _worked_in(self, slug: str) -> Iterator[Path]:
        for transcript in islice(filter(Path.is_file, (self._root / slug).glob("*.jsonl")), _TRANSCRIPTS):
            with suppress(OSError, ValueError), transcript.open("rb") as file:
                lines = islice(iter(lambda: file.readline(_LONGEST_LINE), b""), _LINES)
                row = parse_json(next((line for line in lines if b'"cwd"' in line), b"{}").decode())
                cwd = row.get("cwd") if isinstance(row, dict) else None
                if isinstance(cwd, str) and cwd.startswith("/") and is_path(cwd):
                    yield Path(cwd)

    def of(self, slug: str) -> Project:
        is_plain = slug.startswith("-") and len(slug) <= _LONGEST_SLUG
        found = ["/"] if slug == "-" else list(self._matching("/", slug[1:])) if is_plain else [None]
        if len(there := list(filter(None, found))) == 1:
            # Claude Code files memory under the real path, so a link that has the name is what a move left.
            return Project(there[0], is_gone=os.path.realpath(there[0]) != there[0])
        for cwd in self._worked_in(slug):
            named = (
                one for one in (cwd, *cwd.parents) if dashed(str(one))[:_LONGEST_SLUG] == slug[:_LONGEST_SLUG]
            )
            folder = str(next(named, cwd))
            if folder in there or not there:
                return Project(os.path.realpath(folder), _is_missing(folder))
        return Project(os.path.realpath(there[0])) if there else Project(slug, is_gone=not found)


def _is_missing(folder: str) -> bool:
    """Where we may not look, it may well be there."""
    try:
        Path(folder).stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
