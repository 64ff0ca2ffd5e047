"""What Claude Code loads in a folder."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any

from reclaw_tui.model.loading import ALWAYS, NEVER, ON_DEMAND, Load, Session
from reclaw_tui.sources.claude_code.index import INDEX
from reclaw_tui.sources.claude_code.projects import dashed
from reclaw_tui.sources.markdown.loading.disk import Disk
from reclaw_tui.sources.markdown.loading.imports import Importing, with_imports
from reclaw_tui.storage.discovery.checkouts import down_to, git_root, project_at
from reclaw_tui.storage.discovery.openclaw_config import lookup, table
from reclaw_tui.storage.discovery.places import expand, is_path
from reclaw_tui.text.phrases import abbreviated

MANAGED = Path("/etc/claude-code")
_MANAGED_SETTINGS = MANAGED / "managed-settings.json"
OF_SUBAGENTS = ("agent-memory", "agent-memory-local")
_OWN, _SHARED = "CLAUDE.md", "AGENTS.md"
_DEEPEST_IMPORT = 4
_OFF = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
_PATHS = re.compile(r"\A---\n(?:(?!---).*\n)*?paths:(.*(?:\n[ \t-].*)*?)\n(?:\w|---)")


class ClaudeSettings:
    """Of a session. Those that count most come first."""

    def __init__(self, disk: Disk, home: Path, folder: Path | None) -> None:
        own = (
            [folder / ".claude" / name for name in ("settings.local.json", "settings.json")] if folder else []
        )
        paths = (_MANAGED_SETTINGS, *own, home / "settings.json")
        self.files, self._home = {path: disk.settings(path, json.loads) for path in paths}, home
        # A checked-out project could name any folder.
        self._trusted = [path for path in paths if path not in own[1:] or path == home / "settings.json"]

    def _first(self, *keys: str, among: Iterable[Path] = ()) -> tuple[Any, str]:
        """With the file that sets it."""
        found = ((lookup(self.files[path], *keys), path) for path in among or self.files)
        return next(((value, abbreviated(path)) for value, path in found if value is not None), (None, ""))

    @property
    def why_no_memory(self) -> str:
        (is_on, where), (variable, its_file) = self._first("autoMemoryEnabled"), self._first("env", _OFF)
        if str(variable if its_file else os.environ.get(_OFF)).lower() in ("1", "true", "yes", "on"):
            return f"{_OFF} is set" + f" in {its_file}" * bool(its_file)
        return f"autoMemoryEnabled is false in {where}" * (is_on is False)

    @property
    def moved_memory(self) -> Path | None:
        moved, _ = self._first("autoMemoryDirectory", among=self._trusted)
        if isinstance(moved, str) and moved.startswith(("/", "~/")) and is_path(moved):
            return expand(moved, self._home.parent if self._home.name == ".claude" else Path.home())
        return None

    def excluding(self, path: Path) -> str:
        for file, settings in self.files.items():
            patterns = settings.get("claudeMdExcludes")
            for pattern in patterns if isinstance(patterns, list) else ():
                if any(
                    fnmatchcase(str(path), one) for one in (str(pattern), str(pattern).replace("/**/", "/"))
                ):
                    return f"claudeMdExcludes in {abbreviated(file)} names it"
        return ""

    @property
    def shared_mode(self) -> str:
        keys = ("pluginConfigs", "agents-md@builtin", "options", "instructionFiles")
        return str(self._first(*keys, among=[self._home / "settings.json"])[0])


class ClaudeLoading:
    def __init__(self, disk: Disk, session: Session, is_alone: bool) -> None:
        """If it `is_alone`, the folder was named by a flag, and nothing outside it is looked at."""
        self._disk, self._home, self._folder, self._is_alone = disk, session.home, session.folder, is_alone
        self._settings, self._seen = ClaudeSettings(disk, session.home, session.folder), set[str]()

    def __iter__(self) -> Iterator[Load]:
        home, folder = self._home, self._folder
        if not self._is_alone:
            yield from self._of(MANAGED, [_OWN], ".claude/rules", "the administrator's")
            if self._settings.files[_MANAGED_SETTINGS].get("claudeMd"):
                yield Load(_MANAGED_SETTINGS, ALWAYS, "only its setting claudeMd", is_unread=True)
            yield from self._of(home, [_OWN], "rules", "yours, for every project")
        yield from self._of_project(folder) if folder else ()
        yield from () if self._is_alone else self._memory()
        if folder:
            for path in self._disk.nested(folder, _OWN):
                why = f"when the agent reads a file in {path.parent.relative_to(folder)}"
                yield from self._file(Load(path, ON_DEMAND, why, folder, paths=why, is_indirect=True))
        for root in self._chain(folder, git_root(folder)) if folder else ():
            yield from (
                self._disk.skills(root / ".claude/skills", root)
                if root / ".claude" != home or self._is_alone
                else ()
            )
        yield from () if self._is_alone else self._disk.skills(home / "skills", home)

    def _chain(self, folder: Path, top: Path | None) -> list[Path]:
        return down_to(folder, None if self._is_alone else top)

    def _of_project(self, folder: Path) -> Iterator[Load]:
        checkout, main, mode = git_root(folder), Path(project_at(folder)), self._settings.shared_mode
        is_within = checkout is not None and checkout != main and checkout.is_relative_to(main)
        chain = self._chain(folder, Path(folder.anchor))
        names = {
            root: [_OWN, *[f".claude/{_OWN}"] * (root / ".claude" != self._home or self._is_alone)]
            for root in chain
        }
        has_own = any(
            self._disk.has(root / name) for root in chain for name in (*names[root], "CLAUDE.local.md")
        )
        takes_shared = mode == "claude-md-and-agents-md" or not (
            has_own or mode in ("claude-md", "managed-only")
        )
        for root in chain:
            why = (
                "the project's"
                if root.is_relative_to(checkout or folder)
                else "in a folder above the project"
            )
            shared = [_SHARED, f".claude/{_SHARED}"] * takes_shared
            if not (is_within and root.is_relative_to(main) and not root.is_relative_to(checkout or main)):
                yield from self._of(
                    root, [*names[root], *shared], ".claude/rules" * (len(names[root]) > 1), why
                )
            yield from self._of(root, ["CLAUDE.local.md"], "", "yours, for this project")
        for path in (root / _SHARED for root in chain if not takes_shared):
            if os.path.realpath(path) not in self._seen:
                why = "a CLAUDE.md takes its place" if has_own else f"instructionFiles is {mode}"
                yield from self._disk.found(Load(path, NEVER, why))

    def _of(self, root: Path, names: list[str], rules: str, why: str) -> Iterator[Load]:
        for name in names:
            for load in self._disk.found(Load(root / name, ALWAYS, why, root, is_managed=root == MANAGED)):
                yield from self._file(load)
        for path in self._disk.markdown_in(root / rules, root) if rules else ():
            front = _PATHS.search(self._disk.text(path))
            paths = " ".join(
                sorted(set(re.findall(r"""[^\s"',\[\]]{2,}""", front[1] if front else "")) - {"**"})
            )
            when, reason = (ON_DEMAND, f"a rule for {paths}") if paths else (ALWAYS, f"a rule, {why}")
            yield from self._file(Load(path, when, reason, root, paths=paths, is_managed=root == MANAGED))

    def _file(self, load: Load) -> Iterator[Load]:
        is_off = self._settings.shared_mode == "managed-only"
        why_not = "instructionFiles is managed-only" * is_off or self._settings.excluding(load.path)
        load = load._replace(when=NEVER, why=why_not) if why_not and not load.is_managed else load
        rules = Importing(_DEEPEST_IMPORT, partial(self._obstacle, load.root in (self._home, MANAGED)), True)
        return with_imports(self._disk, load._replace(drops_markup=True), rules, self._seen)

    def _obstacle(self, is_trusted: bool, _by: Path, path: Path) -> str:
        if not (is_trusted or self._folder is None or path.is_relative_to(self._folder)):
            state = (self._home.parent if self._home.name == ".claude" else self._home) / ".claude.json"
            projects = table(self._disk.settings(state, json.loads), "projects")
            names = (str(self._folder), project_at(self._folder))
            if not any(lookup(projects, name, "hasClaudeMdExternalIncludesApproved") for name in names):
                return "it is outside the working folder, and that has not been approved"
        return self._settings.excluding(path)

    def _memory(self) -> Iterator[Load]:
        folder, moved, off = self._folder, self._settings.moved_memory, self._settings.why_no_memory
        places = dict.fromkeys((project_at(folder), str(folder))) if folder else ()
        usual = [self._home / "projects" / dashed(place) / "memory" for place in places]
        for number, root in enumerate(dict.fromkeys(filter(None, (moved, *usual)))):
            elsewhere = (
                f"autoMemoryDirectory is {moved and abbreviated(moved)}"
                if moved
                else "its checkout's memory is used"
            )
            why_not = off or elsewhere * bool(number)
            yield Load(
                root / INDEX,
                NEVER if why_not else ALWAYS,
                why_not or "the index of its memory",
                drops_markup=True,
            )
        parents = (self._home, *([folder / ".claude"] if folder else ()))
        for kind in (parent / kind for parent in dict.fromkeys(parents) for kind in OF_SUBAGENTS):
            for name in self._disk.listing(kind)[1]:
                why = off or f"in every prompt of the subagent {name}"
                yield Load(kind / name / INDEX, NEVER if off else ON_DEMAND, why, drops_markup=True)
