"""Export and import of a large store. Argument: the number of records."""

import time
from contextlib import contextmanager

from reclaw_tui.review.desk import Desk
from reclaw_tui.review.transfer import Loading
from reclaw_tui.stores.discovery.search import discover
from reclaw_tui.stores.json_lines import lines_of
from reclaw_tui.stores.settings import load_settings
from tests.benchmarks.measuring import print_table, whole_process
from tests.benchmarks.synthetic import build


def run(folder, records="100000"):
    source, exported = folder / "source", folder / "export.jsonl"
    build(source, int(records), 0)
    importing = ("--store", folder / "copy", "import", exported)
    rows = [
        ("export", *whole_process("--state-dir", source, "export", exported)),
        ("import", *whole_process(*importing)),
        ("import again", *whole_process(*importing)),
    ]
    print_table((f"{int(records):,} records", "wall ms", "CPU ms", "peak MB"), rows)
    held = sorted(_transactions(folder / "timed", lines_of(exported.read_bytes())[:5000]))
    print_table(
        ("transactions", "95th percentile, CPU ms", "longest"),
        [(len(held), held[len(held) * 95 // 100], held[-1])],
    )


def _transactions(store, lines):
    desk = Desk(discover(store=store), load_settings())
    transaction, held = desk.stores.database.transaction, []

    @contextmanager
    def timed(**options):
        with transaction(**options) as db:
            start = time.thread_time()
            yield db
        held.append((time.thread_time() - start) * 1000)

    desk.stores.database.transaction = timed
    list(Loading(desk, "export").load_export(lines))
    desk.close()
    return held
