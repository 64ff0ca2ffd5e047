"""How right the flags are on labelled samples: judgement [held-out|tuned|FOLDER [MODEL_FOLDER]]

The first two are in `tests/data/judgement`. A FOLDER is laid out as they are, or has such a folder as
`workspaces/` beside `public-pairs/`.
"""

import hashlib
import json
import os
import shutil
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

from reclaw_tui.review.backend import Backend
from reclaw_tui.review.deciding.triage import suggestion_for
from reclaw_tui.review.finding.query import Query
from reclaw_tui.review.judging.later_notes import later_notes
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.settings import load_settings
from reclaw_tui.workflows import capturing
from tests.support.host import write_settings

SETS = Path(__file__).parents[2] / "data" / "judgement"
REPEATS = {"similar", "duplicate"}


def is_held_out(line):
    """A line's hash puts it in one half for good."""
    return hashlib.sha256(line.encode()).digest()[0] % 2 == 1


def opened(workspace):
    backend = Backend(discover(workspaces=[workspace]), load_settings())
    backend.open()
    backend.catch_up()
    list(backend.compare_by_meaning())
    return closing(backend)


def flagged_entries(backend):
    index = backend.queues.entries
    rows = [row for row in index.table.where("status = 'accepted'") if row.folder in index.document_stores]
    return [(row, {*item.flags}) for row, item in zip(rows, index.items(rows), strict=True)]


def share(found):
    return f"{sum(found)}/{len(found)} = {sum(found) / max(len(found), 1):.2f}"


def public_pairs(folder, path, label, flags):
    """All texts of the file are one store. A flag is right on a text whose pair has the label."""
    cases = [(json.loads(line), is_held_out(line)) for line in path.read_text().splitlines()]
    texts = dict.fromkeys(case["texts"][side] for side in (0, -1) for case, _ in cases)
    (workspace := folder / path.stem).mkdir()
    (workspace / "facts.md").write_text("".join(f"- {text}\n" for text in texts))
    with opened(workspace) as backend:
        hit = {row.text for row, found in flagged_entries(backend) if found & flags}
    found = [(case["label"] == label, hit.issuperset(case["texts"])) for case, scored in cases if scored]
    precision, recall = [right for right, flag in found if flag], [flag for right, flag in found if right]
    print(f"{path.stem}: precision {share(precision)}, recall {share(recall)}")


def workspaces(folder, samples):
    labels = [json.loads(line) for line in (samples / "labels.jsonl").read_text().splitlines()]
    results = defaultdict(list)
    for name in sorted({label["workspace"] for label in labels}):
        with opened(shutil.copytree(samples / name, folder / name)) as backend:
            entries = flagged_entries(backend)
            counts = Counter(flag for _, flags in entries for flag in flags)
            print(f"{name}: {len(entries)} entries, {dict(counts)}")
            groups = {
                row.id: backend.queues.shapes.applied(row.waiting(())._replace(change="added")).group_key
                for row, _ in entries
            }
            logs = [group for group in groups.values() if group.startswith("log-")]
            print(f"  {len(logs)} log lines fold into {len(set(logs))} rows")
            own = [label for label in labels if label["workspace"] == name]
            for label in own:
                score(backend, entries, groups, label, results)
            score_repeats(backend, entries, [one for one in own if one["label"] == "duplicate"], results)
    for name, found in sorted(results.items()):
        print(f"{name}: {share(found)}")


def at(entries, place):
    start, end = place["lines"]
    return [(r, f) for r, f in entries if r.path == place["file"] and r.line <= end and r.end_line >= start]


def score_repeats(backend, entries, labels, results):
    """By pairs. A pair that is shown but not labelled counts as wrong, unless labels join its two ends."""
    keys = [row.item().key for row, _ in entries]
    links = backend.queues.statements.links_of
    shown = {frozenset((key, link.key)) for key in keys for link in links(key) if link.kind == "similar"}
    facts = {}
    for label in labels:
        sides = at(entries, label), at(entries, label["other"])
        ours, theirs = ({row.item().key for row, _ in side} for side in sides)
        is_copy = any("duplicate" in flags for side in sides for _, flags in side)
        results["repeats, recall"].append(is_copy or any(pair & ours and pair & theirs for pair in shown))
        fact = set().union(*(facts.get(key, {key}) for key in ours | theirs))
        facts |= dict.fromkeys(fact, fact)
    results["repeats, precision"] += [pair <= facts.get(min(pair), set()) for pair in shown]


