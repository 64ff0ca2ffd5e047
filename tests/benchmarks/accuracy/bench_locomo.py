"""Retrieval recall@10 on LoCoMo, through `reclaw search`. Arguments: its JSON file, and a model's folder.

LoCoMo is by Maharana et al. (ACL 2024), under CC BY-NC 4.0, and so is not in this project.
"""

import json
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean

from reclaw_tui.model.clock import iso
from tests.benchmarks.measuring import print_table
from tests.support.host import DATA, Host, write_settings
from tests.support.terminal import RECLAW


def empty_host(root):
    host = Host(root)
    host.review.mkdir(parents=True)
    shutil.copyfile(DATA / "ops-host/totalreclaw/totalreclaw.db", host.database)
    host.sql("DELETE FROM memory_records")
    host.sql("DELETE FROM session_summaries")
    return host


def load(root, conversation):
    """A record for each turn, a second apart. Returns the id of each turn's record."""
    ids = {}
    with closing(sqlite3.connect(empty_host(root).database)) as connection, connection:
        for session in filter(re.compile(r"session_\d+").fullmatch, conversation):
            start = datetime.strptime(conversation[f"{session}_date_time"], "%I:%M %p on %d %B, %Y")
            for number, turn in enumerate(conversation[session]):
                text = f"{turn['speaker']}: {turn['text']} {turn.get('blip_caption', '')}".strip()
                ids[turn["dia_id"]] = name = f"trc_{len(ids):012x}"
                at = iso(start.replace(tzinfo=UTC).timestamp() + number)
                connection.execute(
                    "INSERT INTO memory_records VALUES (?, 'outcome', ?, ?, "
                    "'[]', '[]', '[]', '', ?, '', 'manual', 0.5, ?, ?, '[]', '[]', NULL)",
                    (name, text[:180], text, session, at, at),
                )
    return ids


def questions(sample, ids):
    """Those of categories 1 to 4, each with its evidence. Some evidence is misspelt, or names no turn."""
    for entry in sample["qa"]:
        named = re.findall(r"D:?(\d+):(\d+)", " ".join(entry["evidence"]))
        evidence = {ids.get(f"D{int(session)}:{int(turn)}") for session, turn in named} - {None}
        if entry["category"] <= 4 and evidence:
            yield " ".join(entry["question"].split()), evidence


def recalls(root, asked):
    command = [*RECLAW, "--state-dir", root, "search", "-", "--json", "--limit", "10"]
    lines = "\n".join(question for question, _ in asked)
    done = subprocess.run(command, input=lines, text=True, capture_output=True, check=True)
    assert not done.stderr, done.stderr
    found = [{row["id"] for row in json.loads(line)} for line in done.stdout.splitlines()]
    return [len(top & evidence) / len(evidence) for top, (_, evidence) in zip(found, asked, strict=True)]


def run(folder, path="", model=""):
    if not path:
        print("Give the data set's path: python -m tests.benchmarks locomo LOCOMO.json [MODEL_FOLDER]")
        return
    setups = {"Text": "enabled = false"} | (
        {"With the model": f"model_dir = {json.dumps(model)}"} if model else {}
    )
    results = {}
    for number, sample in enumerate(json.loads(Path(path).read_text())):
        root = folder / f"state-{number}"
        asked = list(questions(sample, load(root, sample["conversation"])))
        results[sample["sample_id"]] = columns = []
        for setup in setups.values():
            write_settings(f"[semantic]\n{setup}")
            columns.append(recalls(root, asked))
    results["All"] = [[x for part in column for x in part] for column in zip(*results.values(), strict=True)]
    print_table(
        ("Conversation", "Questions", *(f"{name}, recall@10 %" for name in setups)),
        [(name, len(columns[0]), *(100 * mean(c) for c in columns)) for name, columns in results.items()],
    )
