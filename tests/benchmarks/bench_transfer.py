"""Export and import of a large store. Argument: the number of records."""

import time
from contextlib import contextmanager

from reclaw_tui.review.backend import Backend
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.disk.json_lines import lines_of
from reclaw_tui.storage.settings import load_settings
from reclaw_tui.workflows.transfer import Loading
from tests.benchmarks.generated.synthetic import build
from tests.benchmarks.measuring import print_table, whole_process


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
    backend = Backend(discover(store=store), load_settings())
    transaction, held = backend.stores.database.transaction, []

    @contextmanager
    def timed(**options):
        with transaction(**options) as db:
            start = time.thread_time()
            yield db
        held.append((time.thread_time() - start) * 1000)

    backend.stores.database.transaction = timed
    list(Loading(backend, "export").load_export(lines))
    backend.close()
    return held
