"""The overview's table, and what it says about one agent or host."""

from collections import Counter
from collections.abc import Mapping, Sequence

from rich.text import Text

from reclaw_tui.model.detail import Alert, Block, Line, section
from reclaw_tui.model.flags import DANGEROUS, FLAGS, GUARDED, danger_in_words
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
_FOR_GROWTH, _FOR_PROMPT = 100, 70
_DANGER = 9


def _line(name: Text, danger: Text, holds: str, waits: Text, rest: Sequence[Text], width: int) -> Text:
    """The rest are its prompt, its growth and its flags."""
    counts = joined(f"{holds:>{_COUNT}}", " " * (_COUNT - waits.cell_len), waits, "  ")
    prompt, growth, flags = rest
    wide = [fitted(prompt, _PROMPT)] * (width >= _FOR_PROMPT) + [fitted(growth, WEEKS + 2)] * (
        width >= _FOR_GROWTH
    )
    start = joined(name, " " * (_DANGER - danger.cell_len), danger, counts, *wide)
    # No flag's name is cut. The detail has them all.
    ends = (span.end for span in flags.spans if start.cell_len + span.end - 2 <= width)
    end = max(ends, default=0)
    shown = flags if end == len(flags) else joined(flags[: max(end - 2, 0)].copy(), styled("…", "muted"))
    return fitted(joined(start, shown), width + 2)[:width]


def header(width: int) -> Text:
    names = ("waits", "danger", "prompt", f"{WEEKS} weeks", "flags  ")
    waits, danger, *rest = (in_tones([(name, "muted")]) for name in names)
    return styled(_line(styled("  agent".ljust(_NAME)), danger, "holds", waits, rest, width).plain, "muted")


def _flags(counts: Mapping[str, int]) -> Text:
    return in_tones(
        (f"{counts[flag]:,} {flag}  ", "danger" if flag in GUARDED else "warning")
        for flag in FLAGS
        if flag in counts
    )


def _flag_lines(counts: Mapping[str, int]) -> list[Line]:
    others = ", ".join(
        f"{counts[flag]:,} {flag}" for flag in FLAGS if flag in counts and flag not in DANGEROUS
    )
    lines = Line(danger_in_words(counts), "Danger", "danger"), Line(others, "Flags ")
    return [line for line in lines if line.text]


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
    dangers = sum(count for flag, count in subject.flags.items() if flag in DANGEROUS)
    danger = styled(f"{dangers:,}" * bool(dangers), "danger")
    if isinstance(subject, Holdings):
        prompt = gauge(use) if (use := subject.fullest) else Text()
        rest = prompt, styled(sparkline(subject.growth), "label"), _flags(subject.flags)
        line = _line(start, danger, f"{subject.entries:,}", waits, rest, width)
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
        counts = joined(" " * (_DANGER - danger.cell_len), danger, " " * (2 * _COUNT - waits.cell_len), waits)
        line = fitted(joined(start, counts, "  ", said), width)
    return selected(line) if is_selected else line


def table(holdings: Sequence[Holdings], width: int) -> list[Text]:
    return [header(width), *(row(one, width) for one in holdings)] if holdings else []


def _of_host(status: HostStatus) -> list[Block]:
    if status.problem:
        return [Alert(f"{status.name}: {status.problem.rstrip('.')}.")]
    lines = (Line(_panes(panes), f"{source:<12}") for source, panes in (status.waiting or {}).items())
    return section("", *_flag_lines(status.flags)) + section("Waiting", *lines) or section(
        "", "Asking it…" if status.waiting is None else "Nothing waits there."
    )


def _of_agent(held: Holdings) -> list[Block]:
    waiting = (_panes(held.waiting), f"{held.deferred:,} deferred" * bool(held.deferred), held.left_waiting)
    cut = [Alert(f"{counted(held.cut, 'entry')} should be in its prompt, and will not be.")] * bool(held.cut)
    return [
        *section(
            "",
            *_flag_lines(held.flags),
            Line("; ".join(filter(None, waiting)) or "nothing", "Waits "),
            Line(counted(held.entries, "entry"), "Holds "),
        ),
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
