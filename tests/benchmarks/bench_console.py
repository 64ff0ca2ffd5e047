"""The console in a real pty at 120x40. Arguments are sizes, as RECORDS:DRAFTS."""

import shutil
import time
from statistics import median

from tests.benchmarks import synthetic
from tests.benchmarks.measuring import (
    FLOOR,
    cpu_ms,
    first_frame,
    memory_mb,
    print_table,
    settle,
    whole_process,
)
from tests.support.terminal import Terminal

SIZES = ("200:20", "10000:1000", "100000:10000")
KEYS = {
    "`j`": ["j"] * 15,
    "A decision": ["r", "a"] * 6,
    "A filter key": ["/", *"restart", *"\x7f" * 8],
    "A change of pane": ["3", "1"] * 6,
}
ROUNDS = 5
# The place of the cursor in the list, which is drawn only once there are rows.
FIRST_ROWS = " 1 of "


def run(folder, *sizes):
    columns = {size: measure(folder, *map(int, size.split(":"))) for size in sizes or SIZES}
    names = next(iter(columns.values()))
    print_table(
        ["Records:drafts", *columns], [[name, *(c[name] for c in columns.values())] for name in names]
    )


def measure(folder, records, drafts):
    flags = ("--state-dir", synthetic.build(folder / f"{records}-{drafts}", records, drafts).root)

    def start(cold):
        ratios = []
        for _ in range(ROUNDS):
            if cold:
                shutil.rmtree(folder / ".cache", ignore_errors=True)
            ratios.append(first_frame(FIRST_ROWS, *flags)[0] / first_frame("ready", command=FLOOR)[0])
        return f"{median(ratios):.2f}"

    figures = {"Start, no cache (times the floor)": start(cold=True)}
    shutil.rmtree(folder / ".cache")
    figures["Building the cache (s)"] = whole_process(*flags, "queue", "procedures")[0] / 1000
    figures["Start, warm (times the floor)"] = start(cold=False)
    with Terminal(*flags) as terminal:
        terminal.wait_for(FIRST_ROWS)
        settle(terminal, quiet=1.5)
        for name, keys in KEYS.items():
            costs = [press(terminal, key) for key in keys]
            figures[f"{name} (CPU ms)"] = median(cpu for cpu, _ in costs)
            if name == "`j`":
                figures["`j` (bytes)"] = median(sent for _, sent in costs)
        settle(terminal, quiet=1.5)
        before, sent = cpu_ms(terminal.process.pid), len(terminal.raw)
        terminal.read(5)
        figures["Idle (% of a core)"] = (cpu_ms(terminal.process.pid) - before) / 50
        figures["Idle (bytes)"] = len(terminal.raw) - sent
        figures["Memory (MB)"] = memory_mb(terminal.process.pid)
        terminal.send("g")
        settle(terminal)
        began = time.perf_counter()
        synthetic.Host(flags[1]).add_draft(
            "draft_fresh", "Fresh from the agent", created_at="2099-01-01T00:00:00Z"
        )
        terminal.wait_for("Fresh from the agent")
        figures["A new draft appears (s)"] = time.perf_counter() - began
    return figures


def press(terminal, key):
    before, sent = cpu_ms(terminal.process.pid), len(terminal.raw)
    terminal.send(key)
    settle(terminal, quiet=0.3)
    cost = cpu_ms(terminal.process.pid) - before, len(terminal.raw) - sent
    if "anyway" in terminal.text:
        press(terminal, "y")
    return cost
