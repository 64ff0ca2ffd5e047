"""What is known of the texts of one shape: whether they are a log, and how the operator has decided them.

A mute is a subject of its decision, so undoing that lifts it. The rest is counted in the cache.
"""

from typing import NamedTuple

from reclaw_tui.journal.history import History
from reclaw_tui.model.flags import DANGEROUS
from reclaw_tui.model.items import CHANGES, Item
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.review.judging.flagging import in_order
from reclaw_tui.text.phrases import counted

LOG, MUTED, LEARNED = "log-", "muted", "learned"
# How the group of the proposals that have one piece of evidence starts.
CAUSE = "cause-"
LOG_LINES = 4
_REJECTIONS = 4
_ONE_BY_ONE = 500
_COUNT = """SELECT (SELECT count(*) FROM (SELECT 1 FROM files WHERE shape = ?1 AND status = ?2 LIMIT ?4)),
    (SELECT count(*) FROM (SELECT 1 FROM entries WHERE shape = ?1 AND status = ?3 LIMIT ?4))"""
_KEPT = """SELECT 1 FROM files WHERE shape = ?1 AND status = 'accepted' UNION ALL
    SELECT 1 FROM entries WHERE shape = ?1 AND status = 'accepted' AND change = ''
    AND changed_at >= (SELECT max(created) FROM entries WHERE shape = ?1 AND status = 'forgotten') LIMIT 1"""
_COMMON = f"""SELECT shape FROM (SELECT shape FROM files WHERE shape > '' UNION ALL
    SELECT shape FROM entries WHERE shape > '') GROUP BY shape HAVING count(*) >= {LOG_LINES}"""


def mute_mark(item: Item) -> str:
    return f"{MUTED}:{item.shape}:{item.key}"


def log_key(pane: str, shape: str) -> str:
    return f"{LOG}{pane[0]}{shape.lstrip('#')}"


def is_log(item: Item) -> bool:
    return item.group_key.startswith(LOG)


def are_copies(item: Item) -> bool:
    """Whether the drafts of its group say the same, so that one of them is enough."""
    return not item.group_key.startswith((LOG, CAUSE))


def fold_in_words(item: Item) -> str:
    """What a folded row stands for."""
    nouns = {LOG: "line", CAUSE: "proposal"}
    noun = next((noun for start, noun in nouns.items() if item.group_key.startswith(start)), "")
    return counted(item.copies + 1, noun or ("entry" if item.change else "copy"))


class _Standing(NamedTuple):
    drafts_are_a_log: bool = False
    entries_are_a_log: bool = False
    is_unwanted: bool = False


class Shapes:
    def __init__(self, cache: Cache, history: History, off: frozenset[str]) -> None:
        self._cache, self._history, self._off = cache, history, off
        self._standings: dict[str, _Standing] = {}
        # By shape, the step that muted it.
        self.mutes: dict[str, int] = {}

    def reload(self) -> None:
        self.recount(self._common())
        self.reload_mutes()

    def _common(self) -> set[str]:
        return {*self._standings, *(shape for (shape,) in self._cache.run(_COMMON))}

    def reload_mutes(self) -> set[str]:
        """Returns the shapes that have gained or lost theirs."""
        marks = self._history.last_words(f"{MUTED}:")
        old, self.mutes = self.mutes, {name.split(":")[1]: step for name, step in marks}
        return old.keys() ^ self.mutes.keys()

    def recount(self, shapes: set[str]) -> set[str]:
        """Returns those of them whose rows must be shown again."""
        changed = set()
        for shape in filter(None, shapes if len(shapes) < _ONE_BY_ONE else shapes & self._common()):
            ((drafts, entries),) = self._cache.run(_COUNT, [shape, "pending", "accepted", LOG_LINES])
            is_rejected = self.rejections(shape, _REJECTIONS) >= _REJECTIONS
            standing = _Standing(
                drafts == LOG_LINES and shape[0] == "#",
                entries == LOG_LINES,
                is_rejected and not self._cache.run(_KEPT, [shape]),
            )
            if standing != self._standings.get(shape, _Standing()):
                self._standings[shape] = standing
                changed.add(shape)
        return changed

    def rejections(self, shape: str, most: int = -1) -> int:
        return sum(self._cache.run(_COUNT, [shape, "rejected", "forgotten", most])[0])

    def applied(self, item: Item) -> Item:
        """A waiting row, in its log's fold and with what is suggested for its shape."""
        standing, is_muted = (
            self._standings.get(item.shape),
            item.shape in self.mutes and MUTED not in self._off,
        )
        if (
            not (standing or is_muted)
            or item.change not in ("", "added")
            or DANGEROUS.intersection(item.flags)
        ):
            return item
        if standing and (standing.entries_are_a_log if item.pane == CHANGES else standing.drafts_are_a_log):
            item = item._replace(group_key=log_key(item.pane, item.shape))
        if is_muted:
            return item._replace(flags=in_order({*item.flags, MUTED}), grounds=MUTED)
        is_learned = standing and standing.is_unwanted and item.grounds in ("", "wrapper")
        return item._replace(grounds=LEARNED) if is_learned else item
