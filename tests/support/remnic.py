"""Remnic's files, written as it writes them."""

import json

from reclaw_tui.model.clock import DAY, iso, now
from tests.support.host import DATA

EXPECTED = json.loads((DATA / "expected/remnic.json").read_text())

# Items of the sample.
GATEWAY, QUARANTINED = "procedure-1793534369610-9qft", "procedure-1795089565558-p6cu"
PARTIAL = "procedure-1795910382779-08fk"
WRAPPED, ODD_FACT = "preference-1796039951376-v073", "fact-1795780754415-ogdt"
PAIR, OLDER, NEWER = "f004cbb9a754e9b661603c16", "fact-1794743953402-ddwv", "fact-1795867152389-4e03"
PATTERN = "preference-1795607959480-78ns"

STEPS = "\n\n## Step 1\n\nBuild it\n\n## Step 2\n\nShip it"


def add_memory(host, name, body, path="", category="fact", **header):
    fields = {"id": name, "category": category, "created": "2026-11-30T00:00:00.000Z", **header}
    lines = "".join(f"{key}: {value}\n" for key, value in fields.items())
    folder = "procedures" if category == "procedure" else "facts"
    return host.add_memory(path or f"{folder}/2026-11-30/{name}.md", f"---\n{lines}---\n\n{body}\n")


def add_runs(
    host, goal, outcomes, action="Drain the node. Restart the service.", store="", first=0, **fields
):
    for number, outcome in enumerate(outcomes, first):
        name, at = f"{goal.split()[0].lower()}-{number:03}", iso(now() - DAY + number)
        run = {
            "schemaVersion": 1,
            "trajectoryId": name,
            "recordedAt": at,
            "sessionKey": "agent:main:main",
            "goal": goal,
            "actionSummary": action,
            "observationSummary": "It answered.",
            "outcomeKind": outcome,
            "outcomeSummary": "Done.",
            **fields,
        }
        host.add_memory(
            f"{store}state/causal-trajectories/trajectories/{at[:10]}/{name}.json", json.dumps(run)
        )


def configure(host, **settings):
    config = {"plugins": {"entries": {"openclaw-remnic": {"config": settings}}}}
    (host.root / "openclaw.json").write_text(json.dumps(config))


def header_of(path):
    lines = path.read_text().split("---\n")[1].splitlines()
    return {key: value.strip() for key, _, value in (line.partition(":") for line in lines)}
