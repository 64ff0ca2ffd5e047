"""Reading a repository with the `git` program, so that none of its own settings can run a command."""

import os
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.storage.disk import files

_SETTINGS = (
    "core.fsmonitor=",
    "core.quotePath=false",
    "diff.suppressBlankEmpty=false",
    "log.follow=false",
    "log.showRoot=true",
)
_GIT = ("git", "--no-pager", "--no-optional-locks", *(word for one in _SETTINGS for word in ("-c", one)))
# No setting may run a program, or change which patches there are and how they are written.
LOG = (
    *("log", "--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-notes", "--no-color"),
    *("--no-renames", "--ignore-submodules", "--encoding=UTF-8", f"-O{os.devnull}"),
)
# A partial clone would fetch what it lacks. Unlike a setting, an empty list of protocols cannot be overruled.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}


class GitFailed(Exception):
    """There is no git, it does not trust the repository, or it could not finish."""


def literally(path: str) -> str:
    return f":(literal){path}"


@contextmanager
def output_of(
    folder: Path, *words: str, given: Iterable[str] = (), patience: float = 120
) -> Iterator[IO[bytes]]:
    """`given` are the lines of its input. Read all of the output. Leaving may raise GitFailed."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        with tempfile.TemporaryFile() as lines:
            lines.writelines(os.fsencode(line) + b"\n" for line in given)
            lines.seek(0)
            process = subprocess.Popen(
                [*_GIT, *words],
                cwd=folder,
                env=environment | _OFFLINE,
                stdin=lines,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
    except OSError:
        raise GitFailed from None
    assert process.stdout
    alarm = threading.Timer(patience, process.kill)
    alarm.daemon = True
    alarm.start()
    try:
        yield process.stdout
        process.wait()
    finally:
        alarm.cancel()
        process.kill()
        process.stdout.close()
        process.wait()
    # With 1, a search has merely found nothing.
    if process.returncode not in (0, 1):
        raise GitFailed


def ask(folder: Path, *words: str, given: Iterable[str] = (), patience: float = 120) -> str:
    """Raises GitFailed."""
    with output_of(folder, *words, given=given, patience=patience) as output:
        return output.read().decode(errors="replace")


def head_stamp(checkout: Path) -> str:
    """It changes whenever the commit that is checked out does. Hundreds are asked for, so git is not run."""

    def followed(file: Path, prefix: bytes, start: Path) -> Path:
        with suppress(Unreadable):
            said = files.read(file, largest=4096) if file.is_file() else None
            if said and said.startswith(prefix) and b"\0" not in said:
                return start / os.fsdecode(said.removeprefix(prefix).strip())
        return file

    with suppress(OSError):
        own = followed(checkout / ".git", b"gitdir: ", checkout)
        common = followed(own / "commondir", b"", own) if (own / "commondir").is_file() else own
        branch = followed(own / "HEAD", b"ref: ", common)
        return " ".join(map(files.stamp_at, (own / "HEAD", branch, common / "reftable/tables.list")))
    return ""
