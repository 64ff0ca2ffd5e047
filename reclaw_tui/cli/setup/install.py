"""`reclaw install` and `reclaw uninstall`."""

from pathlib import Path
from typing import Any

import click

from reclaw_tui.cli.agent.connect import RESTART
from reclaw_tui.cli.capture.reading import require_writable
from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option, print_json, print_table, say, tell, with_progress
from reclaw_tui.cli.setup.install_target import pass_target
from reclaw_tui.cli.setup.location import location_flags, location_paths
from reclaw_tui.model.errors import UsageError
from reclaw_tui.remote import jobs, own_wheel
from reclaw_tui.remote.link import Target
from reclaw_tui.text.phrases import listed

_AUDIENCE = jobs.Audience(tell, with_progress)
_NONE = "none"


@click.command()
@pass_target
@click.option(
    "--extras",
    metavar="NAMES",
    help=f"Such as mcp,semantic; or {_NONE}. Default: those of an earlier install.",
)
@click.option("--no-link", is_flag=True, help="Make no `reclaw` link outside the folder.")
@json_option
@pass_invocation
def install(invocation: Invocation, target: Target, extras: str | None, no_link: bool, as_json: bool) -> None:
    """Put this copy of reclaw on HOST, or upgrade the one there, and check it with `doctor`.

    The host needs only sshd, sh and Python 3.11 or later: its wheels are fetched here. Location flags name
    folders on the host, for that check.
    """
    require_writable(invocation)
    flags = location_flags(invocation, _on_host)
    report = jobs.install(target, flags, _extras(extras), not no_link, _AUDIENCE)
    if as_json:
        print_json(report)
        return
    replaced = f", in place of {report['previous_version']}" if report["previous_version"] else ""
    extra = f" with {listed(report['extras'])}" if report["extras"] else ""
    say(f"Installed reclaw {report['version']}{extra} on {target.host}{replaced}.")
    rows = {"Folder": report["folder"], "Link": report["link"], "Python": report["python"]}
    print_table([*((name, path) for name, path in rows.items() if path), *_findings(report["doctor"])])
    for note in report["notes"]:
        tell(note)
    say(f"Open the console with: {report['command']}")


def _on_host(path: Path) -> Path:
    """No shell there expands `~`, but a relative path hangs from the home folder."""
    return path.relative_to("~") if path.is_relative_to("~") else path


def _extras(given: str | None) -> list[str] | None:
    if given is None:
        return None
    names = [] if given == _NONE else [name.strip() for name in given.split(",")]
    if unknown := [name for name in names if name not in own_wheel.extras()]:
        raise UsageError(
            f"There is no extra {unknown[0]!r}. Use {listed([*own_wheel.extras(), _NONE], 'or')}."
        )
    return names


def _findings(doctor: dict[str, Any]) -> list[tuple[str, str]]:
    stores = [
        p["path"] for p in doctor["paths"] if p["exists"] and p["name"] in ("database", "drafts", "remnic")
    ]
    rows = [("Store", path) for path in stores]
    rows += [("Warning", warning) for warning in doctor["warnings"]]
    rows += [("Problem", problem) for problem in doctor["problems"]]
    if not doctor["ok"]:
        return [*rows, ("Doctor", "reclaw runs. For the problems, see `reclaw doctor` on the host.")]
    return [*rows, ("Doctor", "No problems." if stores else "No problems, and no stores yet.")]


@click.command()
@pass_target
@click.option("--force", is_flag=True, help="Go on though reclaw is running, or a store cannot be checked.")
@json_option
@pass_invocation
def uninstall(invocation: Invocation, target: Target, force: bool, as_json: bool) -> None:
    """Remove what `reclaw install` put on HOST, and reclaw's cache. Stores and settings stay.

    First it finishes any interrupted decision, and disconnects OpenClaw if that runs this copy. Location
    flags name folders on the host.
    """
    require_writable(invocation)
    report = jobs.uninstall(target, location_paths(invocation, _on_host), force, _AUDIENCE)
    if as_json:
        print_json(report)
        return
    say(f"Uninstalled reclaw from {target.host}.")
    print_table(
        [
            *(("Removed", path) for path in (*report["disconnected"], *report["removed"])),
            *(("Kept", f"{kept['path']} ({kept['name']})") for kept in report["kept"]),
        ]
    )
    for note in (*report["notes"], *[RESTART] * bool(report["disconnected"])):
        tell(note)
