"""A whole `reclaw recall` process, index warm, against starting an empty Textual app. Argument: records."""

from statistics import median

from tests.benchmarks.generated import synthetic
from tests.benchmarks.measuring import FLOOR, first_frame, print_table, whole_process

QUERIES = (
    "nginx",
    "postgres replica falls behind on db-17",
    "why does the redis exporter keep leaking memory after a restart",
    "/etc/vault/admin-socket.conf",
    "bake a sourdough loaf",
)
ROUNDS = 7


def run(folder, records="100000"):
    flags = ("--state-dir", synthetic.build(folder / "state", int(records), drafts=int(records) // 10).root)
    print(f"Building the index took {whole_process(*flags, 'recall', 'warm up')[1] / 1000:.0f} s of CPU.\n")
    rows = []
    for query in QUERIES:
        rounds = [
            (*whole_process(*flags, "recall", query)[1:], first_frame("ready", command=FLOOR)[1])
            for _ in range(ROUNDS)
        ]
        cpu, memory, floor = map(median, zip(*rounds, strict=True))
        rows.append((f"`{query}`", round(cpu), round(floor), f"{cpu / floor:.2f}", round(memory)))
    print_table(("Query", "CPU ms", "Floor ms", "Ratio", "Peak MB"), rows)
