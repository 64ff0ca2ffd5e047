"""A home with many projects of Claude Code's. Arguments: projects, and entries in each."""

import random
import shutil
import timeit
from statistics import median

from reclaw_tui.storage.discovery.agent_homes import with_agents
from reclaw_tui.storage.discovery.search import discover
from tests.benchmarks.bench_console import FIRST_ROW, STARTS, WHOLE_SCREEN
from tests.benchmarks.generated.synthetic import note
from tests.benchmarks.measuring import FLOOR, first_frame, floor_ms, print_table, whole_process
from tests.support.agents import ClaudeProject


def run(folder, projects="200", entries="100"):
    places = discover(folder)
    nothing = median(timeit.repeat(lambda: with_agents(places, [folder]), number=1, repeat=STARTS))
    chance = random.Random(1)
    for number in range(int(projects)):
        project = ClaudeProject(folder, f"project{number}")
        for entry in range(int(entries)):
            _, summary, details, *_ = note(chance)
            project.remember(f"note{entry}", details, summary)
    search = whole_process("search", "restart")[0] / 1000
    shutil.rmtree(discover().cache)
    first_look = whole_process("queue", "changes", "--json")[0] / 1000

    def over_floor(shown):
        ratios = (first_frame(shown)[0] / first_frame("ready", command=FLOOR)[0] for _ in range(STARTS))
        return f"{median(ratios):.2f}"

    print_table(
        (f"{int(projects)} projects, {int(projects) * int(entries):,} entries", "Measured"),
        [
            ("Finding no agent (ms)", f"{nothing * 1000:.2f}"),
            ("The first look (s)", first_look),
            ("The same, times the floor", first_look * 1000 / floor_ms()),
            ("A first search, against the first look", f"{search / first_look:.2f}"),
            ("First rows, warm (times the floor)", over_floor(FIRST_ROW)),
            ("Keys are answered, warm (times the floor)", over_floor(WHOLE_SCREEN)),
        ],
    )
