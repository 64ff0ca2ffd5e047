"""Shell commands as text: which two are the same step. Nothing here runs one."""

import re
from collections.abc import Sequence
from functools import lru_cache

_PLACEHOLDER = "<value>"
# A commit, a version, a date, a host's number: what changes from one run of a job to the next.
_VARIABLE = re.compile(r"\b(?=[a-f]*\d)[0-9a-f]{7,64}\b|\d+(?:[.:_T-]\d+)*")
_LOOKS = """cat cd date df diff du echo env file find free grep head id jq less ls ps pwd rg stat tail test
    top tree type uname uptime wc which whoami"""
_LOOKING = frozenset(_LOOKS.split())


def on_one_line(command: str) -> str:
    """A step's command has one line, so the line breaks of a script are marked."""
    lines = re.sub(r"[ \t]*\\\r?\n\s*", " ", command).splitlines()
    return " ↵ ".join(filter(None, map(str.strip, lines)))


@lru_cache(maxsize=20_000)
def shape_of(command: str) -> str:
    return _VARIABLE.sub(_PLACEHOLDER, " ".join(command.split()))


def generalised(commands: Sequence[str]) -> str:
    """Commands of one shape as one, with a placeholder where they differ."""
    values = [_VARIABLE.findall(command) for command in commands]
    agreed = (len(set(column)) == 1 for column in zip(*values, strict=False))
    return _VARIABLE.sub(lambda match: match[0] if next(agreed, False) else _PLACEHOLDER, commands[-1])


def only_looks(command: str) -> bool:
    """Whether it is the kind that an agent runs in any job, to find its way."""
    parts = (part.strip().removeprefix("sudo ") for part in re.split(r"&&|[|;↵]", command))
    return all(
        part.partition(" ")[0] in _LOOKING or part.startswith(("git status", "git log", "git diff"))
        for part in parts
        if part
    )
