import pytest

from tests.support.sshd import HOST, Sshd


@pytest.fixture
def sshd(tmp_path, home):
    with Sshd(tmp_path / "sshd", home) as server:
        yield server


@pytest.fixture
def remote(sshd, reclaw):
    """Run `reclaw install` or `reclaw uninstall` against that sshd."""
    return lambda *arguments: reclaw(*arguments, "-F", sshd.config, HOST)


@pytest.fixture
def wheelhouse(tmp_path, monkeypatch):
    """The only place where pip looks."""
    (folder := tmp_path / "wheelhouse").mkdir()
    monkeypatch.setenv("PIP_CONFIG_FILE", "/dev/null")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    return folder
