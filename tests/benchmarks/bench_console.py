"""The console in a real pty at 120x40. Arguments are `sample`, or sizes as RECORDS:DRAFTS."""

import shutil
import time
from contextlib import ExitStack
from statistics import median

from reclaw_tui.storage.discovery.search import discover
from tests.benchmarks.generated import synthetic
from tests.benchmarks.measuring import (
    FLOOR,
    cpu_ms,
    first_frame,
    floor_ms,
    memory_mb,
    print_table,
    settle,
    whole_process,
)
from tests.support.host import Host
from tests.support.terminal import Terminal
from tests.survival.checks import started

SIZES = ("sample", "10000:1000", "100000:10000")
# Each ends where it began, so that the sample lasts for every round.
KEYS = {
    "`j`": [("j", True)] * 8 + [("g", False)],
    "A decision": [("a", True), ("r", True), ("a", True), ("r", True)] + [("u", False)] * 4,
    "A filter key": [
        ("/", False),
        *((key, True) for key in "".join(w + "\x7f" * len(w) for w in ("restart", "nginx"))),
        ("\r", False),
    ],
    "A change of pane": [("3", True), ("1", True)] * 3,
    "To the Memory pane": [("5", True), ("1", False)] * 4,
}
ROUNDS = 3
STARTS = 9
# The row under the cursor, and the footer, which is drawn once keys are answered.
FIRST_ROW, WHOLE_SCREEN = r"m> \x1b", "help"


def run(folder, *sizes):
    hosts = {size: build(folder / size.replace(":", "-"), size) for size in sizes or SIZES}
    columns = {size: starts(host) for size, host in hosts.items()}
    with ExitStack() as stack:
        terminals = {size: stack.enter_context(Terminal(*flags(host))) for size, host in hosts.items()}
        for size, costs in key_costs(terminals).items():
            columns[size] |= costs | at_rest(terminals[size], hosts[size])
    names = next(iter(columns.values()))
    print_table(
        ["Records:drafts", *columns], [[name, *(c[name] for c in columns.values())] for name in names]
    )
    helps = (whole_process("--help")[0] / first_frame("ready", command=FLOOR)[0] for _ in range(STARTS))
    print(f"`reclaw --help`: {median(helps):.2f} of the floor")
    print(f"The floor: {floor_ms():.0f} ms")


def build(root, size):
    return Host.sample(root) if size == "sample" else synthetic.build(root, *map(int, size.split(":")))


def flags(host):
    return "--state-dir", host.root


def over_floor(shown, host, before=lambda: None):
    ratios = []
    for _ in range(STARTS):
        before()
        ratios.append(first_frame(shown, *flags(host))[0] / first_frame("ready", command=FLOOR)[0])
    return f"{median(ratios):.2f}"


def starts(host):
    def forget():
        shutil.rmtree(discover(host.root).cache, ignore_errors=True)

    figures = {"First rows, no cache (times the floor)": over_floor(FIRST_ROW, host, forget)}
    forget()
    with Terminal(*flags(host)) as terminal:
        terminal.wait_for(WHOLE_SCREEN)
        figures["A decision meanwhile (ms by the clock)"] = latency(terminal, lambda: time.sleep(0.4))
    forget()
    read = whole_process(*flags(host), "search", "restart")[0]
    whole, floor = read + whole_process(*flags(host), "queue", "procedures")[0], floor_ms()
    figures["Searchable (times the floor)"], figures["The whole cache (times the floor)"] = (
        read / floor,
        whole / floor,
    )
    return figures | {
        "First rows, warm (times the floor)": over_floor(FIRST_ROW, host),
        "Keys are answered, warm (times the floor)": over_floor(WHOLE_SCREEN, host),
        **catching_up(host),
    }


def catching_up(host):
    """What the console's thread does when the agent has added a record, and the check of all the others."""
    with started(host) as backend:

        def after_a_commit(paths):
            host.add_record(f"trc_{time.time_ns()}", f"Task {time.time_ns()} ran", "It ended well.")
            began = time.perf_counter()
            list(backend.refresh(paths))
            return (time.perf_counter() - began) * 1000

        for _ in range(2):
            list(backend.look_for_changes())
            after_a_commit(None)
        return {
            "Catching up after a commit (ms)": median(after_a_commit([]) for _ in range(STARTS)),
            "Checking the whole store (ms)": median(after_a_commit(None) for _ in range(3)),
        }


def key_costs(terminals):
    """The consoles take turns, so that a busy moment of the machine falls on all alike."""
    costs = {size: {name: [] for name in KEYS} for size in terminals}
    for terminal in terminals.values():
        terminal.wait_for(WHOLE_SCREEN)
        settle(terminal, quiet=1.5)
    for name, keys in KEYS.items():
        for key, counts in keys * ROUNDS:
            for size, terminal in terminals.items():
                cost = press(terminal, key)
                costs[size][name] += [cost] * counts
    return {
        size: {
            **{f"{name} (CPU ms)": median(cpu for cpu, _ in found) for name, found in by_name.items()},
            "`j` (bytes)": round(median(sent for _, sent in by_name["`j`"])),
        }
        for size, by_name in costs.items()
    }


def press(terminal, key):
    before, sent = cpu_ms(terminal.process.pid), len(terminal.raw)
    terminal.send(key)
    settle(terminal, quiet=0.3)
    cost = cpu_ms(terminal.process.pid) - before, len(terminal.raw) - sent
    if "anyway" in terminal.text:
        press(terminal, "y")
    return cost


def latency(terminal, meanwhile):
    """From the key until the screen says that it was done. Each is undone again."""
    waits = []
    for _ in range(STARTS):
        for key, said in (("r", b"Rejected"), ("u", b"Undid")):
            meanwhile()
            while terminal.read(0):
                pass
            began, sent = time.perf_counter(), len(terminal.raw)
            terminal.send(key)
            while said not in terminal.raw[sent:]:
                assert terminal.read(10, emulate=False), terminal.text
            waits += [(time.perf_counter() - began) * 1000] * (key == "r")
    return f"{median(waits):.0f}, at worst {max(waits):.0f}"


def at_rest(terminal, host):
    settle(terminal, quiet=1.5)
    before, sent = cpu_ms(terminal.process.pid), len(terminal.raw)
    terminal.read(5)
    figures = {
        "Idle (% of a core)": (cpu_ms(terminal.process.pid) - before) / 50,
        "Idle (bytes)": len(terminal.raw) - sent,
        "Memory (MB)": round(memory_mb(terminal.process.pid)),
    }
    began = time.perf_counter()
    host.add_draft("draft_fresh", "Fresh from the agent", created_at="2099-01-01T00:00:00Z")
    terminal.wait_for("Fresh from the agent")
    figures["A new draft appears (s)"] = time.perf_counter() - began

    def agent_writes():
        host.add_record(f"trc_{time.time_ns()}", f"Job {time.time_ns()} ran", "It ended well.")
        time.sleep(0.55)

    return figures | {
        "A decision (ms by the clock)": latency(terminal, lambda: time.sleep(0.2)),
        "The same while the agent writes twice a second": latency(terminal, agent_writes),
    }
