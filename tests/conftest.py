import os
import sys
import time

import pytest

from reclaw_tui.cli.main import main
from reclaw_tui.recall.semantic import choice
from reclaw_tui.review.desk import Desk
from reclaw_tui.stores.discovery.search import discover
from reclaw_tui.stores.settings import load_settings
from tests.support.host import NOW, Host, Result

_FOREIGN = ("OPENCLAW_", "REMNIC_", "ENGRAM_", "RECLAW_", "XDG_", "SUDO_", "LC_", "LCM_")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the real home folder, clock, locale or editor."""
    for name in list(os.environ):
        if name.startswith(_FOREIGN) or name in ("NO_COLOR", "VISUAL", "EDITOR", "COLUMNS", "LINES"):
            monkeypatch.delenv(name)
    home = tmp_path / "home"
    home.mkdir()
    settings = {
        "HOME": str(home),
        "RECLAW_NOW": NOW,
        "RECLAW_OPERATOR": "ops",
        "TZ": "UTC",
        "LANG": "C.UTF-8",
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(home)
    time.tzset()
    return home


@pytest.fixture(autouse=True)
def semantic_extra(monkeypatch):
    """ONNX Runtime is not installed everywhere, and only the tests marked `model` run it."""
    monkeypatch.setattr(choice, "_PACKAGES", ("httpx", "numpy"))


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
def open_desk():
    """Open a desk on whatever discovery finds, read through."""
    desks = []

    def opened(**options):
        desks.append(desk := Desk(discover(), load_settings(), **options))
        desk.open()
        desk.catch_up()
        return desk

    yield opened
    for desk in desks:
        desk.close()


@pytest.fixture
def desk(host, open_desk):
    return open_desk()
