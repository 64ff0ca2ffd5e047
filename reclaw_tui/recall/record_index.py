"""Keeping the cache in step with the accepted records, whoever writes them.

We may put no trigger on the plugin's tables, so changes are found by checksum.
"""

from collections.abc import Iterable, Iterator

from reclaw_tui.model.items import Progress
from reclaw_tui.recall.cache import Cache
from reclaw_tui.recall.relatives import Relatives
from reclaw_tui.stores.bundle import Stores

_SCANNED_AT_ONCE = 2000
_INDEXED_AT_ONCE = 50
_STAMP = "records stamp"


class RecordIndex:
    def __init__(self, cache: Cache, stores: Stores) -> None:
        self._cache = cache
        self._database = stores.database
        self._records = stores.records
        self.relatives = Relatives(cache, stores.records)

    def follow(self) -> Iterator[Progress]:
        """Catch up in short steps. It can be stopped at any of them and loses no work."""
        stamp = self._database.stamp()
        if stamp == self._cache.get(_STAMP):
            return
        known: dict[str, int] = {}
        while rows := self._cache.run(
            "SELECT id, fingerprint FROM records WHERE id > ? ORDER BY id LIMIT ?",
            [next(reversed(known), ""), _SCANNED_AT_ONCE * 5],
        ):
            known.update(rows)
            yield Progress("Checking records", 0)
        changed = []
        position = 0
        while batch := self._records.fingerprints(position, _SCANNED_AT_ONCE):
            changed += [name for _, name, fingerprint in batch if known.pop(name, None) != fingerprint]
            position = batch[-1][0]
            yield Progress("Checking records", 0)
        changed = [*known, *changed]
        for start in range(0, len(changed), _INDEXED_AT_ONCE):
            self.update(changed[start : start + _INDEXED_AT_ONCE])
            yield Progress("Indexing records", start, len(changed))
        self._cache.set(_STAMP, stamp)

    def update(self, ids: Iterable[str]) -> set[str]:
        """Index these records as they are now. Returns every record whose conflicts may have changed."""
        touched, partners, keys = set(), set(), set()
        with self._cache.writing():
            for name in ids:
                touched.add(name)
                for (doc,) in self._cache.run("SELECT doc FROM records WHERE id = ?", [name]):
                    old_keys, old_partners = self.relatives.remove(doc, name)
                    keys.update(old_keys)
                    partners |= old_partners
                    self._cache.run("DELETE FROM records WHERE doc = ?", [doc])
                # The checksum is taken first: a write in between then shows as a change next time.
                fingerprint = self._records.fingerprint(name)
                if record := self._records.get(name):
                    sql = "INSERT INTO records (id, fingerprint) VALUES (?, ?) RETURNING doc"
                    keys.update(self.relatives.add(self._cache.run(sql, [name, fingerprint])[0][0], record))
            for partner in filter(None, map(self._records.get, sorted(partners - touched))):
                self.relatives.pair(partner)
            # Drafts are flagged against accepted records, so those on these subjects are read again.
            self._cache.run_many(
                "UPDATE files SET stamp = '' WHERE key IN (SELECT file FROM file_keys WHERE key = ?)",
                [(key,) for key in keys],
            )
        return touched | partners
