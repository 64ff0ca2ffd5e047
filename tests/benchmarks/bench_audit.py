"""A cold audit of a workspace, against the floor. The arguments are numbers of entries."""

import random
from datetime import date, timedelta
from statistics import median

from tests.benchmarks.bench_notes import bullets
from tests.benchmarks.measuring import FLOOR, first_frame, print_table, whole_process


def run(folder, *sizes):
    floor, rows = median(first_frame("ready", command=FLOOR)[0] for _ in range(5)), []
    for size in map(int, sizes or (10_000, 100_000)):
        rng, workspace = random.Random(1), folder / str(size)
        (workspace / "memory").mkdir(parents=True)
        for days in range(size // 50):
            (workspace / f"memory/{date.today() - timedelta(days)}.md").write_text(bullets(rng, 50))
        flags = ("--store", folder / f"store-{size}", "--workspace", workspace)
        took = whole_process(*flags, "audit")[0]
        rows.append((f"{size:,}", f"{took / 1000:.1f}", f"{took / floor:.1f}"))
    print_table(["Entries", "A cold audit (s)", "Times the floor"], rows)
