"""What a file said in each commit, if its folder is in a git repository."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.logs.traces import Snapshot
from reclaw_tui.storage.discovery.places import exists

_MOST_COMMITS = 100
_PATIENCE = 5
# A repository's own settings could otherwise have git run a program, or fetch.
_GIT = ("git", "--no-pager", "--literal-pathspecs", "-c", "core.fsmonitor=", "-c", "protocol.allow=never")
_LOG = ("log", "--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-color", "--no-renames")
# No setting or attribute may change which patches there are, or how they are written.
_PLAIN = ("-c", "diff.suppressBlankEmpty=false", "-c", "log.follow=false", "-c", "log.showRoot=true")
_AS_TEXT = ("--text", "--encoding=UTF-8", f"-O{os.devnull}")


def commits_of(location: Path) -> Iterator[Snapshot]:
    """Newest first. There are none without git, or in a repository that it does not trust."""
    if not any(exists(folder / ".git") for folder in location.parents):
        return
    shape = ("--format=%x00%h %at %an", "--patch", "--unified=1000000", f"--max-count={_MOST_COMMITS}")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    with suppress(OSError, subprocess.SubprocessError):
        output = subprocess.run(
            [*_GIT, *_PLAIN, *_LOG, *_AS_TEXT, *shape, "--", location.name],
            cwd=location.parent,
            env={**environment, "GIT_NO_LAZY_FETCH": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE,
        ).stdout.decode(errors="replace")
        for commit in re.split(r"(?m)^\0(?=[0-9a-f]+ \d+ )", output)[1:]:
            head, _, patch = commit.partition("\n")
            name, at, author = [*head.split(" ", 2), "", ""][:3]
            lines = patch.partition("\n@@")[2].split("\n")[1:]
            before, after = (
                "\n".join(line[1:] for line in lines if line[:1] in (" ", sign)) for sign in "-+"
            )
            if lines and "\0" not in patch:
                yield Snapshot(float(at), after, f"commit {name}, by {author}", before)
