"""Other hosts: asking each for its counts, and opening its console, through the user's own `ssh`."""

import shlex
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from reclaw_tui.model.errors import Refused
from reclaw_tui.model.flags import FLAGS
from reclaw_tui.model.items import WAITING_PANES
from reclaw_tui.storage.disk.json_files import objects_at, parse_json
from reclaw_tui.text.safe import shorten

_PATIENCE, _FRESH_FOR = 20, 30
# Nobody is there to be asked for a password, and nothing is forwarded just to count.
_UNATTENDED = ("-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=8", "-o", "ClearAllForwardings=yes")
# ssh refuses a command of ours beside one in its settings.
_SSH = ("ssh", "-o", "RemoteCommand=none")
_NOT_FOUND, _SSH_FAILED, _UNKNOWN_COMMAND = 127, 255, 2


class HostStatus(NamedTuple):
    name: str
    # By source and by pane. None until it has answered.
    waiting: Mapping[str, Mapping[str, int]] | None = None
    problem: str = ""
    # It was still reading its stores.
    is_partial: bool = False
    # Of what waits. An earlier release gives none.
    flags: Mapping[str, int] = {}


def _remote(*words: str, operator: str = "") -> str:
    """A command over SSH has no login shell, and so often no ~/.local/bin."""
    named = f"RECLAW_OPERATOR={shlex.quote(operator)} " if operator else ""
    return shlex.join(("sh", "-c", f'PATH="$PATH:$HOME/.local/bin" {named}reclaw {shlex.join(words)}'))


def _status_in(name: str, output: str) -> HostStatus:
    """A login may print a greeting first. Of another host's answer, only counts are believed."""
    with suppress(ValueError):
        for answer in objects_at({"": parse_json(output[output.index('{\n  "') :])}, ""):
            waiting = {
                shorten(source, 40): {
                    pane: n for pane in WAITING_PANES if isinstance(n := panes.get(pane), int)
                }
                for sources in objects_at(answer, "sources")
                for source, panes in sources.items()
                if isinstance(panes, dict)
            }
            counts = next(objects_at(answer, "flags"), {})
            flags = {flag: n for flag in FLAGS if isinstance(n := counts.get(flag), int) and n > 0}
            return HostStatus(name, waiting, is_partial=answer.get("complete") is False, flags=flags)
    return HostStatus(name, problem="its answer cannot be read")


class Hosts:
    def __init__(self, names: Sequence[str], report: Callable[[], None]) -> None:
        """`report` is called on another thread, whenever a host has answered."""
        self.statuses = {name: HostStatus(name) for name in names if name.strip()}
        self._report = report
        self._asked: dict[str, float] = {}
        self._running: dict[str, subprocess.Popen[str] | None] = {}

    def ask(self, again: str = "") -> None:
        """All at once, and without waiting. One that was just asked is asked only if it is `again`."""
        for name in self.statuses:
            is_due = (
                name == again or name not in self._asked or time.monotonic() - self._asked[name] > _FRESH_FOR
            )
            if is_due and name not in self._running:
                self._asked[name], self._running[name] = time.monotonic(), None
                threading.Thread(target=self._ask, args=[name], daemon=True).start()

    def stop(self) -> None:
        self._report = lambda: None
        for process in filter(None, list(self._running.values())):
            process.kill()

    def _ask(self, name: str) -> None:
        self.statuses[name] = self._answer(name)
        del self._running[name]
        self._report()

    def _answer(self, name: str) -> HostStatus:
        try:
            # In a session of its own, ssh cannot reach for our terminal.
            self._running[name] = process = subprocess.Popen(
                [*_SSH, *_UNATTENDED, "--", name, _remote("status", "--json")],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                errors="replace",
                start_new_session=True,
            )
        except (OSError, ValueError):
            return HostStatus(name, problem="ssh cannot be run here")
        try:
            output, errors = process.communicate(timeout=_PATIENCE)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
            return HostStatus(name, problem=f"no answer in {_PATIENCE} seconds")
        if not process.returncode:
            return _status_in(name, output)
        said = shorten(errors.strip().rpartition("\n")[2], 200)
        known = {_NOT_FOUND: "it has no reclaw", _UNKNOWN_COMMAND: "its reclaw is too old to count"}
        return HostStatus(
            name,
            problem=known.get(process.returncode)
            or f"{'cannot be reached: ' * (process.returncode == _SSH_FAILED)}{said}",
        )


def open_console(name: str, operator: str, read_only: bool) -> None:
    """It has the terminal until it quits. Raises Refused if it could not be opened."""
    command = [*_SSH, "-t", "--", name, _remote(*["--read-only"] * read_only, operator=operator)]
    try:
        code = subprocess.run(command, check=False).returncode
    except (OSError, ValueError):
        raise Refused("ssh cannot be run here.") from None
    except KeyboardInterrupt:
        return
    if code:
        causes = {
            _NOT_FOUND: f"has no reclaw. To put one there: reclaw install {name}",
            _SSH_FAILED: "could not be reached.",
        }
        raise Refused(f"{name} {causes.get(code, f'ended its console with the status {code}.')}")
