"""Changes to `openclaw.json`, and to the files that it includes. OpenClaw's own commands drop comments."""

import json
import time
from collections.abc import Sequence
from pathlib import Path

from reclaw_tui.model.clock import now
from reclaw_tui.model.errors import Stale, StoreError, Unreadable
from reclaw_tui.sources.openclaw.gateway import json5_edits
from reclaw_tui.sources.openclaw.gateway.json5_edits import Node
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.access import Access


class ConfigEdits:
    """They are gathered in memory until `save`. The config must have been loaded, and so be valid."""

    def __init__(self, path: Path) -> None:
        self._root = path
        self._before: dict[Path, bytes | None] = {}
        self._texts: dict[Path, str] = {}

    def set(self, keys: Sequence[str], value: object) -> None:
        path, nodes, missing = self._follow(keys)
        self._texts[path] = json5_edits.with_value(self._texts[path], nodes[-1], missing, value)

    def add_name(self, keys: Sequence[str], name: str) -> None:
        path, nodes, missing = self._follow(keys)
        if missing:
            # The list is in one of several included files, and OpenClaw joins lists.
            self.set(keys, [name])
        else:
            self._texts[path] = json5_edits.with_first(self._texts[path], nodes[-1], json.dumps(name))

    def remove(self, keys: Sequence[str], name: str = "") -> None:
        """A value, or with `name` that element of it. What this leaves quite empty goes too."""
        path, nodes, missing = self._follow(keys, into_last=bool(name))
        named = [node for node in nodes[-1].children if name and node.string == name]
        if missing or (name and not named):
            return
        *_, parent, node = lineage = nodes + named[:1]
        text = self._texts[path] = json5_edits.without(self._texts[path], parent, node)
        if len(lineage) > 2 and text[parent.value_start + 1 :].lstrip()[0] in "}]":
            self.remove(keys if name else keys[:-1])

    def _follow(self, keys: Sequence[str], into_last: bool = True) -> tuple[Path, list[Node], Sequence[str]]:
        """The file that the keys lead into, the nodes on the way in it, and the keys that it lacks."""
        path = self._root
        nodes = [self._parsed(path)]
        while True:
            include = nodes[-1].child("$include")
            if include and include.string and len(nodes[-1].children) == 1 and (keys or into_last):
                path = (path.parent / include.string).resolve()
                nodes = [self._parsed(path)]
            elif keys and (child := nodes[-1].child(keys[0])):
                nodes, keys = [*nodes, child], keys[1:]
            else:
                return path, nodes, keys

    def _parsed(self, path: Path) -> Node:
        try:
            if path not in self._texts:
                content = self._before[path] = files.read(path, follow_links=True)
                self._texts[path] = content.decode() if content and content.strip() else "{}\n"
            return json5_edits.parse(self._texts[path])
        except UnicodeDecodeError:
            raise StoreError(f"Cannot change {path}: it is not UTF-8, which OpenClaw needs.") from None
        except (Unreadable, ValueError) as error:
            raise StoreError(f"Cannot change {path}: {error}.") from None

    @property
    def changed(self) -> list[Path]:
        def is_changed(path: Path, text: str) -> bool:
            before = self._before[path] or b""
            return text.encode() != (before if before.strip() else b"{}\n")

        return [path for path, text in self._texts.items() if is_changed(path, text)]

    def save(self) -> list[Path]:
        """Returns the backups, which are made first and are as private as their originals."""
        backups = []
        for path in self.changed:
            # A config that is a link, as into a repository of dotfiles, stays one.
            target, before = path.resolve(), self._before[path]
            if files.read(target) != before:
                raise Stale(f"{path} has changed meanwhile; run this again.")
            if before is not None:
                backups.append(backup := _free_backup_name(path))
                files.create(backup, before, access=Access.of(target))
            files.write_atomically(target, self._texts[path].encode())
        return backups


def _free_backup_name(path: Path) -> Path:
    stem = f"{path.name}.reclaw-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime(now()))}"
    backup, number = path.with_name(f"{stem}.bak"), 1
    while backup.exists():
        number += 1
        backup = path.with_name(f"{stem}-{number}.bak")
    return backup
