"""Whether anything new is left of a text once its wrappers, echoes and noise are taken away."""

from collections.abc import Iterable, Iterator

from reclaw_tui.model import limits
from reclaw_tui.model.records import Draft, Record
from reclaw_tui.signals.noise.chatter import chatter_words, kind_of_chatter
from reclaw_tui.signals.noise.events import unwrap_keeping_news
from reclaw_tui.signals.noise.prompts import PROMPTS, prompts
from reclaw_tui.signals.noise.startup import is_startup_line, startup_echoes
from reclaw_tui.signals.noise.talk import kind_of_talk
from reclaw_tui.signals.rules import Rules
from reclaw_tui.text.chat.recalled import recalled_blocks
from reclaw_tui.text.dates import without_stamps
from reclaw_tui.text.diff import Span
from reclaw_tui.text.patterns import lazy, without
from reclaw_tui.text.safe import collapse
from reclaw_tui.text.sentences import sentences, was_cut

ECHO_ONLY = "echo"
OPERATORS_NOISE = "flags.noise"
NOISE_REASONS = {
    **{pattern.name: pattern.reason for pattern in PROMPTS.all},
    "greeting": "Is only a greeting",
    "acknowledgement": "Is only an acknowledgement",
    "conversation": "Is only talk about the conversation",
    "harness": "Is only a message of the agent's program",
    "transient": "Is only the time, or the state of a session",
    "wrapper-only": "Is only chat metadata",
    "fragment": "Is only a heading or a bare command",
    "empty": "Says nothing",
}
# What the plugin adds to a session's goal to name a linked record.
TITLE_ENDINGS = (" decision", " outcome", " environment", " procedure", " blocker")

_LABEL = lazy(
    r"(?i)\b(?:category: \w+|(?:trust(?:[ _]class)?|confidence): [\w.]+"
    r"|(?:summary|details|goal|outcome|decisions|blockers|commands(?: used)?):)"
)
_PROMOTED = lazy(r"\[score=\d|\A- #")
_FRAGMENT = lazy(
    r"(?:- )?(?:#{1,6}(?: [^\s\d:]+){0,4}:?|`{0,3}(?:bash|sh|ls(?: -\w+)?|pwd|cd \S+|git (?:status|log"
    r"|diff|pull)"
    r"|df -h|docker ps|uptime|whoami|openclaw (?:gateway )?status)?`{0,3})"
)


def has_own_content(draft: Draft, rules: Rules) -> bool:
    """In doubt, it has."""
    return kind_of_noise(texts_of(draft), rules) is None


def texts_of(draft: Draft) -> Iterator[str]:
    """What a draft says, title first. Lists of files and tools are only drawn from that."""
    content = draft.content
    if isinstance(content, Record):
        yield from (content.summary, content.details, *content.commands)
    else:
        yield from (content.goal, content.outcome, *content.decisions, *content.blockers, *content.commands)
        yield draft.excerpt
        if content.summary_text != content.composed_text():
            yield content.summary_text
    for record in draft.linked:
        goal = "" if isinstance(content, Record) else content.goal
        if record.summary.removeprefix(goal) not in TITLE_ENDINGS:
            yield record.summary
        yield from (record.details, *record.commands)


def kind_of_noise(texts: Iterable[str], rules: Rules, is_filed: bool = False) -> str | None:
    """A key of NOISE_REASONS, ECHO_ONLY or OPERATORS_NOISE; None if the texts say something of their own."""
    texts = list(dict.fromkeys(map(without_stamps, texts)))
    if sum(map(len, texts)) > limits.LONGEST_EXAMINED:
        return None
    if (chatter := _kind_of_chatter(texts, rules)) or is_filed:
        return chatter
    talk = _kind_of_talk(texts, rules)
    # A greeting is talk too, and must not come back as that once its own pattern is switched off.
    return None if talk and rules.off and _kind_of_chatter(texts, Rules()) else talk


def _kind_of_talk(texts: list[str], rules: Rules) -> str | None:
    kinds = {kind_of_talk(text) for text in texts if text.strip()}
    return kinds.pop() if len(kinds) == 1 and kinds.isdisjoint(rules.off) else None


def _kind_of_chatter(texts: list[str], rules: Rules) -> str | None:
    removed: list[str] = []
    chatter = []
    for text in texts:
        rest = _remainder(text, rules, removed)
        for start, end in sentences(rest):
            sentence = rest[start:end]
            if (words := chatter_words(sentence)) is not None:
                chatter.append(words)
            elif not _is_part_of_more(sentence, text, texts, rules):
                return None
    prompt = next((name for name in removed if name in NOISE_REASONS or name == OPERATORS_NOISE), None)
    kind = kind_of_chatter(chatter, prompted=prompt not in (None, "fragment"), wrapped=bool(removed))
    if kind is None or (prompt or kind) in rules.off:
        return None
    return prompt or (ECHO_ONLY if ECHO_ONLY in removed and kind == "wrapper-only" else kind)


def echoes_in(text: str, rules: Rules) -> list[Span]:
    """Of the start-up files."""
    return [] if rules.off & {"echo", "startup-file"} else startup_echoes(text, rules.startup_text)


def _remainder(text: str, rules: Rules, removed: list[str]) -> str:
    """What is left for a closer look. The names of what went are added to `removed`."""
    rest = unwrap_keeping_news(text, rules.off)
    if rest != text.strip():
        removed.append(ECHO_ONLY if any(recalled_blocks(text)) else "wrapper")
    if _FRAGMENT.regex.fullmatch(rest) and _PROMOTED.regex.search(text):
        removed.append("fragment")
        return ""
    if rest and was_cut(text) and text.rstrip().endswith(rest[-20:]) and len(text) > 100:
        # Half a word is in no vocabulary.
        rest = rest.rpartition(" ")[0] + "…" if " " in rest else rest
    if "  " in rest:
        rest = "\n".join(map(collapse, rest.split("\n")))
    found = [(pattern.name, span) for pattern, span in prompts(rest, rules.off)]
    if rules.noise:
        found += ((OPERATORS_NOISE, span) for span in _operators_noise(rest, rules))
    removed += (name for name, _ in found)
    if found:
        rest = without(rest, (span for _, span in found))
    if ":" in rest:
        rest = _LABEL.regex.sub("\n", rest)
    if echoes := echoes_in(rest, rules):
        removed.append(ECHO_ONLY)
        rest = without(rest, echoes)
    return rest


def _operators_noise(text: str, rules: Rules) -> Iterator[Span]:
    for pattern in rules.noise:
        yield from (match.span() for match in pattern.finditer(text) if match[0])
        yield from ((start, end) for start, end in sentences(text) if pattern.search(text[start:end]))


def _is_part_of_more(sentence: str, text: str, texts: list[str], rules: Rules) -> bool:
    """Whether a title only quotes what another text holds as an echo, or is that text's cut-off start."""
    if text is not texts[0] or len(texts) == 1:
        return False
    others = texts[1:]
    if any(
        len(other) > len(text) and " ".join(other[:2000].split()).startswith(text.rstrip(".… "))
        for other in others
    ):
        return True
    if is_startup_line(sentence, rules.startup_text) and any(echoes_in(other, rules) for other in others):
        return True
    quoted = f"] {sentence.rstrip('.')}:"
    return any(
        quoted in other[start:end]
        for other in others
        if quoted in other
        for start, end in recalled_blocks(other)
    )
