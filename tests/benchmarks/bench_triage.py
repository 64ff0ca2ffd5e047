"""Triage of a backlog with about 2% good drafts. Arguments are sizes, as DRAFTS or DRAFTS:SEED."""

import json
import subprocess
from collections import defaultdict

from tests.benchmarks.generated.backlog import build_backlog
from tests.benchmarks.measuring import print_table, whole_process
from tests.support.terminal import RECLAW


def run(folder, *sizes):
    columns = {
        size: measure(folder / size, *map(int, size.split(":"))) for size in sizes or ("1000", "10000")
    }
    names = next(iter(columns.values()))
    print_table(["Drafts", *columns], [[name, *(c[name] for c in columns.values())] for name in names])


def measure(root, drafts, seed=1):
    host, truth = build_backlog(root, drafts, seed)
    flags = ("--state-dir", str(host.root))

    def waiting():
        items = json.loads(subprocess.check_output([*RECLAW, *flags, "queue", "--json"]))
        return [item for item in items if item["id"] in truth]

    cold, _, memory = whole_process(*flags, "triage", "--json")
    before = waiting()
    facts = defaultdict(set)
    for item in before:
        facts[item["group"] or item["id"]].add(truth[item["id"]].fact)
    good = [item for item in before if truth[item["id"]].kind == "good"]
    applying = whole_process(*flags, "triage", "--apply", "--json")
    left = waiting()
    kept = {truth[item["id"]].fact for item in left}
    return {
        "Good drafts": len(good),
        "Good ones suggested for rejection": sum(item["suggestion"] == "reject" for item in good),
        "Good ones folded into a different one": sum(len(facts[i["group"] or i["id"]]) > 1 for i in good),
        "Good facts gone afterwards": len({truth[item["id"]].fact for item in good} - kept),
        "Drafts left (%)": 100 * len(left) / len(before),
        "`triage`, no cache (s)": cold / 1000,
        "`triage --apply` (s)": applying[0] / 1000,
        "Peak memory (MB)": max(memory, applying[2]),
        "`undo` (s)": whole_process(*flags, "undo", "--json")[0] / 1000,
    }
