"""What is asked before a decision that is flagged, ambiguous or about many items."""

from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from reclaw_tui.model.detail import Alert, Block, Line, section
from reclaw_tui.model.errors import NeedsForce, UnknownOrder
from reclaw_tui.model.flags import GUARDED
from reclaw_tui.model.items import Item
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.text.phrases import changes_in_words, counted, quoted
from reclaw_tui.text.safe import shorten
from reclaw_tui.ui.dialogs.base import Then
from reclaw_tui.ui.dialogs.reading import Confirmation
from reclaw_tui.ui.render.row_text import SIGNS

_EXAMPLES = 5
_LINES_LISTED = 200


def flag_confirmation(
    error: NeedsForce,
    verb: str,
    options: Options,
    then: Callable[[Options], Awaitable[None]],
    can_redact: bool,
) -> Confirmation:
    """A secret is redacted unless the operator insists, and a draft's rival can be replaced."""
    forced = replace(options, force=True)
    redacts = can_redact and "secret" in error.reasons
    answers = {"y": (f"{verb} redacted" if redacts else f"{verb} anyway", partial(then, forced))}
    if redacts:
        # Not K, which scrolls the detail everywhere else.
        answers["!"] = ("keep the secret", partial(then, replace(forced, keep_secret=True)))
    if can_redact and error.rivals:
        answers["R"] = (
            f"replace {counted(len(error.rivals), 'old record')}",
            partial(then, replace(forced, replace=True)),
        )
    alerts: list[Block] = [
        Alert(f"{flag}: {reason}", tone="danger") for flag, reason in error.reasons.items()
    ]
    return Confirmation(
        f"{verb.capitalize()} it anyway?",
        [
            *section("", str(error)),
            *alerts,
            *section("It contradicts", *(Line(rival, "-") for rival in error.rivals)),
        ],
        **answers,
    )


def which_side(
    error: UnknownOrder, options: Options, then: Callable[[Options], Awaitable[None]]
) -> Confirmation:
    sides = list(zip(("left", "right"), error.sides.items(), strict=True))
    return Confirmation(
        "Which one holds?",
        [
            *section("", str(error)),
            *(block for name, side in sides for block in section(name.title(), side[1])),
        ],
        **{
            name[0]: (f"keep the {name}", partial(then, replace(options, side=side[0])))
            for name, side in sides
        },
    )


def lines_of(items: list[Item]) -> list[Line]:
    ordered = sorted(items, key=lambda item: (item.source, item.place, item.line))[:_LINES_LISTED]
    lines = [Line(item.title, SIGNS.get(item.change, "-")[0]) for item in ordered]
    more = len(items) - len(ordered)
    return lines + [Line(f"and {more:,} more", tone="muted")] * bool(more)


def named(items: list[Item]) -> str:
    count = sum(1 + item.copies for item in items)
    if count == 1:
        return quoted(items[0].title)
    return entries_in_words(items) if items[0].change else counted(count, "item")


def entries_in_words(items: list[Item]) -> str:
    return changes_in_words(len(items), len({file for item in items for file in item.files}))


def bulk_confirmation(action: str, verb: str, items: list[Item], run: Then) -> Confirmation:
    flagged = (
        sum(not (GUARDED - {"conflict"} if item.change else GUARDED).isdisjoint(item.flags) for item in items)
        if action in ("accept", "promote")
        else 0
    )
    titles = [Line(shorten(item.title, 70), SIGNS.get(item.change, "-")[0]) for item in items[:_EXAMPLES]]
    more = Line(f"and {len(items) - _EXAMPLES:,} more", tone="muted") if len(items) > _EXAMPLES else ""
    blocks = section("", *titles, more)
    if len(files := Counter(item.files[0] for item in items if item.change and item.files)) > 1:
        blocks = section(
            "", *(f"{path}: {counted(n, 'entry')}" for (_, path), n in files.most_common(_LINES_LISTED))
        )
    if flagged:
        blocks.append(Alert(f"Skips {counted(flagged, 'flagged item')}, to be accepted one by one."))
    if action == "accept" and items[0].pane == "drafts":
        blocks.append(Alert("Of two that contradict each other, skips the second.", tone="muted"))
    if action == "accept" and not items[0].change and any("duplicate" in item.flags for item in items):
        blocks.append(Alert("Skips any that is stored already, word for word."))
    blocks += section("", Line("One undo takes all of it back.", tone="muted"))
    title = f"{verb.capitalize()} {named(items)}?"
    return Confirmation(title, blocks, y=(verb.split()[0], run))
