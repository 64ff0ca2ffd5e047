import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging import tags
from packaging.markers import Marker
from packaging.utils import parse_wheel_filename

from tests.support.terminal import Terminal

PROJECT = Path(__file__).parent.parent


def test_the_wheel_runs_from_another_folder_with_its_styles(tmp_path):
    (wheel,) = WheelBuilder(str(PROJECT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site := tmp_path / "site")
    where = [sys.executable, "-c", "import reclaw_tui; print(reclaw_tui.__file__)"]
    assert subprocess.check_output(where, env={"PYTHONPATH": str(site)}, text=True).startswith(str(site))
    with Terminal("demo", env={"PYTHONPATH": str(site)}) as terminal:
        terminal.wait_for("╰───")


def locked_for(environment):
    """The packages that `uv run` installs: ours, and the dev group."""
    packages = tomllib.loads((PROJECT / "uv.lock").read_text())["package"]
    wanted, seen = [{"name": "reclaw-tui"}], set()
    while wanted:
        need = wanted.pop()
        if "marker" in need and not Marker(need["marker"]).evaluate(environment):
            continue
        (package,) = (
            p
            for p in packages
            if p["name"] == need["name"] and need.get("version") in (None, p.get("version"))
        )
        if (key := (need["name"], *need.get("extra", ()))) not in seen:
            seen.add(key)
            yield package
            wanted += package.get("dependencies", []) + package.get("dev-dependencies", {}).get("dev", [])
            for extra in need.get("extra", ()):
                wanted += package["optional-dependencies"][extra]


@pytest.mark.parametrize("python", [(3, 11), (3, 13)], ids=str)
@pytest.mark.parametrize(
    ("system", "machine"),
    [("darwin", "x86_64"), ("darwin", "arm64"), ("linux", "x86_64"), ("linux", "aarch64")],
)
def test_a_clone_needs_no_compiler_on_macos_13_or_musl(system, machine, python):
    musl = [f"musllinux_1_{minor}_{machine}" for minor in (1, 2)]
    platforms = list(tags.mac_platforms((13, 0), machine)) if system == "darwin" else musl
    fitting = {*tags.cpython_tags(python, None, platforms), *tags.compatible_tags(python, None, platforms)}
    version = "{}.{}.0".format(*python)
    environment = {"sys_platform": system, "platform_machine": machine, "python_full_version": version}

    def fits(wheel):
        return fitting & parse_wheel_filename(wheel["url"].rpartition("/")[2])[3]

    lacking = {p["name"] for p in locked_for(environment) if not any(map(fits, p.get("wheels", ())))}
    assert lacking == {"reclaw-tui"}
