"""Which plugins an OpenClaw gateway loads, judged from its config and its files."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from reclaw_tui.model.errors import StoreError
from reclaw_tui.storage.discovery.openclaw_config import lookup, read_json5, table
from reclaw_tui.storage.discovery.places import Places, exists, expand, is_path
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.totalreclaw.settings import plugin_settings

MANIFEST = "openclaw.plugin.json"
_TOTALRECLAW = "totalreclaw"


class Duties(NamedTuple):
    captures: bool = False
    injects: bool = False


def names_in(config: Mapping[str, Any], *keys: str) -> list[str]:
    found = lookup(config, *keys)
    return [name for name in found if isinstance(name, str)] if isinstance(found, list) else []


def obstacle(config: Mapping[str, Any], plugin: str) -> str:
    """The setting that keeps a plugin from loading, if any does."""
    allowed = names_in(config, "plugins", "allow")
    causes = {
        "plugins.enabled is false": lookup(config, "plugins", "enabled") is False,
        f"plugins.deny names {plugin}": plugin in names_in(config, "plugins", "deny"),
        f"plugins.allow does not name {plugin}": allowed and plugin not in allowed,
        f"plugins.entries.{plugin}.enabled is false": (
            lookup(config, "plugins", "entries", plugin, "enabled") is False
        ),
    }
    return next((cause for cause, holds in causes.items() if holds), "")


def totalreclaw_duties(places: Places) -> Duties:
    """What TotalReClaw itself does on this host. Being named in the config is not enough to be loaded."""
    if not places.state_dir or obstacle(places.openclaw, _TOTALRECLAW):
        return Duties()
    state = places.state_dir.path
    if (manifest := _manifest(places.openclaw, state, _TOTALRECLAW)) is None:
        return Duties()
    hooks = table(places.openclaw, "plugins", "entries", _TOTALRECLAW, "hooks")
    may_inject = hooks.get("allowPromptInjection") is not False
    # The gateways that keep their state in SQLite load only what asks to be, and guard the prompt.
    if exists(state / "state/openclaw.sqlite"):
        granted = hooks.get("allowConversationAccess") is True
        asked = (
            granted or hooks.get("allowPromptInjection") is True or {"timeoutMs", "timeouts"} & hooks.keys()
        )
        if not (asked or lookup(manifest, "activation", "onStartup") is True):
            return Duties()
        may_inject = may_inject and granted
    own = plugin_settings(places, Settings())
    return Duties(own.auto_capture, own.auto_recall and may_inject)


def _manifest(config: Mapping[str, Any], state: Path, plugin: str) -> Any:
    named = [*names_in(config, "plugins", "load", "paths")]
    if isinstance(installed := lookup(config, "plugins", "installs", plugin, "installPath"), str):
        named.append(installed)
    roots = [expand(name, Path.home()) for name in named if is_path(name)]
    folders = [*(state / "extensions").glob("*"), *roots, *(root.parent for root in roots if root.is_file())]
    for path in filter(exists, (folder / MANIFEST for folder in folders)):
        with suppress(StoreError):
            if lookup(manifest := read_json5(path), "id") == plugin:
                return manifest
    return None
