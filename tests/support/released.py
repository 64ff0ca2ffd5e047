"""The home folders in which the releases of formats 2 and 3 reviewed several agents."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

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


def lay_out_format_3(home):
    """That format knows a file by its path, and a folder by a digest of that. They become this home's."""
    shop, source = ClaudeProject(home, "shop"), DATA / "format-3"
    names = {
        "/home/ops": str(home),
        "-home-ops-shop": shop.sessions.name,
        "c1a0de0000000001": key_of(home / ".claude"),
        "c1a0de0000000002": name_for(shop.sessions.name),
        "c1a0de0000000003": key_of(shop.folder),
    }
    places = {
        "workspace": home / ".openclaw/workspace",
        "memory": shop.memory,
        "data": home / ".local/share/reclaw",
    }
    for name, place in places.items():
        for file in filter(Path.is_file, (source / name).rglob("*")):
            content = file.read_bytes() if file.suffix == ".db" else renamed(file.read_bytes(), names)
            write(place / renamed(str(file.relative_to(source / name)), names), content)
    rename_in(places["data"] / "history.db", names)
    return shop


def renamed(value, names):
    for old, new in names.items() if isinstance(value, str | bytes) else ():
        value = value.replace(*((old, new) if isinstance(value, str) else (old.encode(), new.encode())))
    return value


def rename_in(database, names):
    with closing(sqlite3.connect(database)) as db, db:
        db.create_function("renamed", 1, lambda value: renamed(value, names))
        sql = "SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type = 'table'"
        for table, column in db.execute(sql).fetchall():
            db.execute(f'UPDATE {table} SET "{column}" = renamed("{column}")')
