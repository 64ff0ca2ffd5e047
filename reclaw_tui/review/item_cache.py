"""The rows that files give, cached so that a file is read again only when it has changed."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from reclaw_tui.model.errors import Locked, Unreadable
from reclaw_tui.model.guard import Guard
from reclaw_tui.model.items import WAITING, Item, Progress, searchable
from reclaw_tui.model.statements import Statement
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.storage.disk.folder import Folder
from reclaw_tui.text.safe import well_formed

if TYPE_CHECKING:
    from reclaw_tui.recall.index.statements import Statements

# What a start shows first. More than a screen holds, since some are deferred or folded.
TOP_ROWS = 150
_FIELDS = Item._fields[: Item._fields.index("owner")]
_COLUMNS = ", ".join(_FIELDS)
_UNCACHED = [Item._field_defaults[name] for name in Item._fields[len(_FIELDS) :]]
_LISTED_AT_ONCE = 2000
_READ_AT_ONCE = 50
_APART = "\x1f"


class Described(NamedTuple):
    item: Item
    statements: Sequence[Statement] = ()


def unreadable(folder: Folder[Any], path: str, error: Unreadable, version: str) -> Described | None:
    pane, name = folder.unreadable_as(path, error)
    title = f"{well_formed(path).rpartition('/')[2]}: {error}"
    status = "locked" if isinstance(error, Locked) else "unreadable"
    item = Item(folder.key(path), name, "unreadable", pane, title, status, 0.0, version)
    return Described(item._replace(text=searchable(path, str(error)))) if pane else None


def _item(row: Sequence[Any]) -> Item:
    flags, members = row[10], row[11]
    lists = (tuple(flags.split(_APART)) if flags else (), tuple(members.split(_APART)) if members else ())
    return Item._make((*row[:10], *lists, *row[12:], *_UNCACHED))


def _items(cache: Cache, condition: str, *parameters: object) -> list[Item]:
    return list(map(_item, cache.run(f"SELECT {_COLUMNS} FROM files WHERE {condition}", parameters)))


def newest_waiting(cache: Cache, pane: str, limit: int) -> list[Item]:
    """With their older duplicates, so that they fold as they will in the whole list."""
    newest = "FROM files WHERE waiting = 1 AND pane = ?1 ORDER BY created DESC LIMIT ?2"
    groups = f"SELECT nullif(group_key, '') {newest}"
    copies = f"SELECT key FROM files WHERE group_key IN ({groups}) AND +waiting = 1"
    return _items(cache, f"key IN (SELECT key {newest}) OR key IN ({copies})", pane, limit)


class ItemCache:
    def __init__(
        self,
        cache: Cache,
        statements: "Statements",
        folders: Mapping[str, Folder[Any]],
        describe: Callable[[Folder[Any], str], Described | None],
        on_change: Callable[[str, Item | None], None],
    ) -> None:
        self._cache = cache
        self._statements = statements
        self._folders = folders
        self._describe = describe
        self._on_change = on_change

    def _items(self, condition: str, *parameters: object) -> list[Item]:
        return self.of_open(_items(self._cache, condition, *parameters))

    def of_open(self, items: Iterable[Item]) -> list[Item]:
        """Other runs share the cache, and may have other agents open."""
        return [item for item in items if item.key.partition(":")[0] in self._folders]

    def waiting(self) -> list[Item]:
        return self._items("waiting = 1")

    def has_waiting(self, count: int) -> bool:
        return bool(self._cache.run("SELECT 1 FROM files WHERE waiting = 1 LIMIT 1 OFFSET ?", [count - 1]))

    def waiting_with_shape(self, shape: str) -> list[Item]:
        return self._items("shape = ? AND status = 'pending'", shape)

    def waiting_in(self, group_key: str) -> list[Item]:
        return self._items("group_key = ? AND +waiting = 1", group_key)

    def waiting_keys(self) -> set[str]:
        rows = self._cache.run("SELECT key, folder FROM files WHERE waiting = 1")
        return {key for key, folder in rows if folder in self._folders}

    def waiting_between(self, first: str, last: str) -> list[Item]:
        return self._items("key BETWEEN ? AND ? AND +waiting = 1", first, last)

    def can_hold(self, key: str) -> bool:
        """SQLite cannot hold a name that is not text, so such a file is read on every scan."""
        return key.partition(":")[0] in self._folders and well_formed(key) == key

    def decided(self, pane: str) -> list[Item]:
        return self._items("waiting = 0 AND pane = ?", pane)

    def of_kind(self, kind: str) -> list[Item]:
        return self._items("kind = ?", kind)

    def paths_with(self, folder: str, *statuses: str) -> list[str]:
        marks = ", ".join("?" * len(statuses))
        sql = f"SELECT key FROM files WHERE folder = ? AND status IN ({marks}) ORDER BY key"
        return [key.partition(":")[2] for (key,) in self._cache.run(sql, [folder, *statuses])]

    def active_holding(self, word: str) -> list[Item]:
        return self._items("status = 'active' AND instr(text, ?)", word)

    def rejected_groups(self) -> set[str]:
        sql = "SELECT DISTINCT group_key FROM files WHERE status = 'rejected' AND group_key != ''"
        return {group_key for (group_key,) in self._cache.run(sql)}

    def is_rejected(self, group_key: str) -> bool:
        sql = "SELECT 1 FROM files WHERE status = 'rejected' AND group_key = ? LIMIT 1"
        return bool(self._cache.run(sql, [group_key]))

    def get(self, key: str) -> Item | None:
        return next(iter(self._items("key = ? AND kind IS NOT NULL", key)), None)

    def with_id(self, item_id: str) -> list[Item]:
        return self._items("id = ?", item_id)

    def starting_with(self, prefix: str) -> list[Item]:
        return self._items("id >= ? AND id < ? LIMIT 10", prefix, prefix + "\U0010ffff")

    def scan(self, folder: Folder[Any]) -> Iterator[Progress]:
        """Find and read what has changed in a folder, in short steps."""
        known = dict(self._cache.run("SELECT key, stamp FROM files WHERE folder = ?", [folder.name]))
        changed = []
        stamps = folder.stamps()
        while batch := list(islice(stamps, _LISTED_AT_ONCE)):
            keyed = ((stamp, folder.key(path)) for path, stamp in batch)
            changed += [(stamp, key) for stamp, key in keyed if known.pop(key, None) != stamp]
            yield Progress(f"Checking {folder.name}", 0)
        # A stamp starts with the time, and the newest files are the top of the list.
        newest = (key for _, key in sorted(changed, reverse=True))
        yield from self.read_in_steps([*known, *newest], f"Reading {folder.name}")

    def changed(self, folder: Folder[Any], paths: Iterable[str]) -> list[str]:
        """The keys of those that have changed since they were read."""

        def is_current(path: str) -> bool:
            sql, key = "SELECT 1 FROM files WHERE key = ? AND stamp = ?", folder.key(path)
            return self.can_hold(key) and bool(self._cache.run(sql, [key, folder.stamp(path)]))

        return [folder.key(path) for path in paths if not is_current(path)]

    def read_in_steps(self, keys: Sequence[str], what: str) -> Iterator[Progress]:
        for start in range(0, len(keys), _READ_AT_ONCE):
            self.read(keys[start : start + _READ_AT_ONCE])
            yield Progress(what, start, len(keys))

    def read(self, keys: Iterable[str]) -> None:
        with self._cache.writing():
            found = [(key, self._read(key)) for key in keys]
        for key, item in found:
            self._on_change(key, item)

    def _read(self, key: str) -> Item | None:
        name, _, path = key.partition(":")
        folder = self._folders[name]
        # The stamp is taken first: a write in between then shows as a change next time.
        stamp = folder.stamp(path)
        with Guard() as guard:
            described = self._describe(folder, path) if stamp else None
        if guard.failure:
            # Not even its row could be made.
            described = unreadable(folder, path, Unreadable(guard.failure), "")
        if not self.can_hold(key):
            return described.item if described else None
        self._statements.put(key, described.statements if described else ())
        self._cache.run("DELETE FROM files WHERE key = ?", [key])
        if described is None:
            if stamp:
                self._cache.run(
                    "INSERT INTO files (key, folder, stamp, waiting) VALUES (?, ?, ?, 0)", [key, name, stamp]
                )
            return None
        item = described.item
        values = [
            _APART.join(map(str, value)) if isinstance(value, tuple) else value
            for value in item[: len(_FIELDS)]
        ]
        self._cache.run(
            f"INSERT INTO files ({_COLUMNS}, folder, stamp, waiting) VALUES ({'?, ' * (len(values) + 2)}?)",
            [*values, name, stamp, item.status in WAITING],
        )
        return item
