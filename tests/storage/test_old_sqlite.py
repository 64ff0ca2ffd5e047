import re
import sqlite3
from pathlib import Path

import pytest

import reclaw_tui
from reclaw_tui.model.errors import ReclawError
from reclaw_tui.remote.host.machine import check_python

_NEWER_SQL = re.compile(
    r"\b(RETURNING|MATERIALIZED|DROP COLUMN|(RIGHT|FULL)( OUTER)? JOIN|DISTINCT FROM)\b|\) STRICT|->>"
    r"|\b(unixepoch|octet_length|concat|concat_ws|string_agg)\(|contentless_delete"
)


def test_no_sql_is_newer_than_3_34():
    sources = Path(reclaw_tui.__file__).parent.rglob("*.py")
    assert [(path.name, found[0]) for path in sources if (found := _NEWER_SQL.search(path.read_text()))] == []


def test_on_an_older_sqlite_the_version_needed_is_named(host, reclaw, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    said = "SQLite 3.31.1, and reclaw needs 3.34 or later"
    for command in ("doctor", "queue", "recall nginx"):
        result = reclaw(*command.split())
        assert result.code == 1 and said in result.out + result.err
    with pytest.raises(ReclawError, match=said):
        check_python()
