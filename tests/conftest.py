import gc
import os
import signal
import sys
import tempfile
import time
from collections import defaultdict

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.configuration import set_hypothesis_home_dir

from reclaw_tui.cli.main import main
from reclaw_tui.model import guard
from reclaw_tui.recall.semantic import choice
from reclaw_tui.review.backend import Backend
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.settings import load_settings
from reclaw_tui.workflows.opening import start
from tests.support.agents import Agents, ClaudeProject
from tests.support.examples import half_of
from tests.support.host import FOREIGN_VARIABLES, NOW, Host, Result
from tests.support.workspace import Workspace

# No health checks: some time the test, and a test whose examples share a fixture resets it itself.
settings.register_profile(
    "quick",
    max_examples=25,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), max_examples=1000, derandomize=False, print_blob=True
)
settings.load_profile("quick")


def pytest_configure(config):
    # Under nohup, the programs that the tests hang up on would inherit its immunity.
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    # Even without a database, Hypothesis keeps caches, by default in the current folder.
    folder = tempfile.TemporaryDirectory(prefix="hypothesis-")
    config.add_cleanup(folder.cleanup)
    set_hypothesis_home_dir(folder.name)


def pytest_collection_modifyitems(config, items):
    cases = defaultdict(list)
    for item in (item for item in items if item.get_closest_marker("sampled")):
        cases[item.function].append(item)
    left_out = {item for test, own in cases.items() for item in set(own) - set(half_of(own, test.__name__))}
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


def pytest_collection_finish():
    """The collector would otherwise walk all the modules and tests again and again."""
    gc.freeze()
    gc.set_threshold(20_000, 10, 20)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the real home folder, clock, locale or editor."""
    for name in list(os.environ):
        if name.startswith(FOREIGN_VARIABLES) or name in ("NO_COLOR", "VISUAL", "EDITOR", "COLUMNS", "LINES"):
            monkeypatch.delenv(name)
    home = tmp_path / "home"
    home.mkdir()
    variables = {
        "HOME": str(home),
        "RECLAW_NOW": NOW,
        "RECLAW_OPERATOR": "ops",
        "TZ": "UTC",
        "LANG": "C.UTF-8",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(home)
    time.tzset()
    return home


@pytest.fixture(autouse=True)
def semantic_extra(monkeypatch):
    """ONNX Runtime is not installed everywhere, and only the tests marked `model` run it."""
    monkeypatch.setattr(choice, "_PACKAGES", ("httpx", "numpy"))


@pytest.fixture(autouse=True)
def unguarded(monkeypatch):
    """A rule that raises fails the test. The tests of the guard override this."""
    monkeypatch.setattr(guard, "_PASSED_ON", (Exception,))


@pytest.fixture
def host(home):
    """A copy of the sample host, at ~/.openclaw."""
    return Host.sample(home / ".openclaw")


@pytest.fixture
def reclaw(capsys, monkeypatch):
    """Run the command in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["reclaw", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        return Result(stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def open_backend():
    """Open a backend on whatever discovery finds, read through."""
    backends = []

    def opened(**options):
        backends.append(backend := Backend(discover(), load_settings(), **options))
        start(backend)
        backend.catch_up()
        return backend

    yield opened
    for backend in backends:
        backend.close()


@pytest.fixture
def backend(host, open_backend):
    return open_backend()


@pytest.fixture
def ws(home, reclaw):
    """OpenClaw's usual workspace, on a host that has nothing else."""
    return Workspace(home / ".openclaw/workspace", reclaw)


@pytest.fixture
def agents(reclaw):
    return Agents(reclaw)


@pytest.fixture
def project(home, agents):
    """One of Claude Code's, with a topic that has been reviewed."""
    project = ClaudeProject(home)
    project.remember("kiln", "The kiln stands in the yard.")
    agents.keep_all()
    return project
