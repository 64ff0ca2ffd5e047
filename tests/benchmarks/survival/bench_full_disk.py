"""Deciding on a real disk with less and less room: a small tmpfs, so it needs root."""

import json
import os
import shutil
import subprocess
from collections import Counter
from contextlib import contextmanager, suppress

from tests.benchmarks.measuring import print_table
from tests.support import host as sample
from tests.support.host import Host
from tests.support.terminal import RECLAW
from tests.survival import checks, scenes

ROOM = range(0, 400_000, 5 * 4096)
ACCEPTED = (sample.DRAIN, scenes.SYNCED, sample.BUFFER, sample.EXPIRING)
COLUMNS = ("Runs", "Could list", "All decided", "Refused, naming the cause", "Failures")


def run(folder):
    (disk := folder / "disk").mkdir()
    mounting = subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk], capture_output=True)
    if mounting.returncode:
        print("Skipped: mounting a tmpfs needs root on Linux.")
        return
    try:
        places = {"the store": (disk, folder / "roomy"), "the cache": (folder / "roomy", disk)}
        results = {name: measure(disk, *where) for name, where in places.items()}
    finally:
        subprocess.run(["umount", disk], check=True)
    print_table(
        ("Short of room", *COLUMNS), [(name, *(r[c] for c in COLUMNS)) for name, r in results.items()]
    )


def measure(disk, stores, caches):
    counts = Counter()
    for room in ROOM:
        host = scenes.furnish(Host.sample(stores / "state"))
        environment = {**os.environ, "XDG_CACHE_HOME": str(caches / "cache")}

        def reclaw(*words, host=host, environment=environment):
            command = [*RECLAW, "--state-dir", host.root, *words]
            return subprocess.run(command, env=environment, capture_output=True, text=True)

        reclaw("defer", sample.VENDOR)
        before = checks.visible(host)
        with filled(disk, room):
            listing, deciding = reclaw("queue"), reclaw("accept", "--force", *ACCEPTED)
        named = "Traceback" not in deciding.stderr and any(
            cause in deciding.stderr for cause in ("no space left", "disk is full")
        )
        counts.update(["Runs", *["Could list"] * (sample.DRAIN in listing.stdout)])
        counts[COLUMNS[2] if deciding.returncode == 0 else COLUMNS[3] if named else "Failures"] += 1
        if lost := left_after_undo(host, before, reclaw):
            counts["Failures"] += 1
            print(f"With {room:,} bytes: {lost}")
        shutil.rmtree(host.root)
        shutil.rmtree(caches / "cache")
    return counts


def left_after_undo(host, before, reclaw):
    if any(step["action"] == "accept" for step in json.loads(reclaw("log", "--json").stdout)):
        reclaw("undo")
    checks.assert_sound(host, state := checks.visible(host))
    return checks.differences(state, before)


@contextmanager
def filled(disk, room):
    filler = disk / "filler"
    with suppress(OSError):
        filler.write_bytes(bytes(8 << 20))
    os.truncate(filler, filler.stat().st_size - room)
    yield
    filler.unlink()
