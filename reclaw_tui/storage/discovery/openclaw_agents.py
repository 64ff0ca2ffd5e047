"""The agents of a host, with the workspace and time zone of each."""

import os
import re
from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import Path
from typing import Any

from reclaw_tui.storage.discovery.openclaw_config import lookup, table
from reclaw_tui.storage.discovery.openclaw_home import variable
from reclaw_tui.storage.discovery.places import Places, exists, expand, is_path

MAIN = "main"


@dataclass(frozen=True, slots=True)
class Agent:
    id: str
    workspace: Path
    # Where its sessions are, in the older form and in the newer. Either may be absent.
    session_index: Path
    database: Path
    # An IANA name; blank for the host's zone.
    zone_name: str = ""
    heartbeat_prompt: str = ""
    # `bootstrapMaxChars` and `bootstrapTotalMaxChars`, if they are set.
    injected_chars: int | None = None
    injected_total: int | None = None
    # False where `contextInjection` is `never`.
    injects: bool = True

    @property
    def zone(self) -> tzinfo | None:
        """None is the host's zone, which OpenClaw also uses in place of a name that it does not know."""
        from zoneinfo import ZoneInfo

        try:
            return ZoneInfo(self.zone_name) if self.zone_name else None
        except (KeyError, ValueError, OSError):
            return None

    def local(self, moment: float) -> datetime:
        return datetime.fromtimestamp(moment, self.zone)


def find_agents(places: Places) -> list[Agent]:
    """Those in the config and those that have a folder, the default one first. None without OpenClaw."""
    if places.state_dir is None:
        return []
    host = _Host(places, places.state_dir.path, confined=places.state_dir.why == "--state-dir")
    roster = _roster(places.openclaw)
    on_disk = sorted(name for name in _subfolders(host.state / "agents") if name == _normal_id(name))
    default = next((name for name, entry in roster.items() if entry.get("default") is True), None)
    default = default or next(iter(roster), MAIN)
    names = dict.fromkeys((default, *roster, *on_disk))
    has_default = len(roster) < 2 or lookup(places.openclaw, "agents", "ownership") != "explicit"
    return [host.agent(name, roster.get(name, {}), default=has_default and name == default) for name in names]


def _normal_id(name: object) -> str:
    return re.sub(r"[^a-z0-9_-]+", "-", str(name).strip().lower()).strip("-")[:64] or MAIN


def _roster(config: Any) -> dict[str, dict[str, Any]]:
    listed = lookup(config, "agents", "list")
    entries = [(lookup(entry, "id"), entry) for entry in listed] if isinstance(listed, list) else []
    entries += table(config, "agents", "entries").items()
    return {_normal_id(name): entry for name, entry in entries if name and isinstance(entry, dict)}


def _subfolders(folder: Path) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            return [entry.name for entry in entries if entry.is_dir()]
    except OSError:
        return []


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) and "\0" not in value else ""


@dataclass(frozen=True, slots=True)
class _Host:
    places: Places
    state: Path
    confined: bool

    @property
    def home(self) -> Path:
        return self.state.parent if self.state.name.startswith((".openclaw", ".clawdbot")) else Path.home()

    def path(self, value: object) -> Path | None:
        if not (text := _text(value)) or not is_path(text):
            return None
        # In a copy of a state folder, what the config puts in the original means the copy's own.
        inside = re.fullmatch(r"(?:~|/.*?)/\.(?:openclaw|clawdbot)/(.+)", text)
        if self.confined and inside and exists(self.state / inside[1]):
            return self.state / inside[1]
        return expand(text, self.home)

    def agent(self, name: str, entry: dict[str, Any], *, default: bool) -> Agent:
        defaults = table(self.places.openclaw, "agents", "defaults")
        limit, total = (
            value if isinstance(value := entry.get(key, defaults.get(key)), int) and value > 0 else None
            for key in ("bootstrapMaxChars", "bootstrapTotalMaxChars")
        )
        prompt = lookup(entry, "heartbeat", "prompt") or lookup(defaults, "heartbeat", "prompt")
        return Agent(
            name,
            self.path(entry.get("workspace")) or self._workspace(name, defaults, default=default),
            *self._session_stores(name, entry),
            zone_name=_text(defaults.get("userTimezone")),
            heartbeat_prompt=_text(prompt),
            injected_chars=limit,
            injected_total=total,
            injects=entry.get("contextInjection", defaults.get("contextInjection")) != "never",
        )

    def _workspace(self, name: str, defaults: dict[str, Any], *, default: bool) -> Path:
        shared = self.path(defaults.get("workspace"))
        if default:
            return shared or self._built_in_workspace()
        own = self.state / f"workspace-{name}"
        return shared / name if shared and (exists(shared / name) or not exists(own)) else own

    def _built_in_workspace(self) -> Path:
        own = self.state / "workspace"
        if self.confined:
            return own
        if named := variable("OPENCLAW_WORKSPACE_DIR"):
            return Path(named[1]).absolute()
        # Older versions keep it under ~/.openclaw wherever the state folder is.
        profile = self.state.name.removeprefix(".openclaw") if self.state.name.startswith(".openclaw") else ""
        older = self.home / ".openclaw" / f"workspace{profile}"
        return older if exists(older) and not exists(own) else own

    def _session_stores(self, name: str, entry: dict[str, Any]) -> tuple[Path, Path]:
        folder = self.state / "agents" / name
        index = folder / "sessions" / "sessions.json"
        database = folder / "agent" / "openclaw-agent.sqlite"
        if not exists(database) and (moved := self.path(entry.get("agentDir"))):
            database = moved / database.name
        store = self.path(_text(lookup(self.places.openclaw, "session", "store")).replace("{agentId}", name))
        if store is None or store == index or not store.name:
            return index, database
        if store.suffix == ".sqlite":
            return index, store
        if store.parts[-4:] == index.parts[-4:]:
            return store, store.parent.parent / "agent" / database.name
        stem = database.stem if store.name == index.name else store.stem
        own = store.with_name(f"{stem}.{name}.sqlite")
        return store, own if exists(own) else store.with_name(f"{stem}.sqlite")
