"""The agent waits for no lock, so we hold none that we can do without."""

import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from reclaw_tui.storage.sqlite import schema
from reclaw_tui.storage.sqlite.database import Database
from tests.support import host as sample

STOPPED_INSIDE = """
import os, signal
from reclaw_tui.cli.main import main
from reclaw_tui.storage.sqlite import row_changes
signal.signal(signal.SIGTSTP, signal.SIG_DFL)
def apply(*arguments, apply=row_changes.apply):
    os.kill(os.getpid(), signal.SIGTSTP)
    apply(*arguments)
row_changes.apply = apply
main()
"""


def count(database):
    return database.select(schema.RECORDS, f"SELECT count(*) FROM {schema.RECORDS}")[0][0]


@pytest.mark.parametrize("agent_running", [False, True])
def test_reading_commands_open_the_database_read_only(host, reclaw, monkeypatch, agent_running):
    opened, connect = [], sqlite3.connect
    with closing(connect(host.database)) as agent:
        if agent_running:
            agent.execute("SELECT * FROM schema_meta").fetchall()
        monkeypatch.setattr(
            sqlite3, "connect", lambda to, **how: opened.append(str(to)) or connect(to, **how)
        )
        for command in ("queue", "list", "log", "doctor", "export", "recall nginx", f"show {sample.DRAIN}"):
            assert reclaw(*command.split()).code == 0
    assert {"mode=ro" in uri for uri in opened if host.database.name in uri} == {True}
    assert [path.name for path in host.database.parent.glob("*.db*")] == [host.database.name]


def test_a_reader_of_an_idle_database_sees_every_later_write(host):
    with closing(Database(host.database)) as database:
        for number in range(3):
            before, revision = count(database), database.revision()
            host.add_record(f"trc_{number}", "Added", "Added")
            assert count(database) == before + 1
            assert database.revision() != revision


@pytest.mark.parametrize("idle", [False, True])
@pytest.mark.parametrize("agent_writes", [False, True])
def test_our_first_write_neither_changes_the_revision_nor_hides_anothers(host, idle, agent_writes):
    with closing(Database(host.database)) as database:
        for number in range(0 if idle else 3):
            count(database)
            host.add_record(f"trc_{number}", "Added", "Added")
        revision = database.revision()
        if agent_writes:
            host.add_record("trc_agent", "Added", "Added")
        with database.transaction() as db:
            db.execute("DELETE FROM schema_meta")
        assert (database.revision() != revision) == agent_writes


def test_ctrl_z_inside_a_transaction_stops_the_command_after_it(host, reclaw):
    command = [sys.executable, "-c", STOPPED_INSIDE, "accept", sample.DRAIN]
    with subprocess.Popen(command, process_group=0, stdout=subprocess.DEVNULL) as run:
        try:
            assert os.WIFSTOPPED(os.waitpid(run.pid, os.WUNTRACED)[1])
            host.add_record("trc_agent", "Added", "Added")
            assert reclaw("reject", sample.VENDOR).code == 0
        finally:
            run.send_signal(signal.SIGCONT)
    assert (run.returncode, host.draft(sample.DRAIN)["status"]) == (0, "accepted")
