"""An OmegaClaw folder, written to the way its agent would."""

import shutil
import sqlite3
from contextlib import closing

from tests.support.host import DATA

STANDUP, ESCAPED = "cd613e30-d8f1-4adf-91b7-584a2265b1f5", "36930452-e439-476d-bd26-770acfdc3a81"
TWO_LINES, REPEAT = "2740e40e-721e-4405-ae01-f8f07d4614f6", "857986c9-555d-41ca-afb8-46d722246750"
NO_TURN, MARKER = "41aa8ea0-66a4-4f41-8a8d-da8f82f16bd8", "hash_guide.md"
SAMPLE_TIME = "2026-12-25 05:14:22"


def record(at, commands, message=""):
    human = f' "HUMAN_MESSAGE: " {message} \n' if message else ""
    return f'("{at}" \n{human} ({commands}) \n)\n'


class Omega:
    def __init__(self, root):
        self.root = shutil.copytree(DATA / "omegaclaw", root)
        self.history = root / "history.metta"
        self.database = root / "chroma_db/chroma.sqlite3"

    def append(self, text):
        with self.history.open("a") as file:
            file.write(text)

    def add_rows(self, rows):
        """Each is an id, a text, and its other metadata."""
        with closing(sqlite3.connect(self.database, timeout=0)) as db, db:
            (segment,) = db.execute("SELECT id FROM segments WHERE scope = 'METADATA'").fetchone()
            for name, text, metadata in rows:
                sql = "INSERT INTO embeddings (segment_id, embedding_id, seq_id) VALUES (?, ?, 0)"
                number = db.execute(sql, (segment, name)).lastrowid
                values = [(number, *pair) for pair in {"chroma:document": text, **metadata}.items()]
                db.executemany(
                    "INSERT INTO embedding_metadata (id, key, string_value) VALUES (?, ?, ?)", values
                )

    def remember(self, name, text, time="2026-12-26 09:00:00", **metadata):
        self.add_rows([(name, text, {"time": time, **metadata})])

    def state(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}
