"""The labelled pairs, judged as the product would judge them."""

import json
from collections import Counter
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

from reclaw_tui.model.records import Record
from reclaw_tui.model.statements import Origin
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.recall.index.record_index import RecordIndex
from reclaw_tui.recall.index.statements import statement_of
from reclaw_tui.review.judging.comparing import Comparing
from reclaw_tui.review.judging.subjects import Subjects
from tests.support.host import DATA

FILES = ("pairs.jsonl", "more-pairs.jsonl", "later-pairs.jsonl", "attribute-pairs.jsonl")


def load(name):
    """The label and the two records of each pair. A side may have its own category, and commands."""
    pairs = map(json.loads, (DATA / name).read_text("utf-8").splitlines())
    return [(pair["label"], *(_record(pair["category"], pair[side]) for side in "ab")) for pair in pairs]


def _record(category, side):
    return Record(**{"category": category, **side, "commands": tuple(side.get("commands", ()))})


def judge(first, second):
    """The first is a new record, and the second one that is stored. Both sets of rules judge them."""
    records = {
        "old": replace(second, id="old"),
        "new": replace(first, id="new"),
    }
    stores = SimpleNamespace(records=records, drafts=None)
    with closing(Cache(None)) as cache:
        statements = (index := RecordIndex(cache, stores)).statements
        for name, record in records.items():
            statements.put(key := f"record:{name}", [statement_of(key, record, Origin.RECORD, 0.0, name)])
        list(Comparing(cache, statements, Subjects(index, stores)).steps())
        kinds = {link.kind.replace("original", "duplicate") for link in statements.links_of("record:new")}
    return next((kind for kind in ("conflict", "duplicate") if kind in kinds), "independent")


def tally(pairs):
    """How often each label got each verdict, with either record as the newcomer."""
    return Counter((label, judge(*records)) for label, a, b in pairs for records in ((a, b), (b, a)))


def rate(counts, label, verdict):
    return counts[label, verdict] / max(
        1, sum(count for (given, _), count in counts.items() if given == label)
    )
