"""The labelled pairs, judged as the product would judge them."""

import json
from collections import Counter

from reclaw_tui.model.records import Record
from reclaw_tui.signals.claims import claim_of
from reclaw_tui.signals.relation import compare
from tests.support.host import DATA

FILES = ("pairs.jsonl", "more-pairs.jsonl", "later-pairs.jsonl", "attribute-pairs.jsonl")


def load(name):
    """The label and the two records of each pair. A side may have its own category, and commands."""
    pairs = map(json.loads, (DATA / name).read_text("utf-8").splitlines())
    return [(pair["label"], *(_record(pair["category"], pair[side]) for side in "ab")) for pair in pairs]


def _record(category, side):
    return Record(**{"category": category, **side, "commands": tuple(side.get("commands", ()))})


def judge(first, second):
    """Two records are compared only if a key of one finds the other."""
    ours, theirs = claim_of(first), claim_of(second)
    meet = set(ours.keys()[1]) & set(theirs.keys()[0])
    return compare(ours, theirs).relation.value if meet else "independent"


def tally(pairs):
    """How often each label got each verdict, with either record as the newcomer."""
    return Counter((label, judge(*records)) for label, a, b in pairs for records in ((a, b), (b, a)))


def rate(counts, label, verdict):
    return counts[label, verdict] / max(
        1, sum(count for (given, _), count in counts.items() if given == label)
    )
