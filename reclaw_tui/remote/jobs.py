"""This machine's side of an install and an uninstall. Each returns what `--json` prints."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reclaw_tui import __version__
from reclaw_tui.model.errors import ReclawError
from reclaw_tui.model.items import Progress
from reclaw_tui.remote import own_wheel, wheels
from reclaw_tui.remote.link import Link, Target
from reclaw_tui.storage.disk.files import cause_of
from reclaw_tui.text.phrases import counted, listed


@dataclass(frozen=True)
class Audience:
    tell: Callable[[str], None]
    follow: Callable[[Iterable[Progress]], None]


def install(
    target: Target, flags: Sequence[str], extras: Sequence[str] | None, make_link: bool, audience: Audience
) -> dict[str, Any]:
    """`flags` are for the host's `doctor`. With no `extras` given, the host keeps those that it has."""
    requirements = own_wheel.distribution().requires or []
    with Link(target, audience.tell) as link:
        greeting = link.start("install", flags=flags, link=make_link)
        machine = wheels.Machine(**greeting["machine"])
        chosen = sorted(set(greeting["extras"] if extras is None else extras))
        audience.tell(f"Fetching the wheels for {machine}.")
        try:
            with tempfile.TemporaryDirectory(prefix="reclaw-wheels-") as folder:
                fetched = wheels.fetch(machine.needs(requirements, chosen), machine, Path(folder))
                *first, last = paths = [*(wheel.path for wheel in fetched), own_wheel.pack(Path(folder))]
                size = sum(path.stat().st_size for path in paths)
                audience.tell(f"Sending {counted(len(paths), 'package')}, {size / 1e6:.0f} MB.")
                link.ask(wheels=len(paths), version=__version__, extras=chosen)
                audience.follow(_send(link, first))
                audience.tell("Checking with `reclaw doctor`.")
                report = link.send(last.read_bytes())
        except OSError as error:
            where = error.filename or tempfile.gettempdir()
            raise ReclawError(f"Cannot use {where} on this machine: {cause_of(error)}.") from None
    packages = {wheel.name: wheel.version for wheel in fetched}
    report["notes"] += _differences(packages)
    command = target.command_line("reclaw" if report["on_path"] else report["launcher"])
    known = {"host": target.host, "version": __version__, "extras": chosen, "command": command}
    return {**known, **report, "packages": packages}


def _send(link: Link, paths: Sequence[Path]) -> Iterator[Progress]:
    for done, path in enumerate(paths):
        yield Progress("sending", done, len(paths) + 1)
        link.send(path.read_bytes())


def _differences(packages: Mapping[str, str]) -> list[str]:
    here = wheels.local_versions()
    others = [f"{name} {version}" for name, version in packages.items() if here.get(name, version) != version]
    return [f"Not every version that runs here fits there, so it has {listed(others)}."] if others else []


def uninstall(target: Target, paths: Mapping[str, str], force: bool, audience: Audience) -> dict[str, Any]:
    """`paths` name the host's stores, as `leaving` reads them."""
    with Link(target, audience.tell) as link:
        return {"host": target.host, **link.start("uninstall", paths=paths, force=force)}
