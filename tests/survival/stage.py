"""A host that can be put back as it was, so that one decision can be interrupted many times."""

import os
import shutil
from pathlib import Path

import pytest

from reclaw_tui.journal.writer import Journal
from reclaw_tui.review.backend import Backend
from reclaw_tui.sources.remnic.files import notices
from reclaw_tui.storage.discovery.agent_homes import with_agents
from reclaw_tui.storage.settings import load_settings
from reclaw_tui.workflows.opening import start
from tests.support.users import give_away
from tests.survival.checks import assert_sound, logged, visible
from tests.survival.interrupting import at_each_write, seeded_bytes

# Within the host, the home of any other agents.
AGENTS = "agents"


def _listing(folder):
    found = {}
    for entry in list(os.scandir(folder)):
        found[entry.path] = entry.stat(follow_symlinks=False)
        found.update(_listing(entry.path) if entry.is_dir() else {})
    return found


def _stamp(status):
    return status.st_ino, status.st_mtime_ns, status.st_size


class Stage:
    """Each child starts from one backend, whose cache is in memory since a file cannot be forked."""

    def __init__(self, host, *earlier):
        self.host = host
        give_away(host.root)
        self.backend = Backend(
            with_agents(host.places(), [host.root / AGENTS]),
            load_settings(),
            cache_folder=Path(os.devnull),
        )
        start(self.backend)
        for action in earlier:
            self.backend.catch_up()
            action(self.backend)
        self.mark()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.backend.close()

    def mark(self):
        """Make the present what `reset` returns to. Under root the host is someone else's, as with sudo."""
        self.backend.catch_up()
        self.backend.stores.close()
        give_away(self.host.root)
        self._contents = {path: Path(path).read_bytes() for path in self._files()}
        # Any write then shows in the stamp, however coarse the clock.
        for path in self._contents:
            os.utime(path, (0, 0))
        self._listed = _listing(self.host.root)

    def _files(self):
        return [path for path in _listing(self.host.root) if Path(path).is_file()]

    def reset(self):
        self.backend.stores.close()
        now = _listing(self.host.root)
        for path in map(Path, now.keys() - self._listed.keys()):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        for name, content in self._contents.items():
            was, path = self._listed[name], Path(name)
            if name not in now or _stamp(now[name]) != _stamp(was):
                path.write_bytes(content)
                path.chmod(was.st_mode)
                os.chown(path, was.st_uid, was.st_gid)
                os.utime(path, (0, 0))
                self._listed[name] = path.lstat()

    def rewind(self):
        """Reset the backend too, after a decision in this process."""
        self.reset()
        self.backend.catch_up()
        self.backend.stores.close()

    def look(self):
        return visible(self.host), logged(self.host)

    def wholes(self, action):
        """The store before the action, and after each decision or group when nothing interrupts it."""
        seen, write = [self.look()], Journal._write

        def watched(*arguments, **options):
            decision = write(*arguments, **options)
            seen.append(self.look())
            return decision

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Journal, "_write", watched)
            patch.setattr(os, "urandom", seeded_bytes())
            action(self.backend)
        self.rewind()
        return seen

    def interruptions(self, action, fault, step=5):
        """What the action returns with the fault at each of its writes. Resets the host between them."""
        return at_each_write(lambda: action(self.backend), fault, self.reset, step)

    def restart(self):
        """The store once it has been recovered, as every start does first."""
        with pytest.MonkeyPatch.context() as patch:
            # A lock of Remnic's that the dead process held is not given up by waiting for it.
            patch.setattr(notices, "_PATIENCE", 0)
            self.backend.recover()
        state, log = self.look()
        assert_sound(self.host, state)
        owner = self.host.root.stat().st_uid
        others = (path for path, status in _listing(self.host.root).items() if status.st_uid != owner)
        assert [path for path in others if not path.endswith(".tmp")] == []
        return state, log
