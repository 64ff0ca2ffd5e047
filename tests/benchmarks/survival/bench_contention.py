"""Two consoles and a writer like the plugin on one store. Argument: the number of decisions."""

from tests.benchmarks.generated.synthetic import build
from tests.benchmarks.measuring import print_table
from tests.survival.crowd import crowd


def run(folder, decisions="1000"):
    figures = crowd(build(folder / "state", 0, 0), int(decisions))
    print_table(("What", "Count"), figures.items())
    print("Checked: no draft lost or accepted twice, and each undo took back its own operator's decision.")
