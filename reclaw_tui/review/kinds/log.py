"""The steps of the log."""

from collections.abc import Iterator
from itertools import islice

from reclaw_tui.model.changes import Change, FileChange, TextChange
from reclaw_tui.model.clock import local, parse_time
from reclaw_tui.model.detail import Alert, Block, Heading, Line, section
from reclaw_tui.model.items import LOG, Item, searchable
from reclaw_tui.model.log import LogStep, past_tense
from reclaw_tui.model.texts import ABSENT
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Kind, Options, changed_on_disk
from reclaw_tui.storage.change_text import describe_change
from reclaw_tui.text.diff import differing
from reclaw_tui.text.phrases import counted

_ENTRIES_SHOWN = 50


def step_title(step: LogStep) -> str:
    what = f'"{step.title}"' if step.count == 1 else counted(step.count, "item")
    return f"{past_tense(step.action, [step.subject])} {what}"


def step_item(step: LogStep) -> Item:
    return Item(
        key=f"step:{step.id}",
        id=str(step.id),
        kind="step",
        pane=LOG,
        title=step_title(step),
        status=step.status,
        created=parse_time(step.at) or 0.0,
        version=f"{step.count}:{step.undone}",
        category=step.action,
        source=step.actor,
        text=searchable(step_title(step), step.title, step.action, step.actor, step.reason),
    )


class StepKind(Kind):
    noun = "an entry of the log"

    def _step(self, item: Item) -> LogStep:
        if (step := self.history.step(int(item.id))) is None:
            raise changed_on_disk(item)
        return step

    def facts(self, item: Item) -> dict[str, object]:
        step = self._step(item)
        items = [
            {"id": name, "action": entry.action, "title": title, "undone": entry.undone}
            for entry in self.history.entries(step.id)
            for name, title in self.queues.parts_of(entry).values()
            or [(self.queues.id_of(entry.subjects), entry.title)]
        ]
        fields = ("id", "at", "actor", "action", "reason", "status", "reverts")
        return {**{name: getattr(step, name) for name in fields}, "title": item.title, "items": items}

    def plain_text(self, item: Item) -> str:
        return f"{local(item.created)} {item.source} {item.title}"

    def detail(self, item: Item, options: Options) -> list[Block]:
        step = self._step(item)
        entries = self.history.entries(step.id, _ENTRIES_SHOWN)
        facts = (f"entry {step.id}", f"by {step.actor}", local(item.created), step.status)
        reverted = self.history.step(step.reverts) if step.reverts else None
        shown: list[Block] = [
            Heading(item.title, facts),
            *section("Reason", step.reason),
            *section(
                "",
                f"Of entry {reverted.id}: {step_title(reverted)}, by {reverted.actor}." if reverted else "",
            ),
        ]
        if len(entries) == 1:
            if (changes := self.history.readable_changes(entries[0].id)) is None:
                return [*shown, Alert("What it changed cannot be read, as its entry is damaged.")]
            return shown + section("Changes", *self._changes(changes))
        lines = [Line(entry.title + (" (undone)" if entry.undone else ""), "-") for entry in entries]
        more = len(self.history.entries(step.id)) - len(entries) if len(entries) == _ENTRIES_SHOWN else 0
        return shown + section("Items", *lines, blocks.muted(f"and {more:,} more") if more else "")

    def _changes(self, changes: list[Change]) -> Iterator[Line]:
        for change in changes:
            if isinstance(change, TextChange):
                yield Line(
                    change.path + " (what is reviewed)" * bool(change.reviewed and not change.file), "~"
                )
                yield from islice(_lines_of(change), _ENTRIES_SHOWN * 4)
                continue
            folder = self.stores.folders.get(change.folder) if isinstance(change, FileChange) else None
            sign = "+" if change.before is None else "-" if change.after is None else "~"
            name, fields = describe_change(change, folder)
            yield Line(name, sign)
            yield from (blocks.muted(field, indent=2) for field in fields)


def _lines_of(change: TextChange) -> Iterator[Line]:
    old, new = (
        [one.text.strip() for one in text.blocks]
        for text in change.file or change.reviewed or (ABSENT, ABSENT)
    )
    for gone, come in differing(old, new):
        yield from (blocks.muted(old[place], "-", 2) for place in gone if old[place])
        yield from (blocks.muted(new[place], "+", 2) for place in come if new[place])
