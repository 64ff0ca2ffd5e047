"""What approving a write to a skill would do, by Hermes's own rules. Its names are checked, never trusted."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

import yaml

from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.sources.hermes.pending import Comparison, Inapplicable, Unknown, require_known, text_in
from reclaw_tui.sources.hermes.skills import SKILL, Skills
from reclaw_tui.storage.discovery.places import is_path
from reclaw_tui.storage.disk.json_files import JsonObject
from reclaw_tui.text.phrases import listed, quoted

# By its action, the field that holds its new text.
WRITTEN = {"create": "content", "edit": "content", "patch": "new_string", "write_file": "file_content"}
_ACTIONS = (*WRITTEN, "delete", "remove_file")
_TEXTS = ("action", "name", "category", "content", "old_string", "new_string", "file_path", "file_content")
_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,63}")
_SUBFOLDERS = ("assets", "references", "scripts", "templates")
_LONGEST_TEXT, _LONGEST_DESCRIPTION = 100_000, 1024


def changes_of(payload: JsonObject, skills: Skills) -> list[FileChange]:
    """Raises Inapplicable."""
    require_known(payload, *_TEXTS, "absorbed_into", "replace_all")
    action, name, *_ = [text_in(payload, field) for field in (*_TEXTS, "absorbed_into")]
    if action not in _ACTIONS:
        raise Unknown(f"reclaw does not know its action {action}")
    try:
        return list(_changes(action, name or "", payload, skills))
    except Unreadable as error:
        raise Inapplicable(f"a file of the skill cannot be read ({error})") from None


def comparisons_of(changes: list[FileChange]) -> list[Comparison]:
    def shown(side: bytes | None) -> str | None:
        return None if side is None else side.decode(errors="replace")

    return [Comparison(change.path, shown(change.before), shown(change.after)) for change in changes]


def _changes(action: str, name: str, payload: JsonObject, skills: Skills) -> Iterator[FileChange]:
    folder = skills.folder_of(name)
    if action == "create":
        parts = [*filter(None, [(payload.get("category") or "").strip()]), name]
        if folder or not all(map(_NAME.fullmatch, parts)):
            raise Inapplicable(f"there is a skill {name} already" if folder else "Hermes allows no such name")
        folder = "/".join(parts)
    elif folder is None and any(skills.folder_of(name, root) for root in skills.external):
        raise Unknown("its skill is in skills.external_dirs")
    elif folder is None:
        raise Inapplicable(f"there is no skill {quoted(name)} in this profile")
    if action == "delete":
        yield from _deletion(name, folder, (payload.get("absorbed_into") or "").strip(), skills)
        return
    own = _file_in(payload, action)
    path = f"{folder}/{own}"
    if not (skills.root / path).resolve().is_relative_to(skills.root.resolve()):
        raise Inapplicable("a link leads it out of the skills folder")
    before = skills.read(path)
    if before is None and action in ("patch", "remove_file"):
        raise Inapplicable(f"the skill has no {own}")
    if action == "remove_file":
        yield skills.removal(path, before or b"")
    elif (text := payload.get(WRITTEN[action])) is None:
        raise Inapplicable("it has no text")
    else:
        text = _patched(before or b"", payload) if action == "patch" else text
        _require_valid(text, own == SKILL)
        yield skills.writing(path, before, text.encode())


def _file_in(payload: JsonObject, action: str) -> str:
    named = payload.get("file_path")
    if action in ("create", "edit") or (action == "patch" and not named) or named == SKILL:
        return SKILL
    parts = PurePosixPath(named or "").parts
    if len(parts) < 2 or parts[0] not in _SUBFOLDERS or ".." in parts or not is_path(str(named)):
        raise Inapplicable(f"its file is not under {listed(_SUBFOLDERS, 'or')}")
    return "/".join(parts)


def _patched(before: bytes, payload: JsonObject) -> str:
    try:
        text, old = before.decode().replace("\r\n", "\n"), payload.get("old_string") or ""
    except UnicodeDecodeError:
        raise Inapplicable("the file that it patches is not UTF-8 text") from None
    if not old or old not in text:
        raise Inapplicable(
            f"{quoted(old)} is not in the file word for word, though Hermes may match it loosely"
        )
    if text.count(old) > 1 and not payload.get("replace_all"):
        raise Inapplicable(f"{quoted(old)} is in the file more than once")
    return text.replace(old, payload["new_string"])


def _require_valid(text: str, is_skill: bool) -> None:
    if len(text) > _LONGEST_TEXT:
        raise Inapplicable(f"the file would be over Hermes's limit of {_LONGEST_TEXT:,} characters")
    if not is_skill:
        return
    found = re.match(r"(?s)\ufeff?---(.*?)\n---\s*\n\s*\S", text)
    try:
        front = yaml.safe_load(found[1]) if found else None
    except (yaml.YAMLError, ValueError, RecursionError):
        front = None
    if not (isinstance(front, dict) and {"name", "description"} <= front.keys()):
        raise Inapplicable(f"{SKILL} would lack a name, a description or a body")
    if not isinstance(front["description"], str) or len(front["description"]) > _LONGEST_DESCRIPTION:
        raise Inapplicable(f"its description is not a text of at most {_LONGEST_DESCRIPTION:,} characters")


def _deletion(name: str, folder: str, heir: str, skills: Skills) -> Iterator[FileChange]:
    if skills.is_pinned(name):
        raise Inapplicable("the skill is pinned")
    if heir and (heir == name or skills.folder_of(heir) is None):
        raise Inapplicable(f"there is no other skill {quoted(heir)} to have taken it in")
    for path in sorted((skills.root / folder).rglob("*")):
        if path.is_symlink() or not path.is_dir():
            relative = path.relative_to(skills.root).as_posix()
            yield skills.removal(relative, skills.read(relative) or b"")
