"""The recall hook as a whole process, and 20 message hooks at once. Argument: records."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from reclaw_tui.storage.totalreclaw.buffers import Buffers
from tests.benchmarks.generated import synthetic
from tests.benchmarks.measuring import print_table, whole_process
from tests.support.host import hook_failures
from tests.support.terminal import RECLAW

PROMPTS = (
    "nginx is failing",
    "Debug why the postgres replica falls behind on db-17",
    "Investigate why the redis exporter keeps leaking memory after a restart",
    "Fix my sourdough loaf",
)
ROUNDS, WRITERS = 7, 20
KEY = "agent:main:main"


def call(host, name, event):
    """The wall milliseconds, and the answer. A detached worker does the work, so CPU time would miss it."""
    start = time.perf_counter()
    done = subprocess.run(
        [*RECLAW, "--state-dir", host.root, "hook", name],
        input=json.dumps({"event": event, "ctx": {"sessionKey": KEY}}).encode(),
        capture_output=True,
        check=True,
    )
    return (time.perf_counter() - start) * 1000, json.loads(done.stdout)


def recall_row(host, label, prompt, rounds=ROUNDS):
    times, answers = zip(
        *(call(host, "before_prompt_build", {"prompt": prompt}) for _ in range(rounds)), strict=True
    )
    return label, round(median(times)), round(max(times)), f"{sum(map(bool, answers))} of {rounds}"


def run(folder, records="100000"):
    host = synthetic.build(folder / "state", int(records), drafts=0)
    rows = [recall_row(host, "Cold index", PROMPTS[0], 1)]
    whole_process("--state-dir", host.root, "recall", "finish the index")
    time.sleep(2)
    rows += [recall_row(host, f"`{prompt}`", prompt) for prompt in PROMPTS]
    host.add_record("trc_new", "A record that the index lacks", "It was written by another program.")
    rows.append(recall_row(host, "Lagging index", PROMPTS[0], 1))
    print_table(("Prompt", "Median wall ms", "Worst", "Blocks given"), rows)
    print(f"{len(hook_failures())} of them failed or overran.")

    texts = [f"Message number {number}." for number in range(WRITERS)]
    events = ({"message": {"role": "user", "content": text}} for text in texts)
    with ThreadPoolExecutor(WRITERS) as pool:
        slowest = max(
            ms for ms, _ in pool.map(lambda event: call(host, "before_message_write", event), events)
        )

    def kept():
        stored = Buffers(host.root / "totalreclaw/state/sessions").load(Buffers.path_of(KEY))
        return sum(f"user\n{text}" in stored.value.texts for text in texts) if stored else 0

    at_exit = kept()
    time.sleep(3)
    print(f"{WRITERS} message hooks at once took {slowest:.0f} ms.")
    print(f"The buffer held {at_exit} of their messages as they exited, and {kept()} in the end.")
    assert kept() == WRITERS
