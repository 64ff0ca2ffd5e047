"""What a command or a patch seems to write to Markdown. It counts only if an entry has those very words."""

import re
from collections.abc import Callable, Iterator

from reclaw_tui.model.logs.traces import Written

_TARGET = re.compile(r"""(?:>>?|\btee(?: -a)?) *["']?([\w./~-]+\.md)\b""")
_PATCHED = re.compile(
    r"(?ms)^\*\*\* (?:Add|Update) File: ([^\n]+)\n(?:\*\*\* Move to: ([^\n]+)\n)?"
    r"(.*?)(?=^\*\*\* (?!End of File)|\Z)"
)
_LONGEST = 100_000


def patch_writes(patch: str, absolute: Callable[[str], str]) -> Iterator[Written]:
    """Of the tool `apply_patch`, which may also be run as a command."""
    for name, moved, body in _PATCHED.findall(patch):
        lines = body.split("\n")
        old, new = ("\n".join(line[1:] for line in lines if line[:1] in (" ", sign)) for sign in "-+")
        yield Written(absolute((moved or name).strip()), new, old, whole=False)


def shell_writes(command: str, absolute: Callable[[str], str]) -> Iterator[Written]:
    if ".md" not in command or len(command) > _LONGEST or not (target := _TARGET.search(command)):
        return
    if document := re.search(r"""(?s)<<-? *["']?(\w+)["']?[^\n]*\n(.*)\n\s*\1\s*$""", command):
        text = document[2]
    else:
        quoted = re.findall(r""""((?:[^"\\]|\\.)*+)"|'([^']*+)'""", command[: target.start()])
        text = "\n\n".join(double or single for double, single in quoted).replace("\\n", "\n")
    yield Written(absolute(target[1]), text, whole=False)
