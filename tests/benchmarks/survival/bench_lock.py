"""How long the plugin is locked out of its database. Arguments are sizes, as RECORDS:DRAFTS.

Another process tries for the write lock about every millisecond and, like the plugin, never waits. It
connects anew each time, so it also meets the lock under which the last connection folds the WAL in.
A hold runs from its first refusal to its next success.
"""

import multiprocessing
import os
import sqlite3
import time
from contextlib import closing, contextmanager, suppress

from tests.benchmarks.generated import synthetic
from tests.benchmarks.generated.backlog import build_backlog
from tests.benchmarks.measuring import print_table, whole_process
from tests.support.terminal import Terminal

SIZES = ("10000:1000", "100000:10000")
CONSOLE_SECONDS = 8


def run(folder, *sizes):
    for size in sizes or SIZES:
        rows = measure(folder / size.replace(":", "-"), *map(int, size.split(":")))
        header = ("Seconds", "Longest hold (ms)", "99th percentile (ms)", "Attempts refused (%)")
        print_table((f"Records:drafts {size}", *header), rows)


def measure(folder, records, drafts):
    """Half of the drafts are a backlog for triage, and the others are fit to accept."""
    host = synthetic.build(folder / "state", records, drafts // 2)
    plain = sorted(path.stem for path in host.review.iterdir())
    backlog, pending = build_backlog(folder / "backlog", drafts // 2)
    for name in pending:
        backlog.draft_path(name).rename(host.draft_path(name))
    exported, flags = folder / "export.jsonl", ("--state-dir", host.root)
    other = synthetic.build(folder / "other", records // 10, 0, seed=2)
    other.sql("UPDATE memory_records SET record_id = 'trc_' || lower(hex(randomblob(6)))")
    whole_process("--state-dir", other.root, "export", exported)
    # This builds the cache and makes our tables.
    whole_process(*flags, "defer", plain.pop())
    fit = [name for name in plain if not host.records_titled(host.draft(name)["manual_record"]["summary"])]
    commands = {
        "One `accept`": ("accept", "--force", fit.pop()),
        f"`accept` of {drafts // 20:,}": ("accept", "--force", *distinct(host, fit)[: drafts // 20]),
        "`undo` of that": ("undo",),
        "`triage --apply`": ("triage", "--apply"),
        "`undo` of the triage": ("undo",),
    }
    imports = {f"`import` of {records // 10:,}": ("import", exported), "`undo` of the import": ("undo",)}
    rows = []

    def probe_each(commands):
        for name, words in commands.items():
            with probing(host.database, name, rows):
                whole_process(*flags, *words)

    probe_each(commands)
    with Terminal(*flags) as terminal:
        terminal.wait_for("? help")
        terminal.send("*a")
        terminal.wait_for("One undo takes all of it back")
        with probing(host.database, "Bulk accept in the console, while scrolling", rows):
            scroll_during_bulk(terminal)
        terminal.process.terminate()
        terminal.wait_for_exit()
    probe_each(imports)
    return rows


def distinct(host, names):
    return list({host.draft(name)["manual_record"]["summary"]: name for name in names}.values())


def scroll_during_bulk(terminal):
    """Drawing keeps the interpreter busy on one thread while another holds the lock."""
    terminal.send("y")
    deadline = time.monotonic() + CONSOLE_SECONDS
    while time.monotonic() < deadline:
        terminal.send("j")
        time.sleep(0.03)
        while terminal.read(0, emulate=False):
            pass


@contextmanager
def probing(database, name, rows):
    ours, theirs = multiprocessing.Pipe()
    prober = multiprocessing.Process(target=probe, args=(database, theirs), daemon=True)
    prober.start()
    began = time.perf_counter()
    yield
    seconds = time.perf_counter() - began
    ours.send("stop")
    holds, refused = ours.recv()
    prober.join()
    holds = sorted(holds) or [0.0]
    rows.append((name, seconds, holds[-1] * 1000, holds[len(holds) * 99 // 100] * 1000, refused * 100))


def probe(database, pipe):
    # Time that this process spends waiting for a core would count as a hold.
    with suppress(PermissionError):
        os.nice(-20)
    holds, since, attempts, refused = [], None, 0, 0
    while since or not pipe.poll():
        attempts, moment = attempts + 1, time.perf_counter()
        if not is_free(database):
            refused, since = refused + 1, since or moment
        elif since:
            holds.append(moment - since)
            since = None
        time.sleep(0.001)
    pipe.send((holds, refused / attempts))


def is_free(database):
    with closing(sqlite3.connect(database, timeout=0, isolation_level=None)) as connection:
        try:
            connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return False
    return True
