"""Measuring a process from outside. Linux only, since it reads /proc."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

from tests.support.terminal import RECLAW, Terminal

# The yardstick: an app that shows one word.
FLOOR = (
    sys.executable,
    "-c",
    "from textual.app import App\nfrom textual.widgets import Static\n"
    "class Floor(App):\n    def compose(self): yield Static('ready')\nFloor().run()",
)


def cpu_ms(pid):
    return (
        sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e6
    )


def memory_mb(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def first_frame(pattern, *arguments, command=RECLAW):
    """The wall and CPU milliseconds until what `pattern` matches has been sent."""
    start = time.perf_counter()
    with Terminal(*arguments, command=command) as terminal:
        while not re.search(pattern.encode(), terminal.raw):
            assert terminal.read(1, emulate=False) is not None, terminal.raw
        return (time.perf_counter() - start) * 1000, cpu_ms(terminal.process.pid)


def settle(terminal, quiet=0.15):
    """Wait until the process neither writes nor works."""
    while True:
        before = cpu_ms(terminal.process.pid)
        if not terminal.read(quiet) and cpu_ms(terminal.process.pid) - before < quiet * 30:
            return


def whole_process(*arguments, command=RECLAW, stdin=b""):
    """The wall and CPU milliseconds, and the peak megabytes, of one command."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [*command, *map(str, arguments)], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
    )
    process.stdin.write(stdin)
    process.stdin.close()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, arguments
    return (
        (time.perf_counter() - start) * 1000,
        (usage.ru_utime + usage.ru_stime) * 1000,
        usage.ru_maxrss / 1000,
    )


def print_table(header, rows):
    for cells in (header, ["---"] * len(header), *rows):
        print(
            "| "
            + " | ".join(f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
            + " |"
        )
    print(flush=True)
