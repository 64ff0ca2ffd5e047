"""Whole processes over a large store and a large OmegaClaw folder. Arguments: drafts, memories, turns."""

from datetime import datetime, timedelta

from tests.benchmarks.generated import synthetic
from tests.benchmarks.measuring import print_table, whole_process
from tests.support.omegaclaw import Omega, record


def _stamp(number):
    return f"{datetime(2026, 1, 1) + timedelta(seconds=60 * number):%Y-%m-%d %H:%M:%S}"


def _fact(number):
    return f"Service svc-{number} of team {number % 40} listens on port {1024 + number % 9000}"


def run(folder, drafts="10000", memories="10000", turns="100000"):
    own = ("--state-dir", synthetic.build(folder / "state", 100, drafts=int(drafts)).root)
    omega = Omega(folder / "omega")
    omega.add_rows((f"id-{n}-", _fact(n), {"time": _stamp(n)}) for n in range(int(memories)))
    commands = '(remember "{}") (send "Noted.") (pin "waiting for the next message")'
    omega.append(
        "".join(record(_stamp(n), commands.format(_fact(n)), f"kim: {_fact(n)}") for n in range(int(turns)))
    )
    whole_process(*own, "stats")
    both = (*own, "--omegaclaw", omega.root)
    cases = [
        (own, "stats"),
        (own, "episodes 3d"),
        (both, "episodes 2026-01-02"),
        (both, "search svc-17 port"),
        (both, "search svc-17 --source omegaclaw-history"),
        (both, "show id-17-"),
        (both, "audit"),
    ]
    rows = [
        (
            f"`{command}`",
            "yes" if flags is both else "no",
            *map(round, whole_process(*flags, *command.split())[1:]),
        )
        for flags, command in cases
    ]
    print_table(("Command", "With OmegaClaw", "CPU ms", "Peak MB"), rows)
