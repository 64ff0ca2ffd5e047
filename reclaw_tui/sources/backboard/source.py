"""Backboard's memories, from the mirror. What is searched for here is never sent to the service."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from reclaw_tui.model.changes import RemoteChange
from reclaw_tui.model.items import Item, Progress
from reclaw_tui.review.abilities import Remote
from reclaw_tui.review.finding.listing import Listed, Listing
from reclaw_tui.sources.backboard.access import NAME, PREFIX, access_of
from reclaw_tui.storage.stores import RemoteWrite

# The client is slow to import, and most hosts have it off.
if TYPE_CHECKING:
    from reclaw_tui.sources.backboard.account import Account

# The backend's lock is held during a step.
_STEP_SECONDS = 0.003


class Backboard(Remote):
    name = NAME
    kinds: ClassVar = {NAME: f"{__package__}.kind:BackboardKind"}
    beyond_scrub = "whatever was sent to Backboard"
    _listed: tuple[Mapping[str, object] | None, Listing] = (None, Listing())
    _shown: tuple[object, str] = (None, "")

    @cached_property
    def account(self) -> "Account":
        from reclaw_tui.sources.backboard.account import Account

        return Account(access_of(self.settings, self.stores.places), self.stores.database)

    @property
    def notice(self) -> str:
        mirror = self.account.mirror
        if not mirror.tried.is_set():
            return "Reading Backboard."
        return mirror.problem + " Its memories are as last read." * bool(mirror.problem and mirror.memories)

    def refresh(self) -> Iterator[Progress]:
        """Only the first reading is waited for."""
        mirror = self.account.mirror
        mirror.renew()
        while not mirror.tried.wait(_STEP_SECONDS):
            yield Progress("Reading Backboard", 0)
        if self._shown[0] is not mirror.memories or self._shown[1] != mirror.problem:
            self._shown = mirror.memories, mirror.problem
            self.queues.changed()

    def listing(self) -> Listing:
        from reclaw_tui.sources.backboard.items import item_of

        if (memories := self.account.mirror.memories) is not self._listed[0]:
            rows = (Listed.of(item_of(one), one.content, one.session) for one in memories.values())
            self._listed = memories, Listing(rows)
        return self._listed[1]

    def may_give(self, item: Item) -> bool:
        """It also holds what belongs to one of its own sessions."""
        return item.category != "session"

    def get(self, key: str) -> Item | None:
        """A memory that was added again is found by its former id too."""
        if not key.startswith(start := f"{NAME}:{PREFIX}"):
            return None
        key = start + self.account.current_id(key.removeprefix(start))
        return super().get(key) or next((item for item in self.archived() if item.key == key), None)

    def archived(self) -> list[Item]:
        from reclaw_tui.sources.backboard.items import FORGOTTEN, forgettings, item_of, kept_by

        history = self.context.history
        gone = reversed(forgettings(self.account, history).items())
        return [item_of(kept_by(history, entry, name), FORGOTTEN) for name, entry in gone]

    def starting_with(self, prefix: str) -> list[Item]:
        """Only a command looks up an id, so this may wait."""
        if not prefix.startswith(PREFIX):
            return []
        self.account.memories()
        return [whole] if (whole := self.get(f"{NAME}:{prefix}")) else super().starting_with(prefix)

    def remote_write(self, change: RemoteChange) -> RemoteWrite:
        from reclaw_tui.sources.backboard.writer import BackboardWrite

        return BackboardWrite(self.account, change)

    def wait_with(self, waiting: Callable[[], AbstractContextManager[None]]) -> None:
        self.account.transport.during_request = waiting

    def close(self) -> None:
        if "account" in vars(self):
            self.account.transport.close()
