"""Our hook in Claude Code's settings: putting it there, and taking it out."""

import json
import shlex
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import ReclawError, Unreadable
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.json_files import parse_object

_EVENT, _TOOLS, _PATIENCE = "PreToolUse", "Write|Edit|MultiEdit", 10
# To Claude Code the status 2 means "block", and a reclaw that is broken or gone must block nothing.
_END = f" hook {_EVENT} || true"


def _is_ours(hook: object) -> bool:
    command = hook.get("command") if isinstance(hook, dict) else None
    return isinstance(command, str) and "reclaw" in command and command.endswith(_END)


def _groups_in(settings: dict[str, Any]) -> list[Any]:
    hooks = settings.get("hooks", {})
    if not isinstance(hooks, dict) or not isinstance(groups := hooks.get(_EVENT, []), list):
        raise Unreadable("its hooks are not in the form that Claude Code documents")
    return groups


def _hooks_of(group: object) -> list[Any]:
    return group["hooks"] if isinstance(group, dict) and isinstance(group.get("hooks"), list) else []


class Connection(NamedTuple):
    path: Path
    content: bytes | None
    settings: dict[str, Any]

    @classmethod
    def at(cls, home: Path) -> "Connection":
        """Raises ReclawError if the settings cannot be read."""
        path = home / "settings.json"
        try:
            content = files.read(path, follow_links=True)
            _groups_in(settings := dict(parse_object(content)) if content and content.strip() else {})
        except Unreadable as error:
            raise ReclawError(f"Cannot use {path}: {error}. Nothing was changed.") from None
        return cls(path, content, settings)

    @property
    def commands(self) -> list[list[str]]:
        """Of our hooks."""
        hooks = (hook for group in _groups_in(self.settings) for hook in _hooks_of(group))
        return [shlex.split(hook["command"].removesuffix(_END)) for hook in hooks if _is_ours(hook)]

    @property
    def why_idle(self) -> str:
        """If the hook is there, and yet holds nothing back."""
        if self.commands and not Path(self.commands[0][0]).exists():
            return f"The hook in {self.path} names a reclaw that is gone. Run: reclaw connect claude-code"
        is_off = self.commands and self.settings.get("disableAllHooks") is True
        return f"disableAllHooks is set in {self.path}, so no write is held back." * bool(is_off)

    def with_hook(self, command: Sequence[str]) -> "Connection":
        """With a blank command, without ours."""
        if self.commands == [list(command)] * bool(command):
            return self
        groups = []
        for group in _groups_in(self.settings):
            others = [hook for hook in _hooks_of(group) if not _is_ours(hook)]
            groups += [group] if others == _hooks_of(group) else [group | {"hooks": others}] * bool(others)
        ours = {"type": "command", "command": shlex.join(command) + _END, "timeout": _PATIENCE}
        groups += [{"matcher": _TOOLS, "hooks": [ours]}] * bool(command)
        hooks = {
            name: own
            for name, own in (self.settings.get("hooks", {}) | {_EVENT: groups}).items()
            if own or name != _EVENT
        }
        settings = {
            name: own for name, own in (self.settings | {"hooks": hooks}).items() if own or name != "hooks"
        }
        return self._replace(settings=settings)

    def _encoded(self) -> bytes:
        """In their owner's own layout, if a backup has the very same settings."""
        for backup in sorted(self.path.parent.glob("settings.json.reclaw-*.bak"), reverse=True):
            with suppress(Unreadable):
                if (content := files.read(backup)) and parse_object(content) == self.settings:
                    return content
        return (json.dumps(self.settings, indent=2, ensure_ascii=False) + "\n").encode(
            errors="backslashreplace"
        )

    def save(self) -> list[Path]:
        """Returns the backup, if there was anything to back up."""
        stamp = "".join(filter(str.isdigit, iso(now())))
        names = (self.path.with_name(f"settings.json.reclaw-{stamp}{f'-{n}' * bool(n)}.bak") for n in count())
        backup = next(name for name in names if not name.exists())
        try:
            if self.content is not None:
                files.create(backup, self.content)
            files.write_atomically(self.path.resolve(), self._encoded())
        except OSError as error:
            raise ReclawError(f"Cannot write {self.path}: {files.cause_of(error)}.") from None
        return [backup] * (self.content is not None)
