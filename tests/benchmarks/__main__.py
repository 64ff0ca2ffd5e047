"""Run the benchmarks: uv run python -m tests.benchmarks [NAME [ARGUMENT...]]

Each `bench_NAME.py` has a `run(folder, *arguments)` that prints its figures. `folder` is a scratch
folder that serves as the home folder too.
"""

import compileall
import importlib
import os
import sys
import tempfile
from pathlib import Path

import reclaw_tui
from tests.support.host import FOREIGN_VARIABLES

ROOT = Path(__file__).parents[2]
NAMES = {
    path.stem.removeprefix("bench_"): ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in sorted(Path(__file__).parent.rglob("bench_*.py"))
}


def main():
    name, *arguments = sys.argv[1:] or [None]
    if name and name not in NAMES:
        sys.exit(f"There is no benchmark {name}. There are: {', '.join(NAMES)}.")
    for variable in [key for key in os.environ if key.startswith(FOREIGN_VARIABLES)]:
        del os.environ[variable]
    # An installed program has its bytecode, so the floor and we are both measured with it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    compileall.compile_dir(Path(reclaw_tui.__file__).parent, quiet=1)
    for chosen in [name] if name else NAMES:
        print(f"\n## {chosen}\n", flush=True)
        with tempfile.TemporaryDirectory(prefix="reclaw-bench-") as folder:
            os.environ.update(HOME=folder, LANG="C.UTF-8")
            importlib.import_module(NAMES[chosen]).run(Path(folder), *arguments)


main()
