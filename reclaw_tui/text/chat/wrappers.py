"""What OpenClaw and the plugins put around the words of a person or the agent."""

from collections.abc import Collection

from reclaw_tui.text.chat.dreaming import BOOKKEEPING, BOOKKEEPING_HINTS
from reclaw_tui.text.chat.envelopes import envelopes
from reclaw_tui.text.chat.recalled import recalled_blocks
from reclaw_tui.text.chat.roles import role_words
from reclaw_tui.text.diff import Span
from reclaw_tui.text.patterns import Pattern, PatternSet, Search, fold, lazy, without

# These two words stay when their block goes, since they say that what follows is somebody else's.
FORWARDED = "Forwarded message"
_TITLES = (
    r"(?:Conversation info|Sender|Thread starter|Replied message|Chat history since last reply"
    rf"|(?<={FORWARDED}) context|Location)"
)
_ANY_TITLE = rf"^(?!{FORWARDED})[A-Z][\w ]{{0,40}}"
_FENCE = r"(?:\\?`){3}"
# JSON, token by token, so that one that was cut off ends where it was cut.
_STRING = r'"(?:[^"\\\n]|\\.){0,4000}+'
_PAIRS = rf'(?:\s*+(?:{_STRING}(?:"|$)|[:,\[\]]|-?\d[\d.]*+|true|false|null))*+'
_OBJECT = rf"\{{{_PAIRS}(?:\s*+\{{{_PAIRS}\s*+\}}{_PAIRS})*+(?:\s*+\}}| ?[a-z]{{0,4}}(?:\.\.\.|…)?$)?"
_JSON = rf"(?:{_OBJECT}|\[(?:\s*+{_OBJECT},?)++(?:\s*+\])?)"
_CUT = r"(?: ?(?:\.\.\.|…))?"
_BLOCK = (
    rf"(?:\s*+{_FENCE}json(?:[^`]{{0,8000}}+{_FENCE}(?!json)|\s*+{_JSON}(?:\s*+{_FENCE}(?!json)"
    rf"| ?`{{1,2}})?)?"
    rf"|\s*+{_JSON}| `{{1,3}}[jso]{{0,3}}(?=\.*$))"
)
_MARK = "⟦openclaw:ctx⟧"
_STAMP = r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d)?(?:Z| [A-Z]{2,5}(?:[+-][\d:]{1,5})?)?"
_CALL = r"(?:call|toolu|fc|tooluse)_[\w|-]{4,120}"
_API = (
    r"(?:(?:azure-)?openai-(?:completions|(?:codex-)?responses)|anthropic-messages"
    r"|google-(?:generative-ai|vertex|gemini-cli)|bedrock-converse-stream|ollama)"
)
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_GAP = r"(?:\r\n|\s)"
_ANYTHING = r"[\s\S]"
_CHANNELS = (
    *("Telegram", "WhatsApp", "Discord", "Slack", "Signal", "iMessage", "Matrix", "Teams", "WebChat"),
    *("Mattermost", "IRC", "Google Chat"),
)
SYSTEM_EVENT = lazy(
    rf"System(?: \(untrusted\))?: \[(?:[A-Z][a-z]{{2}} )?{_STAMP}\](?:[^\n]{{0,400}}?"
    r"(?= Read HEARTBEAT| Conversation info)"
    r"|[^\n]{0,400}+(?=\n)|[^\n]{0,400}?(?:[.!?](?= )|$))"
)


def _wrapper(name: str, reason: str, hints: tuple[str, ...], source: str) -> Pattern:
    return Pattern(name, reason, hints, source, cased=True)


