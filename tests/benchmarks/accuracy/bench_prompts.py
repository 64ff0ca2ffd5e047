"""How often the recall hook gives the record that answers a prompt, and how often one that does not."""

from reclaw_tui.storage.discovery.search import discover
from tests.benchmarks.measuring import print_table
from tests.support.host import Host
from tests.support.recall_prompts import load, mistakes


def run(folder):
    rows = []
    for name in ("tuned.txt", "held-out.txt"):
        host = Host.sample(folder / name)
        prompts = load(host, name)
        missed, unwanted = mistakes(discover(host.root), prompts)
        answered = sum(bool(record) for _, record in prompts)
        others = len(prompts) - answered
        rows.append((name, f"{answered - len(missed)} of {answered}", f"{len(unwanted)} of {others}"))
    print_table(("Prompts", "Given their record", "Given one, though none answers"), rows)
