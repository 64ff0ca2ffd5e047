"""Versions, recalls and transcripts, as blocks."""

from collections import deque
from collections.abc import Iterable
from itertools import islice

from reclaw_tui.capture.sync.credentials import redact_chat
from reclaw_tui.model.clock import local
from reclaw_tui.model.detail import Block, Heading, Line, Section, section
from reclaw_tui.model.logs.traces import LogLine, Recall, Version
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.kinds.blocks import difference, muted
from reclaw_tui.review.tracing.blame import Blame
from reclaw_tui.review.tracing.summary import use_in_words
from reclaw_tui.storage.recall_log import HOOK, TOOL
from reclaw_tui.text.phrases import counted, quoted
from reclaw_tui.text.safe import opening, shorten

_GIVEN_SHOWN = 5
# Lines of a transcript, on each side of the one that is sought.
_BEFORE, _AFTER = 40, 120
_LONGEST = {"person": 1500, "agent": 1500, "tool": 400, "harness": 160}
_BASES = {
    "person": "A person said it.",
    "agent": "The agent concluded it: no person and no tool had said it in that session.",
}


def when(at: float | None) -> str:
    return local(at) if at else "time unknown"


def who(version: Version) -> str:
    kind, _, name = version.by.partition(":")
    return f"{name} ({kind})" if name else "an agent" if kind else "writer unknown"


def _near_changes(lines: list[Line]) -> list[Line]:
    """In a long topic, the one line that changed would be far below the fold."""
    first = next((n for n, line in enumerate(lines) if line.lead.strip()), 0)
    return lines if first < 3 else [muted(f"{counted(first - 1, 'line')} as before"), *lines[first - 1 :]]


def version_lines(version: Version, former: str | None) -> list[Line]:
    lines = _near_changes(difference(former or "", version.text or ""))
    if version.prompt:
        lines.append(Line(f"“{version.prompt}”", "After", "strong", lead_tone="muted"))
    if version.basis == "tool":
        lines.append(
            Line(f"No person said it. It followed the output of {version.tool or 'a tool'}", tone="warning")
        )
    elif version.basis:
        lines.append(Line(_BASES[version.basis]))
    source = ", ".join(filter(None, (version.evidence, version.session and f"session {version.session}")))
    return [*lines, *[muted(f"From {source}.")] * bool(source)]


def giver(recall: Recall) -> str:
    return {HOOK: "our hook", TOOL: "our tools", "notes": "OpenClaw", "channels": "OpenClaw"}.get(
        recall.by, recall.by
    )


def recall_title(recall: Recall) -> str:
    return recall.prompt or "(no prompt is known)"


def recall_facts(recall: Recall) -> str:
    session = f" in session {recall.session}" if recall.session else ""
    return f"{counted(len(recall.ids), 'entry')} from {giver(recall)}{session}"


def blame_blocks(found: Blame) -> list[Block]:
    """The newest first. The numbers are those that `restore --version` takes."""
    shown: list[Block] = [Heading(found.item.title, (found.item.id,))]
    formers = [None, *(version.text for version in found.versions)]
    for number, version in reversed(list(enumerate(found.versions, 1))):
        shown += section(
            f"{number}  {when(version.at)}  {who(version)}", *version_lines(version, formers[number - 1])
        )
    given = (
        Line(f"{quoted(recall_title(one))}, {giver(one)}", when(one.at)) for one in found.given[:_GIVEN_SHOWN]
    )
    return shown + section("Given", use_in_words(found.use), *given)


def transcript_blocks(backend: Backend, lines: Iterable[LogLine], position: int) -> list[Block]:
    """Around that position, where a line has the lead `>`. Secrets are redacted."""
    said = (line for line in lines if line.text or line.tool)
    before: deque[LogLine] = deque(maxlen=_BEFORE)
    after: list[LogLine] = []
    for line in said:
        line = line._replace(text=opening(line.text, 8000))
        if line.position >= position:
            after = [line, *islice(said, _AFTER)]
            break
        before.append(line)
    shown: list[Block] = []
    day = ""
    for line in (*before, *after):
        text = shorten(
            redact_chat(opening(line.text or line.tool, 8000), backend.rules.secret), _LONGEST[line.role]
        )
        name = line.role if line.text else "calls"
        is_sought = after and line is after[0] and position >= 0
        lead = f"{'>' if is_sought else ' '} {local(line.at)[-5:] if line.at else '':5} {name:<7}"
        own = Line(text, lead, {"person": "strong", "agent": "", "calls": "command"}.get(name, "muted"))
        if line.role == "person" or not shown:
            own_day = local(line.at)[:10] if line.at else day
            shown += section(own_day * (own_day != day), own)
            day = own_day
        else:
            last = shown[-1]
            assert isinstance(last, Section)
            shown[-1] = Section(last.label, (*last.lines, own))
    return shown
