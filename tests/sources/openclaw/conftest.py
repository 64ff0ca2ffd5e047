import json

import pytest

from tests.support.host import Host
from tests.support.openclaw import write_database, write_files


@pytest.fixture
def state(home):
    """An OpenClaw home with the plugin enabled and nothing in it. For its agent, the time is 01:00."""
    folder = home / ".openclaw"
    (folder / "workspace/memory").mkdir(parents=True)
    agents = {"defaults": {"userTimezone": "Pacific/Pago_Pago"}}
    (folder / "openclaw.json").write_text(
        json.dumps({"agents": agents, "plugins": {"entries": {"totalreclaw": {}}}})
    )
    return folder


@pytest.fixture
def store(state):
    return Host(state)


@pytest.fixture(params=[write_files, write_database])
def write(request, state):
    return lambda *chats: request.param(state, *chats)
