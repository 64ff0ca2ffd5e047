"""What every record says, in recall or archived, a page at a time."""

from collections.abc import Iterator

from reclaw_tui.storage.disk.json_files import text_of
from reclaw_tui.storage.sqlite import schema
from reclaw_tui.storage.sqlite.database import Database
from reclaw_tui.storage.sqlite.rows import archived_row

_PAGE = 200


def record_texts(database: Database) -> Iterator[list[str]]:
    """Each is the summary, a line break and the details."""
    for table, wanted in ((schema.RECORDS, "summary, details"), (schema.ARCHIVE, "row")):
        sql, after = f"SELECT rowid, {wanted} FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {_PAGE}", 0
        while page := database.select(table, sql, [after]):
            after = page[-1][0]
            rows = (dict(row) if table == schema.RECORDS else archived_row(row[1]) for row in page)
            parts = ((row.get("summary"), row.get("details")) for row in rows)
            yield ["\n".join(text_of(part) for part in both if isinstance(part, str)) for both in parts]
