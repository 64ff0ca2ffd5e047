"""Just enough to recall. It imports and reads far less than a backend, since an agent may be waiting."""

from reclaw_tui.recall.answers import Answers
from reclaw_tui.recall.index.cache import open_cache
from reclaw_tui.recall.index.record_index import RecordIndex
from reclaw_tui.storage.discovery.places import Places, exists
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores
from reclaw_tui.storage.totalreclaw.lessons import Lessons


def lessons_waiting(stores: Stores) -> bool:
    """Whether there is a lessons.jsonl, and this store has never imported any, under any path."""
    if stores.database.read_only or not exists(stores.places.lessons.path):
        return False
    lessons = Lessons(stores.places.lessons.path, stores.database)
    return not lessons.marks() and not lessons.was_undone(stores.history, stores.known.scope)


class Recaller:
    """Run `index.follow()` before asking."""

    def __init__(self, places: Places, settings: Settings, *, read_only: bool = False) -> None:
        self.stores = Stores(places, read_only=read_only)
        self.cache = open_cache(places)
        self.index = RecordIndex(self.cache, self.stores)
        self.answers = Answers(self.stores, self.index, settings)

    def close(self) -> None:
        self.stores.close()
        self.cache.close()
