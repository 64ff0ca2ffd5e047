"""The prompts with which OpenClaw wakes an agent, when a person has said nothing."""

from collections.abc import Collection, Iterator

from reclaw_tui.text.chat.dreaming import REPORTS, REPORTS_HINTS
from reclaw_tui.text.diff import Span
from reclaw_tui.text.patterns import Pattern, PatternSet, fold, lazy
from reclaw_tui.text.sentences import sentences, was_cut

_REST = r"(?:[^\n.!?]|[.!?](?=\S)){0,300}+[.!?]?"
_TASK = (
    r"(?:run|check|send|sync|summari[sz]e|review|read|scan|poll|fetch|post|report|generate|update|clean"
    r"|rotate"
    r"|remind|perform|execute|do(?! not)|verify|look|prune|back up|refresh|collect|write|give|ping|time to)\b"
)
PROMPTS = PatternSet(
    Pattern(
        "heartbeat",
        "Is only a heartbeat",
        ("heartbeat",),
        r"read heartbeat\.md(?: if it exists(?: \(workspace context\))?)?\.?|\[openclaw heartbeat poll\]"
        r"|if nothing needs attention,? reply (?:with )?heartbeat_ok\.?",
    ),
    Pattern(
        "cron",
        "Is only the chatter of a scheduled job",
        ("[cron:", "[openclaw "),
        rf"\[cron:[^\]\n]{{0,160}}(?:\]|$)(?: {_TASK}{_REST})?|\[openclaw (?:exec|cron|session"
        rf"|runtime) \w{{1,16}}\]",
    ),
    Pattern(
        "session-prompt",
        "Is only one of OpenClaw's own prompts",
        ("a new session was", "pre-compaction", "[subagent context]", "[inter-session", "filename slug"),
        r"a new session was started via /new or /reset\.?|pre-compaction memory flush\.?|\[subagent context\]"
        rf"|\[inter-session message\]|based on this conversation, generate a {_REST}",
    ),
    Pattern("dreaming", "Is only what OpenClaw's dreaming says of its own work", REPORTS_HINTS, REPORTS),
)
# The wording of the rest changes between versions. It is orders, and about the agent's own running.
_ORDER = lazy(
    r"(?:follow|do not|don't|if|when|then|execute|be|keep|store|reply|greet|treat|use|read|you are|results"
    r"|important|otherwise|say|ask|return|append)\b"
)
_OWN_RUNNING = lazy(
    r"heartbeat(?:\.md|_ok)|no_reply|it strictly|prior chats|startup|bootstrap|persona\b|\bgreet"
    r"|runtime model"
    r"|internal steps|defined voice|\d sentences|durable memor|memory(?:/|\.md)|subagent|requester"
    r"|needs attention"
    r"|nothing to (?:store|report)|file already exists|plain text"
)
_LONGEST = 2000


def prompts(text: str, off: Collection[str] = ()) -> Iterator[tuple[Pattern, Span]]:
    folded = fold(text)
    for pattern in PROMPTS.worth_trying(folded, off):
        end = 0
        for start, opening_end in pattern.spans(text, folded):
            if opening_end > end:
                end = _end_of_orders(folded, opening_end)
                yield pattern, (start, end)


def _end_of_orders(folded: str, position: int) -> int:
    rest, end = folded[position : position + _LONGEST], position
    for start, stop in sentences(rest):
        cut = position + stop == len(folded) and was_cut(folded)
        if not (_ORDER.regex.match(rest, start) and (cut or _OWN_RUNNING.regex.search(rest, start, stop))):
            break
        end = position + stop
    return end
