"""The Changes pane: a tree, unless it is sorted or narrowed to one group."""

from reclaw_tui.model.items import CHANGES, Item
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.entries.rows import file_states
from reclaw_tui.review.finding.query import Query
from reclaw_tui.review.tree import Tree
from reclaw_tui.ui.state.pane import Pane


class ChangesPane(Pane):
    def __init__(self, backend: Backend) -> None:
        super().__init__(CHANGES)
        self._backend = backend
        self.tree = Tree()
        # What the number of changes was last weighed for.
        self._laid_out_for: str | None = None

    def fetch(self, query: Query, is_settled: bool) -> list[Item]:
        """Until it `is_settled`, rows open and close as changes arrive."""
        with self._backend.lock:
            items = self._backend.items(CHANGES, query, unfolded=True)
            if query.order or query.group:
                return items
            if not (is_settled and self.rows) or self._laid_out_for != self.filter_text:
                self.tree.start_over()
            self._laid_out_for = self.filter_text
            return self.tree.rows(items, file_states(self._backend.cache))

    def _take(self, rows: list[Item], cursor: int) -> None:
        is_new = not self.rows
        super()._take(rows, cursor)
        if is_new:
            self._leave_the_top()

    def restart(self, rows: list[Item]) -> None:
        super().restart(rows)
        self._leave_the_top()

    def _leave_the_top(self) -> None:
        """A first key must not decide all that an agent has changed."""
        if not self.cursor and self.rows and (branch := self.rows[0].branch) and branch.is_open:
            self.cursor = 1

    def holding(self, key: str) -> int | None:
        """The lowest row that stands for this item."""
        rows = reversed(list(enumerate(self.rows)))
        return next(
            (n for n, row in rows if row.branch and any(item.key == key for item in row.branch.items)), None
        )
