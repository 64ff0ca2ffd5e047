"""Killing the real program at a random moment, and judging what the next start makes of it."""

import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from typing import NamedTuple

from reclaw_tui.model.clock import iso
from reclaw_tui.storage.discovery.places import HISTORY, data_folder
from tests.support import host as sample
from tests.support import remnic
from tests.support.agents import write
from tests.support.released import lay_out_format_2
from tests.support.terminal import RECLAW, Terminal
from tests.survival import checks, scenes
from tests.survival.upgrades import all_that_is_known

_PATIENCE = 60
_KEYS = ("a", "a", "r", "d", "u", "U", "j", "2a1", "3n1", "4r1", "   r", "0r1", "0a1")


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
        self._notes = host.root / "workspace"
        with checks.started(host) as backend:
            self._add_changes(backend)
            self._original = checks.visible(host)

    def _add_changes(self, backend):
        """Twelve notes that were seen, and that their agent has then edited, deleted or added to."""
        paths = [self._notes / f"memory/2026-11-{day:02}.md" for day in range(1, 13)]
        for path in paths:
            write(path, f"## Day\n- Rack {path.stem} hums.\n- Its fan is fan-{path.stem[-2:]}.\n")
        backend.catch_up()
        self._seen = iso(time.time() + 1)
        time.sleep(1.1)
        for path in paths[:9]:
            write(path, path.read_text().replace("hums", "rattles") + f"- Rack {path.stem} has a door.\n")
        for path in paths[9:]:
            path.unlink()
        backend.catch_up()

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
                ["accept", "--force", "--file", str(self._notes)],
                ["reject", "--file", str(self._notes)],
                ["reject", "--file", str(self._notes / "memory")],
                ["rewind", self._seen],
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
        return _kill(["--state-dir", self._host.root, *words], number, self._chance, 0.005) and " ".join(
            words
        )

    def _console(self, number):
        keys = "".join(self._chance.choices(_KEYS, k=30))
        with Terminal("--state-dir", self._host.root) as terminal:
            terminal.wait_for("? help")
            terminal.send(keys)
            _aim(
                terminal.process,
                lambda: terminal.read(0.0002, False),
                self._chance,
                self._chance.uniform(0, 0.1),
            )
            assert terminal.process.poll() is None, terminal.raw[-2000:]
            if number == signal.SIGHUP and self._chance.random() < 0.5:
                terminal.hang_up()
                terminal.process.wait(_PATIENCE)
            else:
                terminal.process.send_signal(number)
                terminal.wait_for_exit()
        return f"the keys {keys}"


class Upgrades:
    """Every strike starts from the home that the release of format 2 left."""

    def __init__(self, home, chance):
        self._home, self._chance = home, chance
        lay_out_format_2(home)
        self._whole = all_that_is_known(home)

    def strike(self, number):
        while True:
            shutil.rmtree(self._home)
            lay_out_format_2(self._home)
            if _kill(["status"], number, self._chance, 0.05):
                break
        with closing(sqlite3.connect(data_folder() / "totalreclaw/totalreclaw.db")) as old:
            is_left = old.execute("SELECT 1 FROM sqlite_master WHERE name = 'reclaw_reviewed'").fetchone()
        inside = bool(is_left) and (data_folder() / HISTORY).exists()
        failure = "" if all_that_is_known(self._home) == self._whole else "The upgrade lost something."
        return Strike("upgrade", number.name, inside, failure)


def _kill(words, number, chance, mean_delay):
    """False if the command was done before the signal came."""
    with subprocess.Popen([*RECLAW, *words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _aim(process, lambda: time.sleep(0.0002), chance, chance.expovariate(1 / mean_delay))
        process.send_signal(number)
    return process.returncode == -number


def _aim(process, wait, chance, delay):
    """Mostly `delay` after the history's first commit. One time in ten, before any."""
    wal, early = data_folder() / f"{HISTORY}-wal", chance.random() < 0.1
    deadline = time.monotonic() + (chance.uniform(0, 0.3) if early else _PATIENCE)
    while time.monotonic() < deadline and process.poll() is None:
        if _has_content(wal):
            deadline = min(deadline, time.monotonic() + delay)
        wait()


def _has_content(path):
    try:
        return path.stat().st_size > 0
    except FileNotFoundError:
        return False
