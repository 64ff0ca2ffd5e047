import json
import subprocess

import pytest

from tests.support.terminal import RECLAW


@pytest.fixture
def start_hook():
    """A hook forks and exits, so it runs as a process of its own."""

    def start(name, *flags):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen([*RECLAW, *flags, "hook", name], **pipes)

    return start


@pytest.fixture
def hook(start_hook):
    def run(name, payload, *flags):
        process = start_hook(name, *flags)
        out, err = process.communicate(
            payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        )
        assert (process.returncode, err) == (0, b"")
        return json.loads(out)

    return run
