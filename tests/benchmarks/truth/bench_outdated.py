"""Checking a project's memory against its code. Arguments: entries, files of code, and commits."""

import random
import time
from statistics import median

from reclaw_tui.cli.invocation import Invocation
from reclaw_tui.storage import git
from tests.benchmarks.measuring import floor_ms, print_table
from tests.support.agents import write
from tests.support.repository import CodedProject, dated


def module(number, version):
    return "".join(
        f"def step_{number}_{n}_v{version * (n == 0)}(load):\n    return load + {n}\n\n" for n in range(60)
    )


def run(folder, entries="1000", files="500", commits="300"):
    project, chance, stream = CodedProject(folder), random.Random(1), []
    for version in range(int(commits)):
        stream += [
            "commit refs/heads/work",
            f"committer ops <> {1_700_000_000 + version * 3600} +0000",
            "data 0",
        ]
        for number in chance.sample(range(int(files)), 3) if version else range(int(files)):
            stream += [f"M 644 inline src/part{number}.py", "data <<END", module(number, version), "END"]
        stream += [f"D src/part{chance.randrange(int(files))}.py"] * (version % 10 == 9)
    git.ask(project.folder, "fast-import", "--quiet", given=stream)
    project.git("symbolic-ref", "HEAD", "refs/heads/work")
    for entry in range(int(entries)):
        number = chance.randrange(int(files))
        said = f"In src/part{number}.py, call `step_{number}_{entry % 2}_v0` before the {entry}th load.\n"
        dated(write(project.memory / f"note{entry}.md", said), "2023-11-15")
    backend, times = Invocation().backend, []
    for _ in range(3):
        backend.cache.run("DELETE FROM meta WHERE key GLOB 'checked *'")
        vars(backend).pop("_code_check", None)
        started = time.perf_counter()
        list(backend.check_code())
        times.append(time.perf_counter() - started)
    started = time.perf_counter()
    list(backend.check_code())
    again = time.perf_counter() - started
    print_table(
        (f"{int(entries):,} entries, {files} files, {commits} commits", "Measured"),
        [
            ("Outdated", len(backend.context.truth.gone)),
            ("Checking them (s)", f"{median(times):.2f}"),
            ("The same, times the floor", median(times) * 1000 / floor_ms()),
            ("Finding that nothing has changed (ms)", again * 1000),
        ],
    )
    backend.close()
