import pytest

from tests.support.workspace import Workspace


@pytest.fixture
def ws(home, reclaw):
    """OpenClaw's usual workspace, on a host that has nothing else."""
    return Workspace(home / ".openclaw/workspace", reclaw)
