"""Indexing transcripts, `blame`, and recording a recall. Argument: megabytes of transcripts."""

import json
import random
import subprocess
from statistics import median

from reclaw_tui.storage.discovery.search import discover
from tests.benchmarks.bench_hooks import PROMPTS, call
from tests.benchmarks.generated import synthetic
from tests.benchmarks.measuring import FLOOR, first_frame, print_table, whole_process
from tests.support.agents import ClaudeProject, ClaudeSession
from tests.support.host import write_settings
from tests.support.terminal import RECLAW

_SESSION_BYTES = 5_000_000
_ROUNDS = 9


def converse(project, number, chance):
    """It is given its memory, works with tools, and remembers one thing."""
    session = ClaudeSession(project, f"session{number}")
    if project.index.exists():
        session.load(project.index)
    output = "\n".join(synthetic.note(chance)[2] for _ in range(20))
    while not session.path.exists() or session.path.stat().st_size < _SESSION_BYTES:
        _, summary, details, commands, _ = synthetic.note(chance)
        session.say(summary).call("Bash", output, command=" ".join(commands)).say(details, "assistant")
    return session.say(f"Remember: {summary}").create(project.remember(f"note{number}", details, summary))


def run(folder, megabytes="200"):
    chance, projects = random.Random(1), [ClaudeProject(folder, f"project{number}") for number in range(10)]
    sessions = [
        converse(projects[n % 10], n, chance) for n in range(int(megabytes) * 10**6 // _SESSION_BYTES)
    ]
    cold, _, memory = whole_process("queue", "changes")
    name = json.loads(subprocess.check_output([*RECLAW, "queue", "changes", "--json"]))[0]["id"]
    whole_process("blame", name)
    size = sum(path.stat().st_size for path in discover(None).cache.iterdir())
    warm = [whole_process("blame", name)[0] / first_frame("ready", command=FLOOR)[0] for _ in range(_ROUNDS)]
    sessions[0].say("One more thing.")
    grown = whole_process("blame", name)[0]
    print_table(
        (f"{int(megabytes):,} MB of transcripts", "Measured"),
        [
            ("Indexing them (s)", cold / 1000),
            ("Memory meanwhile (MB)", memory),
            ("The caches on disk (MB)", size / 1e6),
            ("A warm `blame` (times the floor)", f"{median(warm):.2f}"),
            ("`blame` after a transcript has grown (ms)", grown),
            ("What recording adds to a hook (ms)", recording(synthetic.build(folder / "state", 1000, 0))),
        ],
    )


def recording(host):
    def hook(records):
        write_settings(f"[recalls]\nrecord = {records}\n")
        wall, answer = call(host, "before_prompt_build", {"prompt": PROMPTS[0]})
        assert answer
        return wall

    whole_process("--state-dir", host.root, "recall", "build the index")
    return median(hook("true") - hook("false") for _ in range(_ROUNDS * 7))