def score(backend, entries, groups, label, results):
    own, kind = at(entries, label), label["label"]
    other = at(entries, label["other"]) if label.get("other") else []
    flags = {flag for _, found in own + other for flag in found}
    if kind in ("superseded", "done-todo", "conflict"):
        sections = [one for row, _ in own[:1] for one in later_notes(backend.queues, row.item())]
        file, line = label["other"]["file"], label["other"]["lines"][0]
        results["overtaken"].append(
            any(s[0].path == file and s[0].line <= line <= s[-1].end_line for s in sections)
        )
    if kind in ("expired", "conflict", "not-conflict"):
        results[kind].append(kind.removeprefix("not-") in flags)
    elif kind == "matters":
        results[kind].append(not all(groups[row.id].startswith("log-") for row, _ in own))


def backlog(folder, path):
    cases = [line.split("|") for line in path.read_text().splitlines()]
    with closing(Backend(discover(store=folder / "backlog"), load_settings())) as backend:
        backend.open()
        keys = [capturing.remember(backend, case[2], case[1]).key for case in cases]
        backend.catch_up()
        list(backend.compare_by_meaning())
        items = {item.key: item for item in backend.items("drafts", Query(), unfolded=True)}
        rejected = {
            key
            for key, item in items.items()
            if (one := suggestion_for(item, backend.queues.pending)) and one.decision == "reject"
        }
        links = {
            (key, link.key, link.kind) for key in keys for link in backend.queues.statements.links_of(key)
        }
    wanted = {"T": {"transient", "expired"}, "P": REPEATS, "C": {"conflict"}}
    for letter, what in (
        ("J", "junk suggested"),
        ("K", "good suggested"),
        ("T", "transient"),
        ("P", "paraphrases"),
        ("C", "contradictions"),
    ):
        own = [items[key] for key, case in zip(keys, cases, strict=True) if case[0] == letter]
        found = [bool(wanted[letter] & {*i.flags}) if letter in wanted else i.key in rejected for i in own]
        print(f"{what}: {share(found)}; flagged conflict: {sum('conflict' in item.flags for item in own)}")
    # A flag may have come from another draft than the one that the label names.
    origins = {key: keys[int(case[3]) - 1] for key, case in zip(keys, cases, strict=True) if any(case[3:])}
    for letter, kind in (("P", "similar"), ("C", "conflict")):
        own = [key for key, case in zip(keys, cases, strict=True) if case[0] == letter]
        right = share([(key, origins.get(key), kind) in links for key in own])
        strays = sum(
            origins.get(a, a) != origins.get(b, b) for a, b, found in links if found == kind and a < b
        )
        print(f"{kind} to the labelled draft: {right}; pairs on different facts: {strays}")
    noisy = sum("noise" in items[key].flags for key, case in zip(keys, cases, strict=True) if case[0] != "J")
    print(f"noise on any draft but junk: {noisy}")


def run(folder, samples="held-out", model=None):
    os.environ["RECLAW_NOW"] = "2026-12-25T12:00:00Z"
    samples = SETS / samples if samples in ("tuned", "held-out") else Path(samples)
    write_settings(f'[semantic]\nmodel_dir = "{model}"' if model else "")
    if (samples / "public-pairs").is_dir():
        for name, label, flags in (
            ("mquake", "conflict", {"conflict"}),
            ("sick", "conflict", {"conflict"}),
            ("stsb", "duplicate", REPEATS),
        ):
            public_pairs(folder, samples / f"public-pairs/{name}.jsonl", label, flags)
        samples /= "workspaces"
    workspaces(folder, samples)
    backlog(folder, samples / "backlog.txt")
