"""What this host and its Python are."""

import os
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

from packaging import markers, tags

from reclaw_tui import OLDEST_SQLITE
from reclaw_tui.model.errors import ReclawError


def python_path() -> str:
    """By its versioned name if it has one, since `python3` moves on with the system."""
    versioned = Path(sys.executable).with_name("python{}.{}".format(*sys.version_info))
    same = os.access(versioned, os.X_OK) and versioned.samefile(sys.executable)
    return str(versioned) if same else sys.executable


def check_python() -> None:
    advice = "Name another with --python."
    try:
        import sqlite3
    except ImportError:
        raise ReclawError(f"{sys.executable} was built without sqlite3. {advice}") from None
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = "reclaw needs {}.{} or later".format(*OLDEST_SQLITE)
        raise ReclawError(f"{sys.executable} has SQLite {sqlite3.sqlite_version}, and {needed}. {advice}")
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.execute("CREATE VIRTUAL TABLE trial USING fts5(text)")
    except sqlite3.Error:
        raise ReclawError(f"The SQLite of {sys.executable} lacks FTS5. {advice}") from None


def describe() -> dict[str, Any]:
    """What decides which wheels fit. The best tags come first."""
    supported = list(tags.sys_tags())
    return {
        "implementation": tags.interpreter_name(),
        "abis": list(dict.fromkeys(tag.abi for tag in supported)),
        "platforms": list(dict.fromkeys(tag.platform for tag in supported)),
        "markers": markers.default_environment(),
    }
