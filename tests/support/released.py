"""The home folder in which the release of format 2 reviewed three agents."""

import shutil
import sqlite3
from contextlib import closing

from reclaw_tui.storage.discovery.places import key_of, name_for
from tests.support.agents import ClaudeProject, write
from tests.support.host import DATA

_FILES = DATA / "format-2/agents"


def lay_out_format_2(home):
    """That format filed a folder under a digest of its path, so the digests become those of this home."""
    shop = ClaudeProject(home, "shop")
    shutil.copytree(_FILES / "memory", shop.memory)
    places = {
        "instructions.md": "shop/CLAUDE.md",
        "hermes.md": ".hermes/memories/MEMORY.md",
        "openclaw.md": ".openclaw/workspace/MEMORY.md",
        "totalreclaw.db": ".local/share/reclaw/totalreclaw/totalreclaw.db",
    }
    for name, place in places.items():
        write(home / place, (_FILES / name).read_bytes())
    digests = {
        "1584ecad595ecd8e": key_of(home / ".claude"),
        "bc1362ac759e01f8": name_for(shop.sessions.name),
        "a52094e0391e20a2": key_of(shop.folder),
        "f28f2854d325f541": key_of(home / ".hermes"),
    }
    columns = ("reclaw_documents", "folder"), ("reclaw_reviewed", "folder"), ("reclaw_entries", "changes")
    with closing(sqlite3.connect(home / places["totalreclaw.db"])) as db, db:
        for old, new in digests.items():
            for table, column in columns:
                db.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", [old, new])
    return shop
