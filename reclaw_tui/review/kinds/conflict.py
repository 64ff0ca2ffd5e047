"""What all conflicts have in common: two sides to set next to each other, and to choose between."""

from collections.abc import Sequence
from typing import NamedTuple

from reclaw_tui.model.changes import Decision
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.detail import Block, Line, Section, SideBySide
from reclaw_tui.model.errors import Refused, UnknownOrder
from reclaw_tui.model.items import Item
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Kind, Options
from reclaw_tui.text.diff import differing_spans
from reclaw_tui.text.phrases import relative

_KEEPS = ("keep-newer", "keep-older", "keep-side", "keep-both")


class Side(NamedTuple):
    id: str
    # What is compared with the other side, line by line.
    texts: tuple[str, ...]
    # When it was said, or 0 if that is not known.
    said: float
    more: Sequence[Line]
    content: object
    # What has become of it, if anything.
    standing: str = ""


class ConflictKind(Kind):
    noun = "a conflict"

    def sides(self, item: Item) -> Sequence[Side]:
        """The older first. One that is no longer stored is left out."""
        raise NotImplementedError

    def is_ordered(self, item: Item) -> bool:
        """Whether the first side is known to be the older."""
        return True

    def merge_drafts(self, item: Item) -> list[Item]:
        return []

    def settling(self, action: str, item: Item, kept: int | None, options: Options) -> Decision:
        """`kept` is the place of the side that holds. With None, both do."""
        raise NotImplementedError

    def side_by_side(self, item: Item, sides: Sequence[Side]) -> Block:
        def shown(name: str, side: Side, other: Side) -> Section:
            texts = zip(side.texts, other.texts, strict=True)
            lines = (Line(own, marks=tuple(differing_spans(own, theirs)[0])) for own, theirs in texts)
            age = relative(now() - side.said) if side.said else "age unknown"
            standing = f" ({side.standing})" * bool(side.standing)
            return Section(f"{name}{standing}, {age}", (*lines, *side.more, blocks.muted(side.id)))

        left, right = ("Older", "Newer") if self.is_ordered(item) else ("Left", "Right")
        return SideBySide(shown(left, *sides), shown(right, *sides[::-1]))

    def facts(self, item: Item) -> dict[str, object]:
        facts: dict[str, object] = {}
        for name, side in zip(("older", "newer"), (*self.sides(item), None, None), strict=False):
            facts[name] = side and side.content
            facts[f"{name}_said_at"] = iso(side.said) if side and side.said else None
        drafts = [draft.id for draft in self.merge_drafts(item)]
        return {**facts, "order_known": self.is_ordered(item), "merge_drafts": drafts}

    def plain_text(self, item: Item) -> str:
        return "\n\n".join("\n".join(side.texts) for side in self.sides(item)) or item.title

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        if action not in _KEEPS:
            raise Refused(
                f"{item.id} is a conflict: resolve it with keep-newer, keep-older, keep-both or merge."
            )
        if action == "keep-both":
            return self.settling(action, item, None, options)
        sides = {side.id: side.texts[-1] for side in self.sides(item)}
        if action == "keep-side" and options.side in sides:
            return self.settling(action, item, list(sides).index(options.side), options)
        if action == "keep-side" or not self.is_ordered(item):
            raise UnknownOrder(sides)
        return self.settling(action, item, int(action == "keep-newer"), options)

    def kept_note(self, item: Item, kept: int) -> str:
        times = [blocks.said(side.said) for side in self.sides(item)]
        return f"It was {times[kept]}; the other was {times[1 - kept]}."

    def cannot(self, action: str) -> Refused:
        if action == "edit":
            return Refused("To rewrite the two sides of a conflict as one, merge them.")
        return super().cannot(action)

    def partners(self, item: Item) -> list[Item]:
        return [item]


def only(items: Sequence[Item]) -> Item:
    if len(items) > 1:
        raise Refused("Conflicts are merged one at a time.")
    return items[0]
