"""One OpenClaw home: its state folder, its config, and what that says about the two plugins."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reclaw_tui.storage.discovery.openclaw_config import broken, load_config, table
from reclaw_tui.storage.discovery.places import Place, exists, expand, is_path

_CONFIG_NAMES = ("openclaw.json", "clawdbot.json")


def variable(*names: str) -> tuple[str, str] | None:
    """The first of these that is set, with its value. OpenClaw counts JavaScript's blanks as unset."""
    values = ((name, os.environ.get(name, "").strip()) for name in names)
    return next(((name, value) for name, value in values if value not in ("", "undefined", "null")), None)


def _moved(user_home: Path) -> Path:
    moved = variable("OPENCLAW_HOME")
    return expand(moved[1], user_home) if moved else user_home


def default_state_dir(home: Path) -> Path:
    legacy = exists(home / ".clawdbot") and not exists(home / ".openclaw")
    return home / (".clawdbot" if legacy else ".openclaw")


def state_dir_of(user_home: Path, whose: str = "") -> Place:
    home = _moved(user_home)
    if named := variable("OPENCLAW_STATE_DIR"):
        return Place(expand(named[1], home), named[0])
    why = "OPENCLAW_HOME" if variable("OPENCLAW_HOME") else f"OpenClaw's default{whose}"
    return Place(default_state_dir(home), why)


@dataclass(frozen=True)
class OpenClawHome:
    # The home of the user that the agent runs as. The plugins' default paths hang from it.
    user_home: Path
    state_dir: Place
    # With --state-dir, no default path outside that folder is used.
    confined: bool = False
    config_path: Path | None = None
    config: dict[str, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def at(cls, state_dir: Path, user_home: Path) -> "OpenClawHome":
        return cls._loaded(user_home, Place(state_dir, "--state-dir"), None, confined=True)

    @classmethod
    def of_user(cls, user_home: Path, whose: str = "") -> "OpenClawHome":
        home, state_dir = _moved(user_home), state_dir_of(user_home, whose)
        config = variable("OPENCLAW_CONFIG_PATH", "OPENCLAW_ENGRAM_CONFIG_PATH")
        return cls._loaded(user_home, state_dir, expand(config[1], home) if config else None, confined=False)

    @classmethod
    def _loaded(
        cls, user_home: Path, state_dir: Place, named: Path | None, *, confined: bool
    ) -> "OpenClawHome":
        candidates = [named] if named else [state_dir.path / name for name in _CONFIG_NAMES]
        path = next(filter(exists, candidates), None)
        return cls(user_home, state_dir, confined, path, load_config(path, state_dir.path) if path else {})

    @property
    def plugin_settings(self) -> dict[str, Any]:
        # The plugin's README shows `plugins.totalreclaw`, which OpenClaw refuses. Both are read.
        documented = table(self.config, "plugins", "totalreclaw")
        entry = table(self.config, "plugins", "entries", "totalreclaw", "config")
        return {**documented, **table(documented, "config"), **entry}

    @property
    def remnic_settings(self) -> dict[str, Any]:
        entries = table(self.config, "plugins", "entries")
        return table(entries, "openclaw-remnic", "config") or table(entries, "openclaw-engram", "config")

    def has_plugin(self, *names: str) -> bool:
        return any(name in table(self.config, "plugins", "entries") for name in names)

    def configured(self, settings: dict[str, Any], key: str, source: Path | None = None) -> Place | None:
        value = settings.get(key)
        if not isinstance(value, str) or not value.strip():
            return None
        if not is_path(value):
            raise broken(source or self.config_path or self.state_dir.path, f"its {key} cannot be a path")
        return Place(expand(value, self.user_home), f"{key} in {source or self.config_path}")

    def default(self, relative: str, plugin: str) -> Place:
        """A plugin's folder in the state folder if it is there, else where the plugin would put it."""
        inside = self.state_dir.path / relative
        plugins_own = self.user_home / ".openclaw" / relative
        if self.confined or exists(inside) or inside == plugins_own:
            return Place(inside, f"{plugin}'s place in the state folder")
        return Place(plugins_own, f"{plugin}'s default")
