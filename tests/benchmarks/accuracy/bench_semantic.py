"""Search by meaning: paraphrases, synonyms and speed. Arguments: a model's folder, and records to time."""

import random
import time
from contextlib import closing
from statistics import median

import numpy as np

from reclaw_tui.model.clock import DAY, iso
from reclaw_tui.recall.index import fts
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.settings import Settings
from reclaw_tui.workflows.recalling.recaller import Recaller
from tests.benchmarks.accuracy.bench_locomo import empty_host
from tests.benchmarks.bench_recall import QUERIES
from tests.benchmarks.generated import synthetic
from tests.benchmarks.measuring import print_table

# Each query, and the record that it should find. They were written before any result was seen.
PROBES = {
    "who do I phone when the building loses electricity": (
        "Call facilities on extension 4410 during a power cut"
    ),
    "which coffee does the boss like": "Our manager drinks a double espresso",
    "where are the spare notebooks stored": "Extra laptops are kept in the basement cupboard",
    "how long do we hold on to customer invoices": "Client bills are retained for seven years",
    "the website feels sluggish for people in Asia": "Pages load slowly from Tokyo and Singapore",
    "what happens when somebody quits the company": "Offboarding: revoke a departing employee's accounts",
    "is it too hot in the data centre": "Server room temperature reached 35 degrees after the cooling broke",
    "our newsletters end up in junk": "Outgoing marketing mail is flagged as spam",
    "cloud spending is too high": "The AWS bill doubled and exceeds our budget",
    "how do visitors get online": "The guest wifi network is called Lobby",
}
SYNC = ("when is the team sync?", "morning standup at 10am")
OTHERS = 200


def opened(root, model, **given):
    settings = Settings(given={"semantic.model_dir": model, **given})
    recaller = Recaller(discover(root), settings)
    for _ in recaller.index.follow():
        pass
    return closing(recaller)


def store_with(root, texts):
    """These among the others, all of any age up to two years."""
    host, chance = empty_host(root), random.Random(1)
    notes = [synthetic.note(chance)[1:3] for _ in range(OTHERS)] + [(text, text) for text in texts]
    for number, (summary, details) in enumerate(notes):
        host.add_record(f"trc_{number}", summary, details, at=iso(time.time() - chance.uniform(1, 700) * DAY))
    return root


def rank_of(recaller, query, text):
    titles = [match.document.title for match in recaller.answers.rank(query, OTHERS * 2)]
    return titles.index(text) + 1 if text in titles else "not found"


def paraphrases(root, model):
    rows = []
    for query, text in PROBES.items():
        assert not set(fts.terms(query)) & set(fts.terms(text)), query
    for synonyms in (True, False):
        with opened(root, model, **{"recall.synonyms": synonyms}) as recaller:
            list(recaller.answers.meaning.build())
            rows.append([rank_of(recaller, *pair) for pair in (*PROBES.items(), SYNC)])
        with opened(root, model, **{"recall.synonyms": synonyms, "semantic.enabled": False}) as recaller:
            rows.append([rank_of(recaller, *pair) for pair in (*PROBES.items(), SYNC)])
    header = ("Rank for", "Model and synonyms", "Synonyms", "Model", "Neither")
    print_table(header, zip((*PROBES, SYNC[0]), *rows, strict=True))
    print(f"{rows[0][:-1].count(1)} of {len(PROBES)} paraphrases rank first.\n")


def speed(root, model, records):
    """The records are real and so is the query's vector. The records' vectors are random."""
    with opened(synthetic.build(root, records, drafts=0).root, model) as recaller:
        meaning, cache, chance = recaller.answers.meaning, recaller.cache, np.random.default_rng(1)
        next(progress for progress in meaning.build() if progress.total)
        with cache.writing():
            for (doc,) in cache.run("DELETE FROM unembedded RETURNING doc"):
                meaning.vectors.add(doc, chance.normal(size=(1, meaning.vectors.space.dimensions)))
        recaller.answers.ask("warm up")
        rows = []
        for query in QUERIES:
            rows.append([f"`{query}`"])
            for by_meaning in (False, True):
                # A new query each time, so that the model runs each time.
                rows[-1].append(median(cpu_ms(recaller, query + "?" * n, by_meaning) for n in range(7)))
    print_table((f"A warm query over {records:,} random vectors", "Text, CPU ms", "With the model"), rows)


def cpu_ms(recaller, query, by_meaning):
    start = time.process_time()
    recaller.answers.ask(query, by_meaning=by_meaning)
    return (time.process_time() - start) * 1000


def run(folder, model="", records="100000"):
    if not model:
        print("Give a model's folder: python -m tests.benchmarks semantic MODEL_FOLDER [RECORDS]")
        return
    paraphrases(store_with(folder / "probes", [*PROBES.values(), SYNC[1]]), model)
    if int(records):
        speed(folder / "large", model, int(records))
