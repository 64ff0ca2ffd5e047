"""Meeting file permissions even when the tests run as root."""

import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

NOBODY = 65534
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


@contextmanager
def reachable_folder():
    """Unlike pytest's, a folder that another user can enter."""
    folder = Path(tempfile.mkdtemp(prefix="reclaw-test-"))
    folder.chmod(0o755)
    try:
        yield folder
    finally:
        for inner, _, _ in os.walk(folder):
            Path(inner).chmod(0o755)
        shutil.rmtree(folder)


def give_away(root):
    for path in (root, *root.rglob("*")) if os.geteuid() == 0 else ():
        os.chown(path, NOBODY, NOBODY)


@contextmanager
def unprivileged():
    """Import what is needed first: the interpreter's own files may be out of reach inside."""
    root = os.geteuid() == 0
    if root:
        os.setresuid(NOBODY, NOBODY, 0)
    try:
        yield
    finally:
        if root:
            os.setresuid(0, 0, 0)
