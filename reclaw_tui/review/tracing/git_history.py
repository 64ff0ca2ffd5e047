"""What a file said in each commit, if its folder is in a git repository."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.logs.traces import Snapshot
from reclaw_tui.storage import git
from reclaw_tui.storage.discovery.places import exists

_MOST_COMMITS = 100
_PATIENCE = 5


def commits_of(location: Path) -> Iterator[Snapshot]:
    """Newest first. There are none without git, or in a repository that it does not trust."""
    if not any(exists(folder / ".git") for folder in location.parents):
        return
    shape = ("--format=%x00%h %at %an", "--patch", "--text", "--unified=1000000", f"-{_MOST_COMMITS}")
    with suppress(git.GitFailed):
        words = (*git.LOG, *shape, "--", git.literally(location.name))
        output = git.ask(location.parent, *words, patience=_PATIENCE)
        for commit in re.split(r"(?m)^\0(?=[0-9a-f]+ \d+ )", output)[1:]:
            head, _, patch = commit.partition("\n")
            name, at, author = [*head.split(" ", 2), "", ""][:3]
            lines = patch.partition("\n@@")[2].split("\n")[1:]
            before, after = (
                "\n".join(line[1:] for line in lines if line[:1] in (" ", sign)) for sign in "-+"
            )
            if lines and "\0" not in patch:
                yield Snapshot(float(at), after, f"commit {name}, by {author}", before)
