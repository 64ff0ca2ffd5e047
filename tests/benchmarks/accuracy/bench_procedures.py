"""Procedures: the gate and the choice on model-labelled prompts, a large store, and the miner.

Arguments: the number of memory files (10000) and of runs (50000). With 0 0, only the prompts are scored.
"""

import json
import time
from itertools import product

from reclaw_tui.capture.procedures.body import parse_procedure, write_procedure
from reclaw_tui.model.clock import iso
from reclaw_tui.model.memories import Memory
from reclaw_tui.sources.remnic.procedures.recall import choose, starts_task
from tests.benchmarks.measuring import print_table, whole_process
from tests.support.host import DATA

_RUNS_OF_A_JOB = 100


def score_prompts(part, ranking):
    """The shares of prompts with the right gate and with the right procedures; and the wrong ones given."""
    labelled = json.loads((DATA / "procedure_prompts.json").read_text())
    procedures = [
        Memory(name, "procedure", write_procedure(parse_procedure(text)))
        for name, text in labelled["procedures"].items()
    ]
    gates = exact = found = wrong = 0
    for prompt, is_task, fitting in labelled[part]:
        opened = starts_task(prompt, ranking)
        given = {match.memory.id for match in choose(prompt, procedures, ranking, 2)} if opened else set()
        gates += opened == is_task
        exact += given == set(fitting)
        found += len(given & set(fitting))
        wrong += len(given - set(fitting))
    wanted = sum(len(fitting) for _, _, fitting in labelled[part])
    return gates / len(labelled[part]), exact / len(labelled[part]), found / wanted, wrong


def _write_memories(root, count):
    for number in range(count):
        category = "procedure" if number % 20 == 0 else "fact"
        status = "status: pending_review\n" if number % 3 == 0 else ""
        name, at = f"{category}-{1780000000000 + number}-abcd", iso(1780000000 + number * 1500)
        body = f"When you restart service {number}\n\n## Step 1\n\nDrain it\n\n## Step 2\n\nRestart it"
        path = root / f"{category}s" / at[:10] / f"{name}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"---\nid: {name}\ncategory: {category}\ncreated: {at}\n{status}---\n\n{body}\n")


def _write_runs(root, count):
    for number in range(count):
        job, at = number // _RUNS_OF_A_JOB, iso(time.time() - number % 13 * 86400)
        run = {
            "schemaVersion": 1,
            "trajectoryId": f"traj-{number}",
            "recordedAt": at,
            "sessionKey": "agent:main:main",
            "goal": f"Deploy service {job}",
            "actionSummary": f"Build the image of service {job}. Push it. Roll the deployment.",
            "observationSummary": "The health endpoint answered.",
            "outcomeKind": "failure" if number % 10 == 0 else "success",
            "outcomeSummary": "It serves the new version.",
        }
        path = root / "state/causal-trajectories/trajectories" / at[:10] / f"traj-{number}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(run))


def run(folder, memories="10000", runs="50000"):
    rows = []
    for part, ranking in product(("development", "held_out"), ("reclaw", "plugin")):
        *shares, wrong = score_prompts(part, ranking)
        rows.append((part, ranking, *(f"{share:.0%}" for share in shares), wrong))
    print_table(("Prompts", "Ranking", "Gate right", "Choice right", "Fitting given", "Wrong given"), rows)
    if not int(memories) and not int(runs):
        return
    root = folder / "remnic"
    _write_memories(root, int(memories))
    _write_runs(root, int(runs))
    commands = {
        f"list {memories} files, cold": ("queue", "--json"),
        f"list {memories} files, warm": ("queue", "--json"),
        "recall": ("procedural", "recall", "restart service 20"),
        "stats": ("procedural", "stats"),
        f"mine {runs} runs into {int(runs) // _RUNS_OF_A_JOB} candidates": ("procedural", "mine"),
        "mine them again": ("procedural", "mine"),
    }
    print_table(
        ("Command", "Wall ms", "CPU ms", "Peak MB"),
        [(name, *whole_process("--memory-dir", root, *arguments)) for name, arguments in commands.items()],
    )
