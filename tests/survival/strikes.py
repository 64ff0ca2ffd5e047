"""Killing the real program at a random moment, and judging what the next start makes of it."""

import signal
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from tests.support import host as sample
from tests.support import remnic
from tests.support.terminal import RECLAW, Terminal
from tests.survival import checks, scenes

_PATIENCE = 60
_KEYS = ("a", "a", "r", "d", "u", "U", "j", "2a1", "3n1", "4r1", "   r")


class Strike(NamedTuple):
    victim: str
    signal: str
    # Whether it left an entry to recover, or a staged file.
    inside: bool
    failure: str


class Range:
    """Every strike starts from the same store, since all that was decided is then undone."""

    def __init__(self, host, chance):
        self._host, self._chance = scenes.furnish(host), chance
        self._plain = checks.add_plain_drafts(host, 24)
        with checks.started(host):
            self._original = checks.visible(host)

    def strike(self, console, number):
        """Tried again if the program was done before the signal came."""
        while not (victim := (self._console if console else self._command)(number)):
            self._judge()
        staged = list(self._host.root.rglob(".reclaw-*.tmp"))
        try:
            recovered, failure = self._judge(), ""
        except AssertionError as error:
            recovered, failure = False, f"{victim}: {error}"
        for path in staged:
            path.unlink(missing_ok=True)
        return Strike("console" if console else "command", number.name, bool(recovered or staged), failure)

    def _judge(self):
        """Undo refuses a decision that is not whole, and leaves behind what the log does not know of."""
        with checks.started(self._host, told := []) as backend:
            checks.assert_sound(self._host, checks.visible(self._host))
            checks.assert_accepted_once(self._host)
            checks.age_locks(self._host)
            checks.undo_everything(backend)
        left = checks.differences(checks.visible(self._host), self._original)
        assert not left, left
        return any("interrupted" in notice for notice in told)

    def _command(self, number):
        some = self._chance.sample(self._plain, self._chance.choice((6, 24)))
        mixed = [scenes.SYNCED, sample.BUFFER, sample.GRAFANA, sample.EXPIRING, *some[:2]]
        self._chance.shuffle(mixed)
        words = self._chance.choice(
            (
                ["accept", *some],
                ["reject", *some],
                ["defer", *some],
                ["accept", "--force", *mixed],
                ["reject", *mixed],
                ["defer", *mixed],
                ["merge", sample.MINED_DEPLOY, sample.WRITTEN_DEPLOY],
                ["resolve", remnic.PAIR, "--action", "keep-newer"],
                ["resolve", "docker", "--action", "keep-older"],
                ["forget", scenes.RECORD, remnic.GATEWAY],
                ["triage", "--apply"],
                ["undo"],
                ["redo"],
            )
        )
        if words[0] in ("undo", "redo"):
            with checks.started(self._host) as backend:
                earlier = (("accept", *mixed), ("accept", *some), ("reject", *some))
                scenes.decide(*self._chance.choice(earlier))(backend)
                if words[0] == "redo":
                    scenes.undo(backend)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([*RECLAW, "--state-dir", self._host.root, *words], **quiet) as process:
            self._aim(process, lambda: time.sleep(0.0002), self._chance.expovariate(1 / 0.005))
            process.send_signal(number)
        return process.returncode == -number and " ".join(words)

    def _console(self, number):
        keys = "".join(self._chance.choices(_KEYS, k=30))
        with Terminal("--state-dir", self._host.root) as terminal:
            terminal.wait_for("? help")
            terminal.send(keys)
            self._aim(terminal.process, lambda: terminal.read(0.0002, False), self._chance.uniform(0, 0.1))
            assert terminal.process.poll() is None, terminal.raw[-2000:]
            if number == signal.SIGHUP and self._chance.random() < 0.5:
                terminal.hang_up()
                terminal.process.wait(_PATIENCE)
            else:
                terminal.process.send_signal(number)
                terminal.wait_for_exit()
        return f"the keys {keys}"

    def _aim(self, process, wait, delay):
        """Mostly `delay` after the first commit. One time in ten, before any: perhaps while it starts."""
        wal, early = Path(f"{self._host.database}-wal"), self._chance.random() < 0.1
        deadline = time.monotonic() + (self._chance.uniform(0, 0.3) if early else _PATIENCE)
        while time.monotonic() < deadline and process.poll() is None:
            if _has_content(wal):
                deadline = min(deadline, time.monotonic() + delay)
            wait()


def _has_content(path):
    try:
        return path.stat().st_size > 0
    except FileNotFoundError:
        return False
