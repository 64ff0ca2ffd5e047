import pytest

from tests.sources.backboard.stand_in import KEY, StandIn
from tests.support.host import write_settings


@pytest.fixture(autouse=True)
def service(home, monkeypatch):
    """Every test here is pointed at the stand-in."""
    service = StandIn()
    write_settings(f'[backboard]\nenabled = true\nbase_url = "{service.url}"\n')
    monkeypatch.setenv("BACKBOARD_API_KEY", KEY)
    monkeypatch.setattr("reclaw_tui.sources.backboard.transport._FIRST_PAUSE", 0.001)
    yield service
    service.stop()
    assert not [path for verb, path in service.writes if verb == "DELETE" and "/memories/m-" not in path]


@pytest.fixture
def impatient(monkeypatch):
    for name in ("BRIEF", "PATIENT"):
        monkeypatch.setattr(f"reclaw_tui.sources.backboard.account.{name}", 0.4)
