"""Telling which of a file's entries are which of those that it had before, and so what their ids are."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence

from reclaw_tui.model.entries import Content, Entry, Role
from reclaw_tui.model.statements import APART
from reclaw_tui.model.texts import Block
from reclaw_tui.review.entries.texts.ids import NewIds
from reclaw_tui.review.entries.texts.parsed import Parsed
from reclaw_tui.review.entries.texts.rewording import Rewordings
from reclaw_tui.storage.history.files import Departed
from reclaw_tui.text.diff import between, common
from reclaw_tui.text.safe import collapse
from reclaw_tui.text.union import wording_of

Keys = tuple[Sequence[Hashable], Sequence[Hashable]]


def matched(*passes: Keys) -> list[tuple[int, int]]:
    """The places of what has stayed in its order. Each pass looks between the pairs of those before it."""
    pairs: list[tuple[int, int]] = []
    for olds, news in passes:
        found = [
            (old[n], new[m])
            for old, new in between(pairs, range(len(olds)), range(len(news)))
            for n, m in (
                common(olds[old.start : old.stop], news[new.start : new.stop]) if old and new else ()
            )
        ]
        pairs = sorted((*pairs, *found))
    return pairs


def _words_key(text: str, role: str) -> tuple[str, bool]:
    return wording_of(text), role == Role.HEADING


def _in_context(entries: Sequence[Entry]) -> list[Hashable]:
    return [(entry.lines, entry.subject, entry.topic) for entry in entries]


class _Alignment:
    """With one earlier text. An id that is given out already is not given again."""

    def __init__(self, old: Parsed, new: Content, blocks: dict[int, Block]) -> None:
        self._old, self._new, self._blocks = old, new, blocks

    def _left(self) -> tuple[dict[int, int], list[int], list[int]]:
        """The old for the new that has its id; the other old ones; and the new that have none."""
        places = self._old.places
        paired = {new: places[block.id] for new, block in self._blocks.items() if block.id in places}
        left = sorted(set(places.values()).difference(paired.values()))
        return paired, left, [new for new in range(len(self._new.entries)) if new not in self._blocks]

    def _take(self, pairs: Iterable[tuple[int, int]]) -> None:
        used = {block.id for block in self._blocks.values()}
        for old, new in pairs:
            if new not in self._blocks and (block := self._old.blocks[old]).id not in used:
                self._blocks[new] = block
                used.add(block.id)

    def pair_equal(self) -> None:
        """The surest signs come first."""
        olds, news = self._old.entries, self._new.entries
        if len(self._blocks) == len(news):
            return
        self._take(matched((_in_context(olds), _in_context(news))))
        for is_sure in (True, False):
            _, left, come = self._left()
            waiting: dict[Hashable, list[int]] = defaultdict(list)
            for old in reversed(left):
                waiting[_words_key(olds[old].text, olds[old].role), is_sure and olds[old].subject].append(old)
            keys = ((_words_key(news[n].text, news[n].role), is_sure and news[n].subject) for n in come)
            self._take(
                [(waiting[key].pop(), new) for new, key in zip(come, keys, strict=True) if waiting[key]]
            )

    def pair_reworded(self) -> None:
        self._pair_parents()
        paired, left, come = self._left()
        if left and come:
            found = Rewordings(self._old.entries, self._new.entries, paired, left, come)
            self._take((old, new) for new, old in found.pairs.items())
            for old, new in found.merged.items():
                self._blocks[new] = self._blocks[new]._replace(
                    parts=(*self._blocks[new].parts, self._old.ids[old])
                )
            self._pair_parents()

    def _pair_parents(self) -> None:
        """A heading, or a table's header, is known by what is under it, if most of that has stayed."""
        olds, news = self._old.entries, self._new.entries
        while len(self._blocks) < len(news):
            paired, left, come = self._left()
            parents = Counter((olds[old].parent, news[new].parent) for new, old in paired.items())
            sizes = Counter(entry.parent for entry in olds)
            free_old, free_new, count = set(left), set(come), len(self._blocks)
            self._take(
                (old, new)
                for (old, new), votes in parents.most_common()
                if old is not None
                and new is not None
                and old in free_old
                and new in free_new
                and olds[old].role.is_structure
                and olds[old].role is news[new].role
                and votes * 3 >= sizes[old]
            )
            if len(self._blocks) == count:
                return


def identified(
    content: Content,
    earlier: Sequence[Parsed],
    ids: NewIds,
    fresh: Block,
    gone: Collection[Departed] = (),
) -> Parsed:
    """The latest text comes first. What is new is like `fresh`, and `gone` has ids that may return."""
    blocks: dict[int, Block] = {}
    alignments = [_Alignment(old, content, blocks) for old in earlier]
    for alignment in alignments:
        alignment.pair_equal()
    for is_sure in (True, False) if gone and len(blocks) < len(content.entries) else ():
        used, returning = {block.id for block in blocks.values()}, defaultdict[Hashable, list[str]](list)
        for one in (one for one in gone if one.id not in used):
            returning[_words_key(one.words, one.role), is_sure and one.subject].append(one.id)
        for place, entry in enumerate(content.entries):
            key = place not in blocks and (
                _words_key(entry.text, entry.role),
                is_sure and APART.join(entry.subject),
            )
            if returning.get(key):
                blocks[place] = fresh._replace(id=returning[key].pop())
    for alignment in alignments:
        alignment.pair_reworded()

    def block_of(place: int, entry: Entry) -> Block:
        if (block := blocks.get(place)) is None:
            return fresh._replace(id=ids.make(entry.text))
        former = next(
            (old.entries[old.places[block.id]].text for old in earlier if block.id in old.places), ""
        )
        is_same = former == entry.text or collapse(former) == collapse(entry.text)
        return block if is_same else fresh._replace(id=block.id, parts=block.parts)

    return Parsed.of(content, [block_of(*pair) for pair in enumerate(content.entries)])
