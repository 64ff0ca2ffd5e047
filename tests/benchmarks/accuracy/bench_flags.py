"""How often the flags are wrong on model-labelled lines, and what they cost.

The argument is the megabytes of the hostile line. The rules have since been tuned on `later.tsv` too.
"""

import time
from collections import defaultdict

from reclaw_tui.model.records import Draft, Record
from reclaw_tui.signals.flags import inspect, inspect_draft
from reclaw_tui.signals.rules import Rules
from reclaw_tui.text.secrets.finding import redact
from tests.benchmarks.measuring import print_table
from tests.support.flag_corpus import TOKENS, WRONG_ON_ORDINARY, filled, labelled, lines

HOSTILE = ("a", "password=", "password for ", "://a:", "eyJ", "mysql ", "-----BEGIN " + "PRIVATE KEY-----")


def cpu_seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def scores(part, cases):
    results = defaultdict(list)
    for label, text in cases:
        flags = {finding.flag for finding in inspect(filled(text), Rules())}
        right = not flags & WRONG_ON_ORDINARY if label == "ordinary" else label in flags
        results[label].append(right)
        if not right:
            print(f"wrong, {part}, {label}: {text}")
    return [
        (part, label, len(rights), sum(rights), 100 * sum(rights) / len(rights))
        for label, rights in results.items()
    ]


def run(folder, megabytes="10"):
    ordinary = lines("ordinary.txt")
    tuned = [("ordinary", line) for line in ordinary] + labelled("labelled.tsv")
    tuned += [("secret", f"Use {token} there") for token in TOKENS]
    rows = scores("tuned on", tuned) + scores("written later, since tuned on", labelled("later.tsv"))
    print_table(("Part", "Label", "Lines", "Right", "%"), rows)

    rows = []
    for name, source in (("operations notes", ordinary[79:99]), ("the whole corpus", ordinary)):
        drafts = [
            Draft(
                "",
                Record("procedure", line, " ".join((source * 2)[index + 1 : index + 14])[: 500 - len(line)]),
            )
            for index, line in enumerate(source)
        ]
        times = [min(cpu_seconds(inspect_draft, draft, Rules()) for _ in range(5)) for draft in drafts]
        rows.append((name, 1e6 * sum(times) / len(times)))
    print_table(("A 500-byte draft made of", "CPU µs to inspect"), rows)

    size = int(float(megabytes) * 1e6)
    rows = [
        (repr(unit), *(1000 * cpu_seconds(redact, unit * (n // len(unit))) for n in (size // 10, size)))
        for unit in HOSTILE
    ]
    print_table(("One line, repeating", "CPU ms to redact a tenth", f"and {megabytes} MB"), rows)
