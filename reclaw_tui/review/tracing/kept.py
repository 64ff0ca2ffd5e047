"""What blame has learned from transcripts. It is kept in the history, since agents delete those."""

import json
from contextlib import suppress

from reclaw_tui.model.errors import StoreError
from reclaw_tui.model.logs.traces import Version
from reclaw_tui.recall.index.trace_index import wording
from reclaw_tui.storage.history.database import BLAMES
from reclaw_tui.storage.sqlite.database import Database


def _loaded(history: Database, name: str) -> list[Version]:
    with suppress(ValueError, TypeError):
        for (stored,) in history.select(BLAMES, f"SELECT versions FROM {BLAMES} WHERE id = ?", [name]):
            return [Version(*fields) for fields in json.loads(stored)]
    return []


def with_kept(history: Database, name: str, versions: list[Version]) -> list[Version]:
    """With what was known of them before. Whatever is new is kept from now on."""
    kept = _loaded(history, name)
    found, unused = [], list(kept)
    for version in versions:
        same = next((one for one in unused if wording(one.text or "") == wording(version.text or "")), None)
        if same:
            # Those before it were known only from a transcript.
            place = unused.index(same)
            found += unused[:place]
            del unused[: place + 1]
        found.append(
            same if same and not version.place and not version.by.startswith("operator:") else version
        )
    learned = [one._replace(place=None) for one in found if one.session]
    if learned and learned != kept and not history.read_only:
        with suppress(StoreError), history.transaction(durable=False) as db:
            db.execute(f"INSERT OR REPLACE INTO {BLAMES} VALUES (?, ?)", [name, json.dumps(learned)])
    return found
