"""The overview's table, and what it says about one agent or host."""

from collections import Counter
from collections.abc import Mapping, Sequence

from rich.text import Text

from reclaw_tui.model.detail import Alert, Block, Line, section
from reclaw_tui.model.flags import FLAGS, GUARDED
from reclaw_tui.review.overview import WEEKS, Holdings
from reclaw_tui.text.phrases import counted
from reclaw_tui.text.safe import one_line
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render.detail_panel import Detail
from reclaw_tui.ui.render.gauges import gauge, sparkline
from reclaw_tui.ui.render.layout import lay_out
from reclaw_tui.ui.render.styled import cell, fitted, in_tones, joined, selected, styled
from reclaw_tui.ui.state.overview_pane import Subject
from reclaw_tui.workflows.hosts import HostStatus

_NAME, _COUNT, _PROMPT = 16, 7, 18
_FILES_SHOWN = 12
# Below these widths there is no room for the growth, and none for the prompt.
_FOR_GROWTH, _FOR_PROMPT = 76, 56


def _line(name: Text, holds: str, waits: Text, prompt: Text, growth: Text, flags: Text, width: int) -> Text:
    counts = joined(f"{holds:>{_COUNT}}", " " * (_COUNT - waits.cell_len), waits, "  ")
    wide = [fitted(prompt, _PROMPT)] * (width >= _FOR_PROMPT) + [fitted(growth, WEEKS + 2)] * (
        width >= _FOR_GROWTH
    )
    return fitted(joined(name, counts, *wide, flags), width)


def header(width: int) -> Text:
    names = map(styled, ("waits", "prompt", f"{WEEKS} weeks", "flags"))
    waits, prompt, growth, flags = names
    return styled(
        _line(styled("  agent".ljust(_NAME)), "holds", waits, prompt, growth, flags, width).plain, "muted"
    )


def _flags(counts: Mapping[str, int]) -> Text:
    return in_tones(
        (f"{counts[flag]:,} {flag}  ", "danger" if flag in GUARDED else "warning")
        for flag in FLAGS
        if flag in counts
    )


def _by_pane(status: HostStatus) -> Counter[str]:
    return sum(map(Counter, (status.waiting or {}).values()), Counter[str]())


def _panes(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} in {pane.capitalize()}" for pane, count in counts.items() if count)


def row(subject: Subject, width: int, is_selected: bool = False) -> Text:
    is_host = isinstance(subject, HostStatus)
    name = f"@{subject.name}" if isinstance(subject, HostStatus) else subject.label
    start = joined(
        styled("> " if is_selected else "  ", "accent"),
        cell(name, _NAME - 2, "command" if is_host else "label"),
    )
    total = (_by_pane(subject) if isinstance(subject, HostStatus) else subject.waiting).total()
    waits = styled(f"{total:,}", "accent" if total else "muted")
    if isinstance(subject, Holdings):
        prompt = gauge(use) if (use := subject.fullest) else Text()
        line = _line(
            start,
            f"{subject.entries:,}",
            waits,
            prompt,
            styled(sparkline(subject.growth), "label"),
            _flags(subject.flags),
            width,
        )
    elif subject.waiting is None:
        line = fitted(
            joined(
                start,
                "  ",
                styled(one_line(subject.problem or "asking…"), "warning" if subject.problem else "muted"),
            ),
            width,
        )
    else:
        said = styled(_panes(_by_pane(subject)) + ", so far" * subject.is_partial, "muted")
        line = fitted(joined(start, " " * (2 * _COUNT - waits.cell_len), waits, "  ", said), width)
    return selected(line) if is_selected else line


def table(holdings: Sequence[Holdings], width: int) -> list[Text]:
    return [header(width), *(row(one, width) for one in holdings)] if holdings else []


def _of_host(status: HostStatus) -> list[Block]:
    if status.problem:
        return [Alert(f"{status.name}: {status.problem.rstrip('.')}.")]
    lines = (Line(_panes(panes), f"{source:<12}") for source, panes in (status.waiting or {}).items())
    return section("Waiting", *lines) or section(
        "", "Asking it…" if status.waiting is None else "Nothing waits there."
    )


def _of_agent(held: Holdings) -> list[Block]:
    waiting = (_panes(held.waiting), f"{held.deferred:,} deferred" * bool(held.deferred), held.left_waiting)
    gained = held.entries - held.growth[0] if held.growth else 0
    holds = f"{counted(held.entries, 'entry')}, {gained:,} of them from the last {WEEKS - 1} weeks"
    cut = [Alert(f"{counted(held.cut, 'entry')} should be in its prompt, and will not be.")] * bool(held.cut)
    return [
        *section("", Line(holds, "Holds"), Line("; ".join(filter(None, waiting)) or "nothing", "Waits")),
        *cut,
    ]


def detail(subject: Subject, keymap: Keymap, width: int) -> Detail:
    if isinstance(subject, HostStatus):
        return Detail(
            styled(f"{keymap.key('open')} opens its console, over SSH", "muted"),
            lay_out(_of_host(subject), width),
            Text(),
        )
    uses = sorted(subject.uses, key=lambda use: (-(use.limit and use.size / use.limit), -use.size))
    files = [
        fitted(
            joined(
                fitted(gauge(use), _PROMPT),
                one_line("/".join(use.location.parts[-3:])),
                styled(f"  {use.gauge}" * bool(use.limit), "muted"),
            ),
            width,
        )
        for use in uses[:_FILES_SHOWN]
    ]
    more = [styled(f"and {len(uses) - _FILES_SHOWN:,} more", "muted")] * bool(uses[_FILES_SHOWN:])
    lines = [
        *lay_out(_of_agent(subject), width),
        *[Text(), styled("In its prompt", "accent")] * bool(files),
        *files,
        *more,
    ]
    return Detail(styled(f"{keymap.key('open')} goes to its rows", "muted"), lines, Text())
