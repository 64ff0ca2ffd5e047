"""`reclaw connect`."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

import click

from reclaw_tui.cli.capture.reading import require_writable
from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option, print_json, say, tell
from reclaw_tui.cli.setup.location import location_flags, location_paths
from reclaw_tui.model.errors import ReclawError
from reclaw_tui.remote.host.folder import Folder
from reclaw_tui.sources.openclaw.gateway.connection import Plan, plan_connection, plan_removal
from reclaw_tui.sources.openclaw.gateway.our_plugin import Launch
from reclaw_tui.storage.discovery.places import key_of
from reclaw_tui.storage.discovery.systems import CLAUDE_CODE

# A gateway that runs as a service does not share this shell's environment, and must find the same stores.
_LOCATING = (
    *("RECLAW_CONFIG", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"),
    *("OPENCLAW_HOME", "OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH"),
    *("REMNIC_MEMORY_DIR", "ENGRAM_MEMORY_DIR", "REMNIC_CONFIG_PATH", "ENGRAM_CONFIG_PATH"),
)
RESTART = "Unless the gateway reloads by itself, run `openclaw gateway restart` when it suits you."


@click.command()
@click.argument("agent", type=click.Choice(["openclaw", CLAUDE_CODE]))
@click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing.")
@click.option("--remove", is_flag=True, help="Take the plugin or the hook out again. Memory and drafts stay.")
@json_option
@pass_invocation
def connect(invocation: Invocation, agent: str, dry_run: bool, remove: bool, as_json: bool) -> None:
    """Tie an agent to the queue.

    OpenClaw gets a plugin that forwards its hooks, and offers it the tools and /reclaw. Claude Code gets a
    hook, by which its writes to memory wait in Drafts.

    The config is backed up first, and keeps its comments. The gateway is not restarted. Run this again
    after upgrading or moving reclaw.
    """
    if not dry_run:
        require_writable(invocation)
    if agent == CLAUDE_CODE:
        _connect_claude_code(invocation, dry_run, remove, as_json)
        return
    places = invocation.places
    plan = plan_removal(places) if remove else plan_connection(places, _launch(invocation))
    changed = bool(plan.written or plan.removed or plan.settings)
    if not remove and not dry_run:
        _note_for_uninstall(invocation, plan)
    backups = [] if dry_run else plan.apply()
    if as_json:
        paths = {
            "written": plan.written,
            "removed": plan.removed,
            "configs": plan.config.changed,
            "backups": backups,
        }
        _print_json(agent, dry_run, changed, paths, plan.settings, plan.notes)
        return
    for verb, done, affected in (("write", "Wrote", plan.written), ("remove", "Removed", plan.removed)):
        for path in affected:
            say(f"Would {verb} {path}" if dry_run else f"{done} {path}")
    for backup in backups:
        say(f"Backed up the config as {backup}")
    if plan.settings:
        configs = " and ".join(map(str, plan.config.changed))
        say(f"{'Would change' if dry_run else 'Changed'} {configs}: {'; '.join(plan.settings)}")
    if not changed:
        say("OpenClaw is not connected." if remove else "OpenClaw is connected already.")
    for note in plan.notes:
        tell(note)
    if changed and not dry_run:
        tell(RESTART)


def _connect_claude_code(invocation: Invocation, dry_run: bool, remove: bool, as_json: bool) -> None:
    from reclaw_tui.sources.claude_code.held.connection import Connection
    from reclaw_tui.sources.claude_code.memory_paths import home_folder

    if not (home := Path(home_folder())).is_dir():
        raise ReclawError(f"Claude Code was not found: there is no folder {home}. Start it once first.")
    old = Connection.at(home)
    new = old.with_hook([] if remove else _own_command())
    changed, notes = new != old, list(filter(None, [new.why_idle]))
    backups = new.save() if changed and not dry_run else []
    said = f"{'remove the' if remove else 'add a'} PreToolUse hook"
    if as_json:
        paths = {"written": [], "removed": [], "configs": [new.path] * changed, "backups": backups}
        _print_json(CLAUDE_CODE, dry_run, changed, paths, [said] * changed, notes)
        return
    for backup in backups:
        say(f"Backed up the settings as {backup}")
    if not changed:
        say("Claude Code is not connected." if remove else "Claude Code is connected already.")
    else:
        say(f"{'Would change' if dry_run else 'Changed'} {new.path}, to {said}.")
    if changed and not (dry_run or notes):
        notes.append(
            f"From its next session on, its writes to memory wait in {'Changes' if remove else 'Drafts'}."
        )
    for note in notes:
        tell(note)


def _print_json(
    agent: str,
    dry_run: bool,
    changed: bool,
    paths: Mapping[str, Iterable[Path]],
    settings: list[str],
    notes: list[str],
) -> None:
    named = {name: list(map(str, listed)) for name, listed in paths.items()}
    print_json(
        {
            "agent": agent,
            "dry_run": dry_run,
            "changed": changed,
            **named,
            "settings": settings,
            "notes": notes,
        }
    )


def _own_command() -> list[str]:
    # A launcher outlasts upgrades. -P keeps the gateway's working folder, where the agent may write, out of
    # Python's path, as the launcher does.
    folder = Folder.running()
    return [str(folder.launcher)] if folder else [sys.executable, "-P", "-m", "reclaw_tui"]


def _launch(invocation: Invocation) -> Launch:
    command = _own_command() + location_flags(invocation, Path.absolute)
    # Asking the very command that the plugin will run also shows that it starts.
    listing = subprocess.run([*command, "tool", "--list"], capture_output=True, text=True, check=False)
    if listing.returncode:
        cause = listing.stderr.strip().rpartition("\n")[2]
        raise ReclawError(f"The plugin could not run {' '.join(command)}: {cause}")
    return Launch(command, _locating_env(), json.loads(listing.stdout))


def _locating_env() -> dict[str, str]:
    return {name: os.environ[name] for name in _LOCATING if os.environ.get(name)}


def _note_for_uninstall(invocation: Invocation, plan: Plan) -> None:
    """`reclaw uninstall` will have neither these flags nor this environment, and must find the plugin."""
    if not (folder := Folder.running()) or not (state_dir := invocation.places.state_dir):
        return
    location = {
        "paths": location_paths(invocation, Path.absolute),
        "env": {**_locating_env(), "OPENCLAW_STATE_DIR": str(state_dir.path)},
    }
    try:
        folder.note_connection(key_of(state_dir.path), location)
    except OSError:
        plan.notes.append(
            f"You cannot write in {folder.root}, so `reclaw uninstall` will not know of this connection. "
            "Before uninstalling, run this command with --remove."
        )
