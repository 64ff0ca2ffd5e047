"""What a source of memory must do."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

from reclaw_tui.model.items import Item, Progress
from reclaw_tui.review.queues import Queues
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores


@dataclass(frozen=True, slots=True)
class Hit:
    item: Item
    # From 0 to 1: the share of the query that it answers, so that sources can be interleaved.
    score: float
    excerpt: str


class Source(ABC):
    """Its items are in the `memory` pane, and each one's `kind` names the rules that show and change it.

    It is called with the backend's lock held, and must be cheap to construct.
    """

    # What `--source` and `source:` call it.
    name: str
    # Whether the agent is given it as memory. If not, it is searched only when named, and never audited.
    is_memory = True

    def __init__(self, stores: Stores, queues: Queues, settings: Settings) -> None:
        self.stores = stores
        self.queues = queues
        self.settings = settings

    @property
    def why_off(self) -> str:
        """If it is not set up on this host, how to turn it on."""
        return ""

    @property
    def notice(self) -> str:
        """What the operator should know while looking at it, such as that it is read-only or unreachable."""
        return ""

    def refresh(self) -> Iterator[Progress]:
        """Catch up with the disk, in short steps. It must be quick when nothing has changed."""
        yield from ()

    @abstractmethod
    def search(self, query: str, limit: int, channel: str = "") -> list[Hit]:
        """The best matches first. The query is text, never syntax. A blank one gives the latest items."""

    def listing(self, limit: int, alone: bool) -> list[Hit]:
        """What the Memory pane shows without a search: the latest, or if it is `alone`, in its own order."""
        return self.search("", limit)

    def flagged(self) -> Iterator[Item] | None:
        """The items that have flags, if it keeps those itself."""
        return None

    @abstractmethod
    def everything(self) -> Iterator[tuple[Item, str]]:
        """Every item that the agent can be given, with its whole text, for an audit."""

    def archived(self) -> list[Item]:
        """What has left the agent's recall and can be restored, with the status `forgotten` or `archived`."""
        return []

    @abstractmethod
    def get(self, key: str) -> Item | None:
        """An item as it is now, if the key is one of this source's."""

    def starting_with(self, prefix: str) -> list[Item]:
        """The items whose id starts so, unless the queues know them already."""
        return []

    def close(self) -> None:  # noqa: B027
        """Let go of whatever it opened."""
