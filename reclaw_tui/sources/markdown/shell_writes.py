"""What a shell command seems to write to a Markdown file. It counts only if an entry has those very words."""

import re
from collections.abc import Callable, Iterator

from reclaw_tui.model.traces import Written

_TARGET = re.compile(r"""(?:>>?|\btee(?: -a)?) *["']?([\w./~-]+\.md)\b""")
_LONGEST = 100_000


def shell_writes(command: str, absolute: Callable[[str], str]) -> Iterator[Written]:
    if ".md" not in command or len(command) > _LONGEST or not (target := _TARGET.search(command)):
        return
    if document := re.search(r"""(?s)<<-? *["']?(\w+)["']?[^\n]*\n(.*)\n\s*\1\s*$""", command):
        text = document[2]
    else:
        quoted = re.findall(r""""((?:[^"\\]|\\.)*+)"|'([^']*+)'""", command[: target.start()])
        text = "\n\n".join(double or single for double, single in quoted).replace("\\n", "\n")
    yield Written(absolute(target[1]), text, whole=False)
