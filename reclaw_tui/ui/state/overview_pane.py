"""The overview: a row for each agent here, and for each other host."""

from reclaw_tui.model.flags import DANGEROUS
from reclaw_tui.model.items import Item
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.overview import Holdings, holdings_of
from reclaw_tui.ui.input.actions import OVERVIEW
from reclaw_tui.ui.state.pane import Pane
from reclaw_tui.workflows.hosts import Hosts, HostStatus

Subject = Holdings | HostStatus


class OverviewPane(Pane):
    def __init__(self, backend: Backend) -> None:
        super().__init__(OVERVIEW)
        self._backend = backend
        self.hosts = Hosts(backend.settings["hosts.names"], backend.queues.changed)
        self._held: tuple[int, list[Holdings]] = (-1, [])
        self._subjects: dict[str, Subject] = {}

    @property
    def holdings(self) -> list[Holdings]:
        with self._backend.lock:
            if self._held[0] != self._backend.revision:
                self._held = self._backend.revision, holdings_of(self._backend.context)
        return self._held[1]

    def fetch(self) -> list[Item]:
        self.hosts.ask()
        subjects: dict[str, Subject] = {f"agent:{one.agent}": one for one in self.holdings}
        subjects |= {f"host:{name}": status for name, status in self.hosts.statuses.items()}
        subjects = dict(sorted(subjects.items(), key=lambda pair: DANGEROUS.isdisjoint(pair[1].flags)))
        # One that has gone stays under the cursor until that moves.
        self._subjects |= subjects
        return [Item(key, key, OVERVIEW, OVERVIEW, key.partition(":")[2], "pending", 0.0) for key in subjects]

    def subject_of(self, item: Item) -> Subject:
        return self._subjects[item.key]
