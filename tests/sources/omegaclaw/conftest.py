import pytest

from tests.support.host import write_settings
from tests.support.omegaclaw import Omega


@pytest.fixture
def omega(home):
    """A copy of the sample, named in the settings."""
    write_settings('[omegaclaw]\ndir = "~/omega"\n')
    return Omega(home / "omega")


@pytest.fixture
def token():
    return "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
