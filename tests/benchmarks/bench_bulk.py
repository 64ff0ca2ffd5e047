"""Bulk decisions and their undo, against a bare script on the same files. Argument: how many drafts."""

import shutil
import sys
from statistics import median

from tests.benchmarks.generated import synthetic
from tests.benchmarks.measuring import print_table, whole_process

BARE = """
import json, os, sys
folder = sys.argv[1]
for name in os.listdir(folder):
    with open(f"{folder}/{name}") as file:
        draft = json.load(file)
    draft["status"] = "rejected"
    with open(f"{folder}/.new", "w") as file:
        file.write(json.dumps(draft, indent=2))
    os.replace(f"{folder}/.new", f"{folder}/{name}")
os.sync()
"""
_ROUNDS = 3


def run(folder, drafts="3000"):
    host = synthetic.build(folder / "host", 0, int(drafts))
    copy = shutil.copytree(host.review, folder / "copy")
    flags, ids = ("--state-dir", host.root), [path.stem for path in host.review.iterdir()]
    commands = {
        "reject": ("reject", *ids),
        "undo the rejection": ("undo",),
        "accept": ("accept", "--force", *ids),
        "undo the acceptance": ("undo",),
    }
    times = {name: [] for name in ("the bare script", *commands)}
    for _ in range(_ROUNDS):
        times["the bare script"].append(whole_process(copy, command=(sys.executable, "-c", BARE))[0])
        for name, words in commands.items():
            whole_process(*flags, "queue", "--json")
            times[name].append(whole_process(*flags, *words, "--json")[0])
    floor = median(times["the bare script"])
    print_table(
        (f"{int(drafts):,} drafts", "Seconds", "Times the bare script"),
        [(name, median(found) / 1000, median(found) / floor) for name, found in times.items()],
    )
