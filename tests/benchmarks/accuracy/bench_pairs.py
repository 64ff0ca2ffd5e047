"""How well conflicts, duplicates and independent texts are told apart, and at what cost."""

import random
import time

from reclaw_tui.model.records import Record
from reclaw_tui.signals.pairs.claims import claim_of, fingerprint_of
from tests.benchmarks.generated.synthetic import note
from tests.benchmarks.measuring import print_table
from tests.support import pairs


def run(folder, records=10_000):
    rows = []
    for name in pairs.FILES:
        labelled = pairs.load(name)
        counts = pairs.tally(labelled)
        rates = (("conflict", "conflict"), ("independent", "conflict"), ("duplicate", "duplicate"))
        wrong = counts["conflict", "duplicate"] + counts["independent", "duplicate"]
        rows.append((name, len(labelled), *(100 * pairs.rate(counts, *rate) for rate in rates), wrong))
    header = ("conflicts found, %", "independent called conflict, %", "duplicates found, %")
    print_table(("file", "pairs", *header, "wrongly called duplicate"), rows)

    chance = random.Random(1)
    notes = (note(chance) for _ in range(int(records)))
    made = [Record(*fields[:3], commands=tuple(fields[3]), files=tuple(fields[4])) for fields in notes]
    rows = []
    for function in (claim_of, fingerprint_of):
        start = time.process_time()
        for record in made:
            function(record)
        rows.append((f"{function.__name__}, CPU µs", (time.process_time() - start) / len(made) * 1e6))
    rows.append(("keys filed", sum(len(claim_of(record).keys()[0]) for record in made) / len(made)))
    print_table(("per record", "mean"), rows)
