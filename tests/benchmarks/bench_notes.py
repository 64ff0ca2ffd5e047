"""A workspace of Markdown memory. The arguments are the number of files, and of entries in each."""

import random
import time
from contextlib import closing
from datetime import date, timedelta
from statistics import median

from reclaw_tui.review.backend import Backend
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.settings import load_settings
from tests.benchmarks.bench_console import FIRST_ROW, WHOLE_SCREEN, press
from tests.benchmarks.measuring import FLOOR, cpu_ms, first_frame, print_table, settle, whole_process
from tests.support.terminal import Terminal

STARTS, APPENDS = 9, 7
_VERBS = ("runs", "stores", "backs up", "watches", "serves", "rotates", "mirrors", "restarts")


def bullets(rng, count):
    def word():
        return "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(3))

    lines = (
        f"- The {word()} service {rng.choice(_VERBS)} {word()} for the {word()} team.\n" for _ in range(count)
    )
    return "".join(f"\n## {word()}\n" * (number % 10 == 0) + line for number, line in enumerate(lines))


def run(folder, files=1000, each=50):
    rng, workspace = random.Random(1), folder / "workspace"
    (workspace / "memory").mkdir(parents=True)
    (workspace / "MEMORY.md").write_text(bullets(rng, int(each)))
    for days in range(1, int(files)):
        (workspace / f"memory/{date.today() - timedelta(days)}.md").write_text(bullets(rng, int(each)))
    flags = ("--workspace", workspace)

    def over_floor(shown):
        ratios = (
            first_frame(shown, *flags)[0] / first_frame("ready", command=FLOOR)[0] for _ in range(STARTS)
        )
        return f"{median(ratios):.2f}"

    figures = {
        "The first look (s)": whole_process(*flags, "queue", "changes")[0] / 1000,
        "First rows, warm (times the floor)": over_floor(FIRST_ROW),
        "Keys are answered, warm (times the floor)": over_floor(WHOLE_SCREEN),
        **live(workspace, flags, int(each)),
        **forgetting(folder / "other", rng),
    }
    print_table([f"{int(files) * int(each):,} entries in {int(files):,} files", ""], figures.items())


def live(workspace, flags, each):
    delays = []
    with Terminal(*flags) as terminal:
        terminal.wait_for(WHOLE_SCREEN)
        settle(terminal, quiet=1.5)
        before = cpu_ms(terminal.process.pid)
        time.sleep(10)
        idle = (cpu_ms(terminal.process.pid) - before) / 100
        for number in range(APPENDS):
            time.sleep(number * 0.23)
            started = time.perf_counter()
            with (workspace / "MEMORY.md").open("a") as file:
                file.write(f"\n## Late {number}\n- Appended{number} just now\n")
            terminal.wait_for(f"{each + number + 1:,} entries in")
            delays.append(time.perf_counter() - started)
        settle(terminal, quiet=1.5)
        opening, _ = press(terminal, "5")
        settle(terminal, quiet=1.5)
        steps = [press(terminal, "j") for _ in range(25)]
    return {
        "An append shows, at worst (s)": max(delays),
        "Idle (% of a core)": idle,
        "Opening the outline (CPU ms)": opening,
        "`j` there (CPU ms)": median(cpu for cpu, _ in steps),
        "`j` there (bytes)": median(sent for _, sent in steps),
    }


def forgetting(workspace, rng):
    (workspace / "memory").mkdir(parents=True)
    (workspace / "memory/topic.md").write_text(bullets(rng, 3000))
    with closing(
        Backend(discover(store=workspace.with_name("store"), workspaces=[workspace]), load_settings())
    ) as backend:
        backend.open()
        backend.catch_up()
        items = [item for item, _ in backend.sources["notes"].everything()][::10]

        def size():
            return backend.stores.history.select("files", "SELECT sum(pgsize) FROM dbstat")[0][0]

        before, started = size(), time.process_time()
        assert len(backend.decisions.decide("forget", items, Options()).run().done) == 300
        return {
            "Forgetting 300 of 3,000 lines (CPU s)": f"{time.process_time() - started:.2f}",
            "It adds to the history (MB)": f"{(size() - before) / 1e6:.2f}",
        }
