"""The homes of Claude Code, Hermes, Codex and Gemini CLI, in the shapes that those programs write."""

import json
import re
import shutil

from tests.support.host import DATA


def write(path, text):
    """By a rename, which gives a new stamp however coarse the clock."""
    path.parent.mkdir(parents=True, exist_ok=True)
    (staged := path.with_name(".staged")).write_bytes(text if isinstance(text, bytes) else text.encode())
    staged.replace(path)
    return path


def tree(root):
    """Every file under it, but for the locks."""
    paths = (path for path in root.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {str(path.relative_to(root)): path.read_bytes() for path in paths}


class ClaudeProject:
    def __init__(self, home, name="shop_api"):
        self.folder = home / name
        self.folder.mkdir(parents=True, exist_ok=True)
        self.sessions = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(self.folder))
        self.memory = self.sessions / "memory"
        self.index = self.memory / "MEMORY.md"

    def topic(self, name, text, description="A note"):
        front = f"name: {name}\ndescription: {description}\nmetadata:\n  type: project"
        return write(
            self.memory / f"{name}.md", f"---\n{front}\n  modified: 2026-11-20T10:00:00.000Z\n---\n\n{text}\n"
        )

    def remember(self, name, text, hook="see the file"):
        lines = self.index.read_text() if self.index.exists() else ""
        path = self.topic(name, text)
        write(self.index, f"{lines}- [{name}]({name}.md) — {hook}\n")
        return path


class HermesHome:
    def __init__(self, root):
        self.root, self.memory = root, root / "memories/MEMORY.md"

    @classmethod
    def sample(cls, root):
        shutil.copytree(DATA / "hermes/before", root)
        return cls(root)

    def remember(self, *texts):
        write(self.memory, "\n§\n".join(texts))

    @property
    def texts(self):
        return self.memory.read_text().split("\n§\n")

    def propose(self, name, /, subsystem="memory", at=1.79e9, **payload):
        record = {
            "id": name,
            "subsystem": subsystem,
            "summary": "a write",
            "created_at": at,
            "payload": payload,
        }
        return write(self.root / f"pending/{subsystem}/{name}.json", json.dumps(record))


def codex_summary(home, *tips, root="memories"):
    if not (config := home / ".codex/config.toml").exists():
        write(config, "features.memories = true\n")
    bullets = "".join(f"- {tip}\n" for tip in tips)
    return write(
        home / f".codex/{root}/memory_summary.md", f"v1\n\n## User Profile\n\n## General Tips\n\n{bullets}"
    )


def gemini_memory(home, project, text):
    project.mkdir(exist_ok=True)
    write(home / ".gemini/projects.json", json.dumps({"projects": {str(project): "slug"}}))
    return write(home / ".gemini/tmp/slug/memory/MEMORY.md", f"# Project Memory\n- {text}\n")


class Agents:
    """The commands that an operator runs on such a home."""

    def __init__(self, reclaw):
        self._reclaw = reclaw

    def __call__(self, *arguments):
        return self._reclaw(*arguments)

    def entries(self, source):
        return self("list", "--filter", f"source:{source}", "--limit", "1000", "--json").json

    def waiting(self, pane="changes"):
        return self("queue", pane, "--json").json

    def changes(self):
        return sorted((row["change"], row["text"]) for row in self.waiting())

    def keep_all(self):
        if waiting := self.waiting():
            assert self("accept", "--force", *(row["id"] for row in waiting)).code == 0

    def entry(self, source, words):
        (found,) = (row for row in self.entries(source) if words in row["text"])
        return found

    def flags(self):
        return {row["text"]: row["flags"] for row in self("audit", "--json").json}


class ClaudeSession:
    """A transcript, in the shape that Claude Code writes. Each line is a minute after the last."""

    def __init__(self, project, name, hour=10):
        self.path, self._hour, self._count = project.sessions / f"{name}.jsonl", hour, 0
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._cwd = str(project.folder)

    def _add(self, kind, **fields):
        self._count += 1
        row = {
            "type": kind,
            "timestamp": f"2026-11-20T{self._hour:02}:{self._count % 60:02}:00Z",
            "cwd": self._cwd,
        }
        with self.path.open("a") as file:
            file.write(json.dumps(row | fields) + "\n")
        return self

    def say(self, text, role="user", **fields):
        return self._add(role, message={"role": role, "content": text}, **fields)

    def load(self, *paths):
        files = [{"path": str(path), "content": path.read_text()} for path in paths]
        return self._add("attachment", attachment={"type": "instructions", "files": files})

    def call(self, tool, output="Done.", result=None, failed=False, **given):
        name = f"call{self._count}"
        self.say([{"type": "tool_use", "id": name, "name": tool, "input": given}], "assistant")
        answer = {"type": "tool_result", "tool_use_id": name, "content": output, "is_error": failed}
        return self.say([answer], toolUseResult=result or {})

    def create(self, path):
        """The file is there already, as the call would have left it."""
        return self.call("Write", result={"type": "create"}, file_path=str(path), content=path.read_text())

    def edit(self, path, old, new):
        original = path.read_text()
        write(path, original.replace(old, new))
        return self.call(
            "Edit", result={"originalFile": original}, file_path=str(path), old_string=old, new_string=new
        )
