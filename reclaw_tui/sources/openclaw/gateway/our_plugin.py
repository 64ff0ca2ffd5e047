"""The files of our OpenClaw plugin."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from reclaw_tui import __version__
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.storage.discovery.openclaw_plugins import MANIFEST
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.json_files import dump_object, parse_object

PLUGIN = "reclaw"
_SHIPPED = Path(__file__).with_name("plugin")
_LAUNCH = "connection.json"


@dataclass(frozen=True)
class Launch:
    """How the plugin starts reclaw, and the tools that it offers."""

    command: Sequence[str] = ()
    env: Mapping[str, str] | None = None
    tools: Sequence[Mapping[str, Any]] = ()


def _contents(launch: Launch) -> dict[str, bytes]:
    manifest = {
        "id": PLUGIN,
        "name": PLUGIN,
        "description": "Captures into a review queue, and recalls what an operator accepted.",
        "version": __version__,
        "activation": {"onStartup": True},
        "contracts": {"tools": [f"{PLUGIN}_{tool['name']}" for tool in launch.tools]},
        "skills": ["./skills"],
        "configSchema": {"type": "object", "additionalProperties": False, "properties": {}},
    }
    package = {
        "name": PLUGIN,
        "version": __version__,
        "private": True,
        "type": "module",
        "openclaw": {"extensions": ["./index.js"]},
    }
    # The manifest comes last, so that a gateway never finds half a plugin.
    return {
        _LAUNCH: dump_object(asdict(launch)),
        "index.js": (_SHIPPED / "index.js").read_bytes(),
        f"skills/{PLUGIN}/SKILL.md": (_SHIPPED / "SKILL.md").read_bytes(),
        "package.json": dump_object(package),
        MANIFEST: dump_object(manifest),
    }


class PluginFolder:
    def __init__(self, state_dir: Path) -> None:
        self.root = state_dir / "extensions" / PLUGIN

    def launch(self) -> Launch | None:
        """As installed; None if that is missing or damaged."""
        with suppress(Unreadable, TypeError, KeyError):
            launch = Launch(**parse_object(files.read(self.root / _LAUNCH) or b""))
            if isinstance(launch.command, list) and launch.command and _contents(launch):
                return launch
        return None

    def is_foreign(self) -> bool:
        """Whether something else of this name is installed."""
        script = self._read(self.root / "index.js") or b""
        ours = (self.root / _LAUNCH).exists() or b"reclaw connect openclaw" in script
        return self.root.is_symlink() or ((self.root / MANIFEST).exists() and not ours)

    def outdated(self, launch: Launch) -> dict[Path, bytes]:
        wanted = {self.root / name: content for name, content in _contents(launch).items()}
        return {path: content for path, content in wanted.items() if self._read(path) != content}

    def present(self) -> list[Path]:
        return [path for name in reversed(_contents(Launch())) if (path := self.root / name).exists()]

    def remove(self) -> None:
        """Only our own files. A folder that holds others stays."""
        for path in self.present():
            path.unlink()
        for folder in (self.root / "skills" / PLUGIN, self.root / "skills", self.root):
            with suppress(OSError):
                folder.rmdir()

    @staticmethod
    def _read(path: Path) -> bytes | None:
        with suppress(Unreadable):
            return files.read(path)
        return None
