"""Measuring a process from outside. Linux only, since it reads /proc."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from tests.support.terminal import RECLAW, Terminal

# The yardstick: an app that shows one word.
FLOOR = (
    sys.executable,
    "-c",
    "from textual.app import App\nfrom textual.widgets import Static\n"
    "class Floor(App):\n    def compose(self): yield Static('ready')\nFloor().run()",
)
METER = (sys.executable, "-I", "-S", Path(__file__).with_name("meter.py"))
_PATIENCE_SECONDS = 60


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
            assert time.perf_counter() - start < _PATIENCE_SECONDS, f"{pattern} never showed."
        return (time.perf_counter() - start) * 1000, cpu_ms(terminal.process.pid)


def floor_ms():
    return median(first_frame("ready", command=FLOOR)[0] for _ in range(9))


def settle(terminal, quiet=0.15):
    """Wait until the process neither writes nor works."""
    while True:
        before = cpu_ms(terminal.process.pid)
        if not terminal.read(quiet) and cpu_ms(terminal.process.pid) - before < quiet * 30:
            return


def metered(*arguments, command=RECLAW, stdin=subprocess.DEVNULL, cwd=None):
    """The exit code and stderr of one command, its wall and CPU milliseconds, and its peak megabytes."""
    words = [*METER, *command, *map(str, arguments)]
    done = subprocess.run(words, stdin=stdin, cwd=cwd, capture_output=True, text=True, check=True)
    code, *figures = done.stdout.split()
    return int(code), done.stderr, *map(float, figures)


def whole_process(*arguments, command=RECLAW):
    """The figures of a command that must succeed."""
    code, stderr, *figures = metered(*arguments, command=command)
    assert code == 0, (arguments, stderr)
    return figures


def print_table(header, rows):
    for cells in (header, ["---"] * len(header), *rows):
        print(
            "| "
            + " | ".join(f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
            + " |"
        )
    print(flush=True)
