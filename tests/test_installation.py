import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from tests.support.terminal import Terminal

PROJECT = Path(__file__).parent.parent


def test_the_wheel_runs_from_another_folder_with_its_styles(tmp_path):
    (wheel,) = WheelBuilder(str(PROJECT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site := tmp_path / "site")
    where = [sys.executable, "-c", "import reclaw_tui; print(reclaw_tui.__file__)"]
    assert subprocess.check_output(where, env={"PYTHONPATH": str(site)}, text=True).startswith(str(site))
    with Terminal("demo", env={"PYTHONPATH": str(site)}) as terminal:
        terminal.wait_for("│ journald fills /var on app-2")
