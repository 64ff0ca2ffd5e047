"""Connecting OpenClaw to the queue, taking that back, and checking on it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from reclaw_tui.model.errors import Refused, StoreError
from reclaw_tui.sources.openclaw.gateway.config_edits import ConfigEdits
from reclaw_tui.sources.openclaw.gateway.our_plugin import PLUGIN, Launch, PluginFolder
from reclaw_tui.storage.discovery.openclaw_config import lookup, table
from reclaw_tui.storage.discovery.openclaw_plugins import names_in, obstacle, totalreclaw_duties
from reclaw_tui.storage.discovery.places import Places, exists
from reclaw_tui.storage.disk import files

_ENTRY = ("plugins", "entries", PLUGIN)
_ALLOW = ("plugins", "allow")
_ACCESS = (*_ENTRY, "hooks", "allowConversationAccess")
_AGAIN = "Run `reclaw connect openclaw`."


@dataclass
class Plan:
    """What connecting or removing changes. Making it writes nothing."""

    folder: PluginFolder
    config: ConfigEdits
    written: dict[Path, bytes] = field(default_factory=dict)
    removed: list[Path] = field(default_factory=list)
    # Each change to the config, in words.
    settings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def apply(self) -> list[Path]:
        """Returns the backups. The config never names a plugin that is not there."""
        try:
            for path, content in self.written.items():
                files.write_atomically(path, content)
            backups = self.config.save()
            if self.removed:
                self.folder.remove()
        except OSError as error:
            raise StoreError(f"Cannot write {error.filename}: {files.cause_of(error)}.") from None
        return backups


def _blank_plan(places: Places) -> Plan:
    if not places.state_dir or not exists(places.state_dir.path):
        raise Refused("No OpenClaw home was found. Name it with --state-dir DIR, before the command.")
    folder = PluginFolder(places.state_dir.path)
    if folder.is_foreign():
        raise Refused(f"{folder.root} was not installed by reclaw; move it away first.")
    return Plan(folder, ConfigEdits(places.openclaw_config or places.state_dir.path / "openclaw.json"))


def plan_connection(places: Places, launch: Launch) -> Plan:
    plan, config = _blank_plan(places), places.openclaw
    plan.written = plan.folder.outdated(launch)
    for keys in (_ACCESS, (*_ENTRY, "enabled")):
        if lookup(config, *keys) is not True:
            plan.config.set(keys, True)
            plan.settings.append(f"set {'.'.join(keys)} to true")
    # An empty list allows every plugin, and naming ours would shut out the others.
    if (allowed := names_in(config, *_ALLOW)) and PLUGIN not in allowed:
        plan.config.add_name(_ALLOW, PLUGIN)
        plan.settings.append(f"add {PLUGIN} to plugins.allow")
    kept = {"plugins": {key: lookup(config, "plugins", key) for key in ("enabled", "deny")}}
    if cause := obstacle(kept, PLUGIN):
        plan.notes.append(f"The gateway will not load the plugin while {cause}.")
    plan.notes += _limits(places)
    if places.state_dir and places.state_dir.path.stat().st_uid != os.geteuid():
        plan.notes.append(
            f"The hooks run as the gateway's user, who must be able to run {launch.command[0]}."
        )
    return plan


def plan_removal(places: Places) -> Plan:
    plan, allowed = _blank_plan(places), names_in(places.openclaw, *_ALLOW)
    plan.removed = plan.folder.present()
    if lookup(places.openclaw, *_ENTRY) is not None:
        plan.config.remove(_ENTRY)
        plan.settings.append(f"remove {'.'.join(_ENTRY)}")
    if set(allowed) == {PLUGIN}:
        plan.notes.append(
            f"plugins.allow still names {PLUGIN}, since an empty list would allow every plugin."
        )
    elif PLUGIN in allowed:
        plan.config.remove(_ALLOW, PLUGIN)
        plan.settings.append(f"remove {PLUGIN} from plugins.allow")
    if plan.settings and not plan.config.changed:
        plan.notes.append(f"A file that the config includes names {PLUGIN}; {' and '.join(plan.settings)}.")
        plan.settings = []
    return plan


def plugin_program(places: Places) -> Path | None:
    """What the installed plugin runs."""
    launch = PluginFolder(places.state_dir.path).launch() if places.state_dir else None
    return Path(str(launch.command[0])) if launch else None


def _limits(places: Places) -> Iterator[str]:
    """What the operator has set up, that keeps part of the plugin idle."""
    duties, tools = totalreclaw_duties(places), table(places.openclaw, "tools")
    if left := " and ".join(["capture"] * duties.captures + ["the recall of records"] * duties.injects):
        yield f"TotalReClaw is active, so the hooks leave {left} to it."
    if lookup(places.openclaw, *_ENTRY, "hooks", "allowPromptInjection") is False:
        yield f"Nothing is recalled while {'.'.join(_ENTRY)}.hooks.allowPromptInjection is false."
    named = names_in(tools, "allow")
    offered = {PLUGIN, f"{PLUGIN}_*", "group:plugins", "*"} & {*named, *names_in(tools, "alsoAllow")}
    if (named or tools.get("profile", "full") != "full") and not offered:
        yield f'To offer the agent the tools, add "{PLUGIN}" to tools.{"allow" if named else "alsoAllow"}.'


@dataclass
class ConnectionCheck:
    connected: bool = False
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def check_connection(places: Places) -> ConnectionCheck:
    """For `doctor`. A host that was never connected has nothing wrong with it."""
    if not places.state_dir:
        return ConnectionCheck()
    folder = PluginFolder(places.state_dir.path)
    if not folder.present() and lookup(places.openclaw, *_ENTRY) is None:
        return ConnectionCheck()
    problems, warnings = [], list(_limits(places))
    if not (launch := folder.launch()):
        problems.append(f"The OpenClaw plugin in {folder.root} is missing or damaged. {_AGAIN}")
    elif not os.access(str(launch.command[0]), os.X_OK):
        problems.append(f"The OpenClaw plugin runs {launch.command[0]}, which is gone. {_AGAIN}")
    elif outdated := folder.outdated(launch):
        if missing := [path for path in outdated if not exists(path)]:
            problems.append(f"The OpenClaw plugin lacks {missing[0]}. {_AGAIN}")
        else:
            warnings.append(f"The OpenClaw plugin in {folder.root} is not this version's. {_AGAIN}")
    if cause := obstacle(places.openclaw, PLUGIN):
        problems.append(f"OpenClaw does not load our plugin, as {cause}.")
    elif lookup(places.openclaw, *_ACCESS) is not True:
        problems.append(f"OpenClaw blocks our recall, as {'.'.join(_ACCESS)} is not true. {_AGAIN}")
    return ConnectionCheck(not problems, problems, warnings)
