"""Fetching, on this machine, the wheels that fit another."""

import os
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from reclaw_tui.model.errors import ReclawError


class _Unreachable(ReclawError):
    """Other versions would not help."""


@dataclass(frozen=True)
class Machine:
    implementation: str
    abis: Sequence[str]
    platforms: Sequence[str]
    markers: Mapping[str, str]

    def __str__(self) -> str:
        tag = next((name for name in self.platforms if not name.startswith("linux_")), self.platforms[0])
        return f"Python {self.markers['python_version']} on {tag}"

    def needs(self, requirements: Iterable[str], extras: Iterable[str]) -> list[Requirement]:
        """Those that apply there, without their markers."""
        settings = [{**self.markers, "extra": extra} for extra in ("", *extras)]
        needed = []
        for requirement in map(Requirement, requirements):
            if not requirement.marker or any(map(requirement.marker.evaluate, settings)):
                requirement.marker = None
                needed.append(requirement)
        return needed


@dataclass(frozen=True)
class Wheel:
    path: Path
    name: str
    version: str

    @classmethod
    def at(cls, path: Path) -> "Wheel":
        name, version, *_ = parse_wheel_filename(path.name)
        return cls(path, name, str(version))

    def requirements(self) -> list[str]:
        with zipfile.ZipFile(self.path) as archive:
            (info,) = (path for path in zipfile.Path(archive).iterdir() if path.name.endswith(".dist-info"))
            return metadata.PathDistribution(info).requires or []


def fetch(wanted: Sequence[Requirement], machine: Machine, folder: Path) -> list[Wheel]:
    """All that `wanted` takes, in the versions that run here as far as those fit."""
    for pins in _preferences():
        try:
            return _complete(wanted, machine, pins, folder)
        except ReclawError as error:
            failure = error
            if isinstance(error, _Unreachable):
                break
    raise ReclawError(f"Cannot fetch the wheels for {machine}. {failure}")


def local_versions() -> dict[str, str]:
    return {name: found.version for name, found in _installed().items()}


def _installed() -> dict[str, metadata.Distribution]:
    # Reversed, so that the one which an import would find wins.
    found = reversed(list(metadata.distributions()))
    return {canonicalize_name(name): each for each in found if (name := each.metadata["Name"])}


def _preferences() -> Iterator[dict[str, str]]:
    """Every version, then those of pure Python, then none: it is mostly compiled code that does not fit."""
    yield local_versions()
    yield {
        name: found.version
        for name, found in _installed().items()
        if "-none-any" in (found.read_text("WHEEL") or "")
    }
    yield {}


def _complete(
    wanted: Sequence[Requirement], machine: Machine, pins: dict[str, str], folder: Path
) -> list[Wheel]:
    """Pip reads markers as for this machine, so it is asked again for whatever only the other one needs."""
    asked = set(map(str, wanted))
    while True:
        wheels = _download(sorted(asked), machine, pins, Path(tempfile.mkdtemp(dir=folder)))
        used, missing = _follow(wanted, wheels, machine)
        if not missing:
            return used
        if missing <= asked:
            raise ReclawError(f"Pip did not fetch {', '.join(sorted(missing))}.")
        asked |= missing


def _follow(
    wanted: Sequence[Requirement], wheels: Mapping[str, Wheel], machine: Machine
) -> tuple[list[Wheel], set[str]]:
    """The wheels that the requirements lead to, and the requirements that none meets."""
    used, missing, seen, waiting = set(), set(), set(), list(wanted)
    while waiting:
        if (requirement := waiting.pop()) in seen:
            continue
        seen.add(requirement)
        wheel = wheels.get(canonicalize_name(requirement.name))
        if wheel and requirement.specifier.contains(wheel.version, prereleases=True):
            used.add(wheel)
            waiting += machine.needs(wheel.requirements(), requirement.extras)
        else:
            missing.add(str(requirement))
    return sorted(used, key=lambda wheel: wheel.name), missing


def _download(asked: list[str], machine: Machine, pins: dict[str, str], folder: Path) -> dict[str, Wheel]:
    if not (pip := find_spec("pip")) or not pip.origin:
        raise ReclawError("This copy of reclaw lacks its dependency pip.")
    (constraints := folder / "constraints.txt").write_text("".join(f"{n}=={v}\n" for n, v in pins.items()))
    command = [
        *(sys.executable, "-P", "-m", "pip", "download", "--quiet", "--no-input", "--no-color"),
        *("--disable-pip-version-check", "--only-binary=:all:", f"--dest={folder}"),
        f"--constraint={constraints}",
        f"--python-version={'.'.join(re.findall('[0-9]+', machine.markers['python_full_version'])[:3])}",
        f"--implementation={machine.implementation}",
        *(f"--abi={abi}" for abi in machine.abis),
        *(f"--platform={platform}" for platform in machine.platforms),
        *asked,
    ]
    # In a copy that `reclaw install` made, Python does not find pip by itself.
    env = {**os.environ, "PYTHONPATH": str(Path(pip.origin).parent.parent)}
    done = subprocess.run(command, env=env, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise _failure(done.stderr)
    return {wheel.name: wheel for wheel in map(Wheel.at, folder.glob("*.whl"))}


def _failure(said: str) -> ReclawError:
    errors = re.findall("^ERROR: (No matching.*)", said, re.M) or re.findall("^ERROR: (.*)", said, re.M)
    cause = errors[0] if errors else said.strip().rpartition("\n")[2]
    # Pip concludes that an index which it cannot reach lacks the package.
    if retries := re.findall(r"Retrying .*(?:total=0|last attempt).*", said):
        return _Unreachable(f"Pip cannot reach the package index from this machine: {retries[-1]}")
    return ReclawError(f"Pip says: {cause}")