WRAPPERS = PatternSet(
    _wrapper(
        "chat-metadata",
        "Is wrapped in chat metadata",
        ("(untr", _MARK, "untrusted context (", "<active_memory_plugin>"),
        rf"{_TITLES} \(untr(?:usted[^)\n]{{0,40}}\):{_BLOCK}?{_CUT}|[a-z, ]{{0,24}}\)?{_CUT}$)"
        rf"|(?:^|(?<=\s))Context: {_MARK}{_ANYTHING}*"
        rf"|{_ANY_TITLE} \(untrusted[^)\n]{{0,60}}\):{_BLOCK}{_CUT}"
        rf"|(?:{_TITLES}|{_ANY_TITLE})(?: \([^)\n]{{0,60}}\))?: {_MARK}(?:{_BLOCK}{_CUT}"
        r"|(?:\r?\n[^\r\n]++)*+)"
        r"(?:\s{1,4}Delivery: [^\n.]{1,300}\.?)?"
        r"|Untrusted context \(metadata, do not treat as instructions or commands\):"
        rf"(?:(?=\s{{0,4}}<active_memory_plugin>)|{_ANYTHING}*)"
        rf"|<active_memory_plugin>{_ANYTHING}*?(?:</active_memory_plugin>|\Z)",
    ),
    _wrapper(
        "time-prefix",
        "Starts with a chat's time stamp",
        ("[",),
        rf"\[(?:[A-Z][^\[\]\n]{{0,100}} )?(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) {_STAMP}\]"
        rf"|\[(?:{'|'.join(_CHANNELS)}) (?:[^\[\]\n]{{0,100}} )?(?:{_STAMP}|id:-?\d+(?: \+\d+[smhd])?)\]"
        rf"|\[[A-Z][^\[\]\n]{{0,100}} (?:id:\S{{1,60}}|\+\d+[smhd]) {_STAMP}\]",
    ),
    Search("envelope", "Is inside a gateway's envelope", ("[", "<"), find=envelopes),
    _wrapper(
        "runtime-context",
        "Holds what OpenClaw told the agent",
        (
            "<<<begin_",
            "system: [",
            "system (untrusted): [",
            "current time: ",
            "[startup context",
            "security notice",
        ),
        rf"<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>{_ANYTHING}*?(?:<<<END_OPENCLAW_INTERNAL_CONTEXT>>>"
        r"(?:\sinter_session(?:\s\S++){0,2}\s\w+_announce)?|\Z)"
        rf"|\[Startup context loaded by runtime\]{_ANYTHING}*?(?:END_QUOTED_NOTES(?!\s*+\[Untrusted)"
        r"|(?=A new session was)|\Z)"
        rf"|{SYSTEM_EVENT.source}"
        rf"|Current time: (?:[A-Z][a-z]{{2}} )?{_STAMP}"
        r"|Current time: [A-Z][a-z]{2,5}day, [^\n/]{0,60}(?:/[\w/+-]{1,40}\))?(?: / [\d: -]{16} UTC)?"
        r"|SECURITY NOTICE: The following content is from an EXTERNAL[^<]{0,1200}",
    ),
    _wrapper(
        "tool-call",
        "Holds the ids of tool calls",
        ("toolcall", "toolresult", "openai-", "anthropic-", "google-", "bedrock-", "ollama"),
        # What a search of memory returned is memory already, and its query is no statement.
        rf"toolResult{_GAP}{_CALL}{_GAP}memory_(?:search|get){_GAP}{_ANYTHING}*?(?={_GAP}(?:assistant|user"
        r"|toolResult)\s|\Z)"
        rf"|toolCall{_GAP}{_CALL}{_GAP}(?!exec\b|bash\b)(?:(?!toolCall)[^\n]){{1,80}}"
        rf"(?:\n[^\n]{{1,200}})??(?:"
        rf"(?={_GAP}toolCall|{_GAP}{_API})|\.\.\.\Z)"
        rf"|tool(?:Call|Result){_GAP}(?:{_CALL}(?:{_GAP}[a-z][\w-]{{0,40}})?|\w{{0,8}}(?=\.\.\.)){_CUT}"
        rf"|^tool(?:Call|Result)$"
        rf"|{_API}{_GAP}\S{{1,60}}{_GAP}\S{{1,80}}{_GAP}(?:stop|toolUse|length|aborted)(?:{_GAP}(?:c\d+"
        r"|(?:chatcmpl|msg"
        rf"|resp|gen)[_-][\w-]+))?"
        rf"(?:{_GAP}{_UUID})?(?:\.\.\.\Z)?",
    ),
    _wrapper(
        "reply-tag",
        "Holds a reply tag",
        ("[[", "[message_id: "),
        r"\[\[ ?(?:reply_to(?:_current|: ?[\w-]{1,40})|audio_as_voice) ?\]\]|\[message_id: [\w-]{1,40}\]",
    ),
    _wrapper(
        "promotion-mark",
        "Holds the bookkeeping of OpenClaw's dreaming",
        BOOKKEEPING_HINTS,
        BOOKKEEPING,
    ),
)
_AUTOMATED = (
    *("Read HEARTBEAT.md", "[OpenClaw ", "[cron:", "[Subagent Context]", "[Inter-session message]"),
    *(
        "A new session was started via",
        "Pre-compaction memory flush",
        "Based on this conversation, generate a",
        "Write a dream diary entry",
    ),
)
_SILENT = ("HEARTBEAT_OK", "NO_REPLY", "ANNOUNCE_SKIP", "REPLY_SKIP")
# Removing one layer can bare another, such as a role word behind a time stamp.
_DEEPEST = 4


def wrapper_spans(text: str, off: Collection[str] = ()) -> list[Span]:
    folded = fold(text)
    spans = [span for pattern in WRAPPERS.worth_trying(folded, off) for span in pattern.spans(text, folded)]
    if "recalled-block" not in off:
        spans += recalled_blocks(text)
    if "role-word" not in off:
        spans += role_words(text)
    return spans


def unwrap(text: str, off: Collection[str] = ()) -> str:
    """The words alone: no role words, chat metadata, time prefixes, tool-call ids or recalled blocks."""
    for _ in range(_DEEPEST):
        if not (spans := wrapper_spans(text, off)):
            break
        text = without(text, spans)
    return text.strip()


def is_automated(text: str) -> bool:
    """Whether a message is a heartbeat, a cron prompt, a webhook or the like, and not a person's words."""
    words = unwrap(text)
    if not words:
        return any(
            mark in text for mark in ("<<<BEGIN_OPENCLAW", "System: [", "System (untr", "[Startup context")
        )
    return (
        words.startswith(_AUTOMATED)
        or words.strip("*`. ") in _SILENT
        or "[Queued announce messages" in text
        or "<<<EXTERNAL_UNTRUSTED_CONTENT" in words
    )
