"""The changes that wait, as rows of Changes. Those in several files that belong together are one row."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from reclaw_tui.model.flags import DANGEROUS
from reclaw_tui.model.items import ADDED, MOVED, REMOVED, Item, Partner
from reclaw_tui.review.entries.rows import EntryRow
from reclaw_tui.review.entries.texts.ids import key_of
from reclaw_tui.review.judging.flagging import in_order
from reclaw_tui.review.judging.verdicts import digest_of
from reclaw_tui.review.pending_items import PendingItems


def _partners_among(rows: Iterable[EntryRow]) -> dict[str, list[EntryRow]]:
    """By the id of a change: the removal that makes it a move, and the lines that stand for either file."""
    rows = sorted(rows, key=lambda row: (row.path, row.place))
    left: dict[str, list[EntryRow]] = defaultdict(list)
    for row in (row for row in rows if row.link and row.change == REMOVED and not row.about):
        left[row.link].append(row)
    partners: dict[str, list[EntryRow]] = defaultdict(list)
    leads = {(row.folder, row.path): row.id for row in rows if not row.about}
    for row in (row for row in rows if row.change == ADDED and left.get(row.link)) if left else ():
        if (origin := left[row.link][0])[2:4] != row[2:4]:
            partners[row.id].append(left[row.link].pop(0))
            leads[origin.folder, origin.path] = row.id
    for row in rows:
        if row.about and (lead := leads.get((row.folder, row.about))):
            partners[lead].append(row)
    return partners


class Waiting:
    def __init__(
        self, pending: PendingItems, describe: Callable[[Sequence[EntryRow]], Iterable[Item]]
    ) -> None:
        self._pending, self._describe = pending, describe
        self.rows: dict[str, EntryRow] = {}
        # The rest go by the agent and its project, since nothing moves from one to another.
        self._by_agent: dict[object, dict[str, EntryRow]] = defaultdict(dict)
        self._partners: dict[object, dict[str, list[EntryRow]]] = defaultdict(dict)
        self._unshown: dict[object, set[str]] = defaultdict(set)
        # By the id of a change that has no row of its own, that of the change that it goes with.
        self.leads: dict[str, str] = {}

    @staticmethod
    def _agent(row: EntryRow) -> object:
        return row.owner if row.source == "notes" else (row.source, row.project)

    def partners_of(self, name: str) -> list[EntryRow]:
        return self._partners[self._agent(row)].get(name, []) if (row := self.rows.get(name)) else []

    def origin_of(self, name: str) -> EntryRow | None:
        """If it has come from another file, its removal there."""
        return next((one for one in self.partners_of(name) if not one.about), None)

    def take(self, rows: Iterable[EntryRow], gone: Iterable[str] = ()) -> None:
        """Nothing of it shows until `show`."""
        rows = list(rows)
        for name in self.rows.keys() & {*gone, *(row.id for row in rows)}:
            agent = self._agent(self.rows.pop(name))
            del self._by_agent[agent][name]
            self._unshown[agent].add(name)
        for row in (row for row in rows if row.change):
            self.rows[row.id] = self._by_agent[self._agent(row)][row.id] = row
            self._unshown[self._agent(row)].add(row.id)

    def show(self) -> None:
        unshown, self._unshown = self._unshown, defaultdict(set)
        names: set[str] = set()
        for agent, own in unshown.items():
            old, new = self._partners[agent], _partners_among(self._by_agent[agent].values())
            self._partners[agent] = new
            differing = [name for name in old.keys() | new.keys() if old.get(name) != new.get(name)]
            former = {one.id for name in differing for one in old.get(name, ())}
            self.leads = (
                {name: lead for name, lead in self.leads.items() if name not in former}
                if former
                else self.leads
            )
            self.leads |= (leads := {one.id: name for name in differing for one in new.get(name, ())})
            names.update(own, differing, former, leads)
        self.show_again(names)

    def show_again(self, names: Iterable[str]) -> None:
        rows = []
        for name in names:
            if name in self.rows and name not in self.leads:
                rows.append(self.rows[name])
            else:
                self._pending.drop(key_of(name))
        self._pending.put_all(map(self._joined, self._describe(rows)))

    def item_of(self, row: EntryRow) -> Item:
        return self._joined(row.waiting())

    def _joined(self, item: Item) -> Item:
        if not (partners := self.partners_of(item.id)):
            return item
        flags = {*item.flags, *(flag for one in partners if one.is_present for flag in one.flags.split())}
        item = item._replace(
            version=f"{item.version}.{digest_of([(one.id, one.shown) for one in partners])}",
            flags=in_order(flags),
            partners=tuple(
                Partner(one.folder, one.path, one.owner, one.heading, one.place, bool(one.about))
                for one in partners
            ),
            text="\n".join((item.text, *(one.waiting().text for one in partners))),
        )
        if is_move := self.origin_of(item.id):
            item = item._replace(change=MOVED, category=MOVED, flags=in_order(flags - {"forgotten-before"}))
        return item._replace(group_key="", grounds="") if is_move or DANGEROUS & flags else item
