"""A host's stores, read and written the way its plugins would, without reclaw's code."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.storage.discovery.places import HISTORY, data_folder
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.hook_files import log_path
from reclaw_tui.storage.settings import settings_path

DATA = Path(__file__).parent.parent / "data"
NOW = "2026-12-01T12:00:00.000Z"

# Items of the sample. The first three drafts are the top of the list.
DRAIN, VENDOR, PIN = "draft_336ed7866525", "draft_38ac9bc39fc0", "draft_ece210b983e0"
MARKUP, RISKY, SECRET = "draft_1f3d89771a01", "draft_2442cbcda79e", "draft_95fd9e736436"
STANDUP, FRIDAYS, JOURNALD = "draft_3bf93c652179", "draft_f1a9ad39905d", "draft_8f9ff8ca3958"
DOCKER_MERGE = "draft_5f98baf248ea"
TAKEN_ID, TAKEN_KEY, GRAFANA = "draft_f0fb91057f9b", "draft_d22086347832", "draft_47391085ed68"
BUFFER = "agent:main:slack:channel:C042"
EXPIRING = "procedure-1795953566571-78mi"
MINED_DEPLOY, WRITTEN_DEPLOY = "procedure-1795910382779-pqi7", "procedure-1795867167584-8tin"
PORT_OLD, PORT_NEW = "trc_4405cb48cb34", "trc_229a0f992464"
DOCKER_OLD, DOCKER_NEW = "trc_7b0f8a7c39cb", "trc_7675fe8c0eb0"

_APPEND_ONLY = ("-version.log", "-ledger.jsonl")
# How the variables start that would lead a run to this machine's own agents and settings.
FOREIGN_VARIABLES = ("OPENCLAW_", "REMNIC_", "ENGRAM_", "RECLAW_", "XDG_", "SUDO_", "LC_", "LCM_")
FOREIGN_VARIABLES += ("CLAUDE", "CODEX_", "GEMINI_", "HERMES_")


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def write_settings(text):
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    settings_path().write_text(text)


class Host:
    def __init__(self, root):
        self.root = root
        self.database = root / "totalreclaw/totalreclaw.db"
        self.review = root / "totalreclaw/review"
        self.history = data_folder() / HISTORY
        self.memory = root / "workspace/memory/local"

    @classmethod
    def sample(cls, root):
        shutil.copytree(DATA / "ops-host", root)
        host = cls(root)
        path = host.draft_path(SECRET)
        path.write_text(path.read_text().replace("<password>", "-".join(("example", "pass", "1"))))
        return host

    def places(self):
        """With its history inside it, so that one copy or one change of owner covers both."""
        self.history = self.root / "history" / HISTORY
        return replace(discover(self.root), history=self.history)

    def log_sql(self, statement, *parameters):
        return self.sql(statement, *parameters, database=self.history)

    def sql(self, statement, *parameters, database=None):
        with closing(sqlite3.connect(database or self.database, isolation_level=None)) as connection:
            connection.row_factory = sqlite3.Row
            return [dict(row) for row in connection.execute(statement, parameters)]

    def record(self, record_id):
        return next(iter(self.sql("SELECT * FROM memory_records WHERE record_id = ?", record_id)), None)

    def records_titled(self, summary):
        return self.sql("SELECT * FROM memory_records WHERE summary = ?", summary)

    def add_record(self, record_id, summary, details, category="environment_state", at=NOW):
        self.sql(
            "INSERT INTO memory_records VALUES (?, ?, ?, ?, '[]', '[]', '[]', 'stdin', '', '', "
            "'manual', 0.5, ?, ?, '[]', '[]', NULL)",
            *(record_id, category, summary, details, at, at),
        )

    def draft_path(self, draft_id):
        return self.review / f"{draft_id}.json"

    def draft(self, draft_id):
        """Under whichever name it has."""
        paths = (self.review / f"{draft_id}{end}" for end in (".json", ".json.dismissed", ".dismissed.json"))
        return json.loads(next(filter(Path.exists, paths), self.draft_path(draft_id)).read_text())

    def change_draft(self, draft_id, /, **fields):
        self.draft_path(draft_id).write_text(json.dumps({**self.draft(draft_id), **fields}, indent=2) + "\n")

    def add_draft(self, draft_id, summary, details="", created_at=NOW, category="decision"):
        record = {"category": category, "summary": summary, "details": details or summary}
        draft = {"draft_id": draft_id, "draft_type": "manual_record", "status": "pending"}
        self.review.mkdir(parents=True, exist_ok=True)
        self.draft_path(draft_id).write_text(
            json.dumps({**draft, "created_at": created_at, "manual_record": record})
        )

    def memory_path(self, memory_id):
        (path,) = self.memory.rglob(f"{memory_id}.md")
        return path

    def add_memory(self, relative, content):
        path = self.memory / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def ledger(self):
        lines = (self.memory / "state/memory-lifecycle-ledger.jsonl").read_text().splitlines()
        return [json.loads(line) for line in lines]

    def state(self):
        """Every row and file, the append-only logs aside."""
        tables = [row["name"] for row in self.sql("SELECT name FROM sqlite_master WHERE type = 'table'")]
        rows = {name: self.sql(f"SELECT rowid, * FROM {name}") for name in tables if name != "reclaw_meta"}
        files = {
            str(path.relative_to(self.root)): (path.read_bytes(), path.stat().st_mode)
            for path in self.root.rglob("*")
            if path.is_file()
            and not path.name.startswith((self.database.name, HISTORY))
            and not path.name.endswith(_APPEND_ONLY)
        }
        return {**{name: found for name, found in rows.items() if found}, **files}


def hook_failures():
    return log_path().read_text().splitlines() if log_path().exists() else []
