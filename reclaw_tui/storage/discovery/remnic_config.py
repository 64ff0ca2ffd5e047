"""Remnic's own rules for finding its settings and its memory folder."""

from pathlib import Path
from typing import Any

from reclaw_tui.storage.discovery.openclaw_config import lookup, read_json5, table
from reclaw_tui.storage.discovery.openclaw_home import OpenClawHome, variable
from reclaw_tui.storage.discovery.places import Place, exists, expand

IN_STATE_DIR = "workspace/memory/local"


def find_remnic(host: OpenClawHome) -> tuple[Place, dict[str, Any]]:
    """The memory folder, and the settings that go with it."""
    hosted = host.configured(host.remnic_settings, "memoryDir")
    if host.confined:
        return hosted or host.default(IN_STATE_DIR, "Remnic"), host.remnic_settings
    home = host.user_home
    config_path, own_settings = _own_config(home)
    named = variable("REMNIC_MEMORY_DIR", "ENGRAM_MEMORY_DIR")
    default = host.default(IN_STATE_DIR, "Remnic")
    standalone = (Place(home / name / "memory", "Remnic's default") for name in (".remnic", ".engram"))
    # A Remnic that runs inside OpenClaw does not look in the folders of the standalone one.
    in_openclaw = host.has_plugin("openclaw-remnic", "openclaw-engram")
    place = (
        _active_space(host)
        or (Place(expand(named[1], home), named[0]) if named else None)
        or hosted
        or host.configured(own_settings, "memoryDir", config_path)
        or next((place for place in standalone if exists(place.path) and not in_openclaw), default)
    )
    return place, {**own_settings, **host.remnic_settings}


def _own_config(home: Path) -> tuple[Path | None, dict[str, Any]]:
    named = variable("REMNIC_CONFIG_PATH", "ENGRAM_CONFIG_PATH")
    candidates = [
        *([expand(named[1], home)] if named else []),
        *(Path(f"{name}.config.json").absolute() for name in ("remnic", "engram")),
        *(home / ".config" / name / "config.json" for name in ("remnic", "engram")),
    ]
    path = next(filter(exists, candidates), None)
    config = read_json5(path) if path else {}
    return path, table(config, "remnic") or table(config, "engram") or table(config)


def _active_space(host: OpenClawHome) -> Place | None:
    path = host.user_home / ".config/engram/spaces/manifest.json"
    manifest = read_json5(path) if exists(path) else {}
    spaces, active = lookup(manifest, "spaces"), lookup(manifest, "activeSpaceId")
    for space in spaces if active and isinstance(spaces, list) else ():
        if lookup(space, "id") == active:
            return host.configured(space, "memoryDir", path)
    return None
