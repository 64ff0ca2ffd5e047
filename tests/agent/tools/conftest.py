import pytest

from reclaw_tui.agent.toolbox import Toolbox
from reclaw_tui.model.agents import Caller
from reclaw_tui.storage.discovery.search import discover


@pytest.fixture
def call(host):
    """Call a tool as a server would that runs for the whole test."""
    toolbox = Toolbox(discover(), False, print)
    yield lambda name, session="one", **given: toolbox.call(name, given, Caller("bot", session))
    toolbox.close()
