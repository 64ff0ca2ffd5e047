"""Planning one decision's changes to one document, and marking their result as reviewed."""

from dataclasses import replace

from reclaw_tui.model.changes import Change, RowChange
from reclaw_tui.model.entries import Edit, Insert, Lines, Plan, Remove, Replace, Reword
from reclaw_tui.model.errors import Refused
from reclaw_tui.review.entries.known import Known
from reclaw_tui.review.entries.tracking import Tracked, identified
from reclaw_tui.storage.entry_history import EntryHistory, Reviewed
from reclaw_tui.text.phrases import quoted


def _without_number(lines: Lines) -> str:
    return "\n".join(lines).lstrip(" \t0123456789")


class DocumentEdit:
    """Each method raises Refused, and then has added nothing."""

    def __init__(self, tracked: Tracked, history: EntryHistory) -> None:
        self.tracked = tracked
        self._history = history
        self._edits: list[Edit] = []
        self._inserts: dict[str, Insert] = {}
        self._removed: set[str] = set()
        self._reviewed: dict[str, Reviewed] = {}

    def keep(self, one: Known) -> None:
        """As it is now, in its file or out of it."""
        if one.present:
            self._reviewed[one.id] = Reviewed(one.lines, one.parent)
            self._let_parts_go(one)
        else:
            self._reviewed[one.id] = Reviewed(*self._last_reviewed(one), gone=True)

    def _let_parts_go(self, one: Known) -> None:
        for part in self.tracked.parts_of(one.id):
            self.keep(part)

    @staticmethod
    def _last_reviewed(one: Known) -> tuple[Lines, str]:
        return one.reviewed[:2] if one.reviewed else (one.lines, one.parent)

    def remove(self, one: Known) -> None:
        self._edits.append(Remove(self.tracked.places[one.id]))
        self._removed.add(one.id)
        self._let_parts_go(one)

    def reword(self, one: Known, text: str, fields: tuple[tuple[str, str], ...] = ()) -> None:
        self._edits.append(Reword(self.tracked.places[one.id], text, fields))
        self._let_parts_go(one)

    def revert(self, one: Known) -> None:
        """To its reviewed text and place, with whatever was merged into it."""
        place, (lines, _) = self.tracked.places[one.id], self._last_reviewed(one)
        if one.id in self.tracked.reordered and _without_number(lines) == _without_number(one.lines):
            raise Refused(f"{quoted(one.text)} has changed places with another step; reorder them by hand.")
        if not self.tracked.has_moved(one):
            self._edits.append(Replace(place, lines))
        elif self.tracked.under(one.id):
            raise Refused(f"{quoted(one.text)} was moved with other entries under it; move it back by hand.")
        else:
            self.bring_back(one)
            self._edits.append(Remove(place))
            self._removed.add(one.id)
        for part in self.tracked.parts_of(one.id):
            self.bring_back(part)

    def bring_back(self, one: Known) -> None:
        """Under its own headings, which come back too if they have left."""
        if one.id in self._inserts:
            return
        known, (lines, parent) = self.tracked.known, self._last_reviewed(one)
        if (above := known.get(parent)) and self._where(parent) is None:
            if above.merged_into and self._where(above.merged_into) is not None:
                parent = above.merged_into
            elif above.role.is_content:
                raise Refused(
                    f"{quoted(one.text)} was under {quoted(above.text)}; bring back {above.id} first."
                )
            else:
                self.bring_back(above)
        names = list(known)
        at = names.index(one.id)

        def siblings(order: list[str]) -> list[int | Insert]:
            found = (self._where(name) for name in order if self._parent_of(name) == parent)
            return next(([place] for place in found if place is not None), [])

        after, before = siblings(names[:at][::-1]), siblings(names[at + 1 :])
        following = next((place for place in before if isinstance(place, int)), None)
        insert = Insert(lines, self._where(parent), next(iter(after), None), following, one.gap)
        self._edits.append(insert)
        self._inserts[one.id] = insert
        self._reviewed[one.id] = Reviewed(lines, parent)

    def _parent_of(self, name: str) -> str:
        return self._reviewed[name].parent if name in self._inserts else self.tracked.known[name].parent

    def _where(self, name: str) -> int | Insert | None:
        return self._inserts.get(name) or (None if name in self._removed else self.tracked.places.get(name))

    def changes(self) -> list[Change]:
        tracked = self.tracked
        if not self._edits:
            return [*_rows(tracked, self._history, self._reviewed)]
        tracked.store.require_editable(tracked.content)
        plan = tracked.store.plan(tracked.content, self._edits)
        return [*vouching(tracked, self._history, plan, self._reviewed), *plan.changes]


def vouching(
    tracked: Tracked, history: EntryHistory, plan: Plan, decided: dict[str, Reviewed]
) -> list[RowChange]:
    """The rows by which a change of our own is not taken for the agent's."""
    texts: dict[str, Reviewed] = {}
    written: list[int] = []
    result = plan.result
    for former, places in plan.stretches:
        ones = [tracked.known[tracked.ids[place]] for place in former]
        # A last line has only gained its ending.
        if [one.lines for one in ones] != [result.entries[place].lines for place in places]:
            written += places
            texts |= {one.id: Reviewed(one.lines, one.parent, gone=True) for one in ones}
            texts |= {
                one.id: Reviewed(result.entries[n].lines, one.parent)
                for one, n in zip(ones, places, strict=False)
            }
    texts |= decided
    if written:
        # They get the ids that the next look will give them.
        expected = {
            name: replace(one, reviewed=texts.get(name, one.reviewed)) for name, one in tracked.known.items()
        }
        ids, _ = identified(tracked.store, tracked.document, result, expected)
        for place in written:
            entry = result.entries[place]
            texts[ids[place]] = Reviewed(entry.lines, "" if entry.parent is None else ids[entry.parent])
    return _rows(tracked, history, texts)


def _rows(tracked: Tracked, history: EntryHistory, texts: dict[str, Reviewed]) -> list[RowChange]:
    known = tracked.known
    news = ((name, text) for name, text in texts.items() if name not in known or known[name].reviewed != text)
    return history.reviewing(tracked.store.key, tracked.document.path, news)
