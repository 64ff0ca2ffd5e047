"""What it costs to revert many files, and to keep every version of a note that grows. Argument: appends."""

import os
import random
import time
from contextlib import closing
from statistics import median

from reclaw_tui.review.backend import Backend
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.settings import load_settings
from reclaw_tui.workflows.opening import start
from tests.benchmarks.bench_notes import bullets
from tests.benchmarks.measuring import print_table, whole_process
from tests.support.agents import ClaudeProject, write


def run(folder, appends="1000"):
    few, many = (reverting(folder / str(count), count) for count in (20, 200))
    print_table(
        ("Topic files", "20 (s)", "200 (s)", "Times"),
        [
            (name, f"{one:.2f}", f"{other:.2f}", other / one)
            for name, one, other in zip(("Reverting", "Undoing that"), few, many, strict=True)
        ],
    )
    print_table(
        (f"{int(appends):,} appends to a note of 100 KB", ""),
        appending(folder / "appends", int(appends)).items(),
    )


def reverting(home, count):
    """Whole commands, on topic files that an agent added with their index lines."""
    os.environ["HOME"], rng, project = str(home), random.Random(count), ClaudeProject(home)
    project.remember("first", "Staging listens on 9443.")
    whole_process("accept", "--file", project.memory)
    for number in range(count):
        project.remember(f"topic{number}", bullets(rng, 5), bullets(rng, 1).split("- ")[1].strip())
    times = []
    for _ in range(5):
        whole_process("queue", "changes")
        reverted = whole_process("reject", "--file", project.memory)[0]
        assert len(list(project.memory.iterdir())) == 2
        times.append((reverted, whole_process("undo")[0]))
    return [median(side) / 1000 for side in zip(*times, strict=True)]


def appending(home, appends):
    os.environ["HOME"], rng = str(home), random.Random(1)
    note = write(home / ".openclaw/workspace/memory/topic.md", bullets(rng, 1800)[:100_000] + "\n")
    with closing(Backend(discover(), load_settings())) as backend:
        start(backend)
        backend.catch_up()

        def stored(what):
            return backend.stores.history.select("versions", f"SELECT {what}")[0][0]

        before, started = stored("sum(pgsize) FROM dbstat"), time.perf_counter()
        for _ in range(appends):
            with note.open("a") as file:
                file.write(bullets(rng, 1).splitlines(keepends=True)[-1])
            backend.catch_up()
        assert stored("count(*) FROM versions") > appends
        return {
            "They add to the history (MB)": f"{(stored('sum(pgsize) FROM dbstat') - before) / 1e6:.2f}",
            "Seeing one (ms)": (time.perf_counter() - started) * 1000 / appends,
        }
