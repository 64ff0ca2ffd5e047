"""What the detail says of an entry, of a change, or of all the changes under a row of the tree."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from reclaw_tui.model.clock import now
from reclaw_tui.model.detail import Alert, Block, Heading, Line, section
from reclaw_tui.model.entries import BLOCKED, PromptUse, Role
from reclaw_tui.model.errors import LeftAlone, NeedsConsent, Refused
from reclaw_tui.model.flags import UNCHECKED
from reclaw_tui.model.guard import Guard
from reclaw_tui.model.items import REMOVED, Item
from reclaw_tui.model.statements import APART
from reclaw_tui.recall import ranking
from reclaw_tui.recall.index import fts
from reclaw_tui.review.entries.flags import concerns_of
from reclaw_tui.review.entries.kinds.diff import Gutter, diff_lines, in_place
from reclaw_tui.review.entries.rows import ACCEPTED, EntryRow
from reclaw_tui.review.entries.texts.ids import key_of
from reclaw_tui.review.entries.tracker import Tracked
from reclaw_tui.review.judging.evidence import where
from reclaw_tui.review.judging.flagging import Concern
from reclaw_tui.review.kinds.blocks import muted
from reclaw_tui.review.queues import Queues
from reclaw_tui.signals.moments import MOMENTARY
from reclaw_tui.text.phrases import abbreviated, relative

# Wrapping more would hold up the next key. A row lower in the tree has the rest.
_MOST_LINES = 600
_BY_PLACE = {
    "duplicate": "Repeats an earlier entry of the same section or subject",
    "transient": MOMENTARY,
}
_TURN = "A turn saved as it was said, which the agent may act on again"
_ELSEWHERE = {
    "conflict": "Contradicts another entry",
    "external": "Its words came from outside. Its own row shows from where",
    "outdated": "It names what has left the code",
    "similar": "Said in other words too",
    "forgotten-before": "These words were removed before",
}


class Details:
    def __init__(self, queues: Queues) -> None:
        self._queues, self._index = queues, queues.entries

    def _concerns(self, tracked: Tracked, place: int, flags: Sequence[str]) -> list[Concern]:
        entry, name = tracked.current.entries[place], tracked.current.ids[place]
        if not flags:
            return []
        found = concerns_of(self._queues.flagger, entry, tracked.document.loaded)
        reasons = [("wrapper", _TURN)] * (entry.role is Role.TURN)
        with Guard():
            reasons += tracked.store.remarks(tracked.document.path, entry)
        if row := self._index.table.get(name):
            reasons += ((flag, reason) for flag, reason in _BY_PLACE.items() if flag in row.flags.split())
            reasons += (("broken-link", f"There is no {path}") for path in self._index.broken_links(row))
        if UNCHECKED in flags and all(one.flag != UNCHECKED for one in found):
            reasons.append(
                (UNCHECKED, self._queues.statements.failure_of(key_of(name)) or "A rule failed on it")
            )
        return [one for one in (*found, *(Concern(*pair) for pair in reasons)) if one.flag in flags]

    def diff(self, items: Sequence[Item], *, alone: bool = False) -> list[Block]:
        """A section for each file. A change that is `alone` has more said of its flags below."""
        waiting, by_file = self._index.waiting, defaultdict[tuple[str, str], dict[str, Item]](dict)
        for item in items:
            for row in filter(None, (waiting.rows.get(item.id), *waiting.partners_of(item.id))):
                by_file[row.folder, row.path][row.id] = item
        shown: list[Block] = []
        room = _MOST_LINES
        for (folder, path), own in by_file.items():
            try:
                lines = list(islice(self._lines(self._index.tracked(folder, path), own, alone), room + 1))
            except Refused as error:
                lines = [muted(str(error))]
            shown += section(path * (len(by_file) > 1), *lines[:room])
            if (room := room - len(lines)) < 0:
                return [
                    *shown,
                    Alert("There is more. The rows under this one have it, and so has: reclaw diff"),
                ]
        return shown

    def _lines(self, tracked: Tracked, items: dict[str, Item], alone: bool) -> Iterator[Line]:
        difference = tracked.difference
        covering = {
            place: items[name]
            for name, change in difference.changes.items()
            if name in items
            for place in (*change.places[1], *difference.carried_by(change, 1))
        }

        def reasons(place: int) -> list[Concern]:
            item = covering[place]
            concerns = self._concerns(tracked, place, item.flags)
            said = {one.flag for one in concerns}
            is_brief = not alone and tracked.current.ids[place] == item.id
            return concerns + [
                Concern(*pair)
                for pair in _ELSEWHERE.items()
                if is_brief and pair[0] in set(item.flags) - said
            ]

        return diff_lines(difference, items, reasons)

    def of_entry(self, item: Item, tracked: Tracked, row: EntryRow) -> list[Block]:
        use = tracked.store.prompt_use(tracked.current.content) if tracked.document.loaded else None
        moment = row.changed_at if row.change else row.created
        state = item.change or row.change or ("written" if row.status == ACCEPTED else row.status)
        when = "" if row.guessed else f" {relative(now() - moment)}"
        place = APART.join(
            filter(
                None, (f"{row.path}:{row.line}" if row.is_present or row.change else row.path, row.heading)
            )
        )
        shown: list[Block] = [
            Heading(place, (row.owner, f"{state}{when}" * (bool(when) or state != "written")), use)
        ]
        if row.change:
            shown += self.diff([self._queues.pending.get(item.key) or item], alone=True) or section(
                "", row.text
            )
        elif (at := tracked.current.places.get(row.id)) is not None:
            shown += section("", *in_place(tracked.current, at, self._concerns(tracked, at, item.flags)))
            shown += section("In the index", row.aside.partition("\n")[0])
        else:
            gutter = Gutter(tracked.current)
            shown += section("", *(gutter.line(line, None, "-") for line in row.text.split("\n")))
        said = {link.key: link.said for link in self._queues.statements.links_of(item.key)}
        for rival in self._rivals(row.id):
            shown.append(
                Alert(
                    "conflict: Contradicts another entry",
                    (Line(said.get(key_of(rival.id), rival.text)), muted(where(rival.item()))),
                    "danger",
                )
            )
        return [
            *shown,
            *(self._successor(row) if item.change == REMOVED else []),
            *_prompt_alerts(row, use),
            *_obstacle(tracked),
            *section("", muted(f"{item.id}, in {abbreviated(tracked.store.root / row.path)}")),
        ]

    def _successor(self, row: EntryRow) -> list[Block]:
        """A rewording that was not recognised is then plain at a glance."""
        table, words = self._index.table, fts.sought(row.text)
        matches = (table.get(match.document.id) for match in ranking.rank(table, row.text, 20, {}))
        new = (
            one for one in matches if one and one.change and (one.folder, one.path) == (row.folder, row.path)
        )
        near = [one for one in new if len(words & fts.sought(one.text)) >= min(len(words), 2)]
        return section("The nearest of the new lines", *(Line(one.text) for one in near[:1]))

    def _rivals(self, name: str) -> list[EntryRow]:
        pairs = (pair for pair in self._index.pairs.values() if name in (pair.older.id, pair.newer.id))
        return [pair.older if pair.newer.id == name else pair.newer for pair in pairs][:3]


def _obstacle(tracked: Tracked) -> list[Block]:
    try:
        tracked.store.folder.require_editable(tracked.document.path, tracked.current.content.data)
    except NeedsConsent:
        pass
    except LeftAlone as error:
        return [Alert(f"{tracked.document.path} cannot be changed: {error.why}.", tone="muted")]
    return []


def _prompt_alerts(row: EntryRow, use: PromptUse | None) -> list[Block]:
    if use and use.left_out:
        return [Alert(f"{use.location.name} is left out of the agent's prompt: {use.left_out}.")]
    if use and row.line - 1 in use.blocked:
        return [Alert(f"Not in the agent's prompt: {BLOCKED}.")]
    if use and row.cut and row.line - 1 in use.dropped:
        return [Alert("Not in the agent's prompt: its program drops comments and front matter.")]
    if use and row.cut:
        return [Alert(f"Not in the agent's prompt: {use.location.name} has {use.gauge}, so {use.effect}.")]
    return []
