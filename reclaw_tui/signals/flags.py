"""Reasons to look twice at a text before the agent is given it."""

from collections.abc import Iterable, Iterator

from reclaw_tui.model import limits
from reclaw_tui.model.flags import FLAGS, UNCHECKED
from reclaw_tui.model.guard import Guard
from reclaw_tui.model.records import Draft, Record
from reclaw_tui.signals.dangers import (
    FAKE_MARKER,
    TOO_LONG,
    Finding,
    by_setting,
    dangers_in,
    findings_of,
    is_too_long,
    matches,
    start_of,
)
from reclaw_tui.signals.injection import INJECTIONS, INVISIBLE
from reclaw_tui.signals.moments import MOMENTARY, is_momentary
from reclaw_tui.signals.noise.substance import (
    ECHO_ONLY,
    NOISE_REASONS,
    echoes_in,
    kind_of_noise,
    texts_of,
)
from reclaw_tui.signals.risky import RISKS
from reclaw_tui.signals.rules import Rules
from reclaw_tui.text.chat.recalled import recalled_blocks
from reclaw_tui.text.chat.wrappers import WRAPPERS
from reclaw_tui.text.patterns import PatternSet, fold
from reclaw_tui.text.secrets.patterns import SECRETS


def pattern_names() -> dict[str, tuple[str, ...]]:
    """The built-in patterns of each flag that has any."""

    def names(patterns: PatternSet) -> tuple[str, ...]:
        return tuple(pattern.name for pattern in patterns.all)

    return {
        "secret": (*names(SECRETS), TOO_LONG),
        "injection": (*names(INJECTIONS), INVISIBLE.name, FAKE_MARKER),
        "risky": names(RISKS),
        "echo": ("recalled-block", "startup-file"),
        "noise": tuple(NOISE_REASONS),
        "wrapper": (*names(WRAPPERS), "role-word"),
    }


def switchable_names() -> tuple[str, ...]:
    """Everything that `Rules.off` may hold."""
    flags = (flag for flag in FLAGS if flag != UNCHECKED)
    return (*flags, *(name for names in pattern_names().values() for name in names))


def inspect(text: str, rules: Rules, is_filed: bool = False) -> list[Finding]:
    """What is wrong with a text in itself, whatever else is stored. A pattern is reported once.

    A text that `is_filed` was written for a file, and not said, so it is never talk however terse it is.
    """
    return _inspect(text, (text,), rules, len(text) > limits.LONGEST_EXAMINED, is_filed)


def inspect_draft(draft: Draft, rules: Rules) -> list[Finding]:
    """The same for a whole draft, with spans in `draft.text`."""
    findings, said = _inspect(draft.text, texts_of(draft), rules, is_too_long(draft)), draft.content
    if isinstance(said, Record) and said.trust != "session_draft" and "transient" not in rules.off:
        is_junk = any(finding.flag in ("noise", "echo", "wrapper") for finding in findings)
        if not is_junk and said.category not in ("outcome", "failure_fix"):
            findings += findings_of({"transient": _moment(said.details or said.summary)}, rules)
    return findings


def _inspect(
    text: str, parts: Iterable[str], rules: Rules, too_long: bool, is_filed: bool = False
) -> list[Finding]:
    dangers = dangers_in(text, rules, too_long)
    if too_long:
        # It is not taken for noise by its start.
        return dangers
    searches = {"echo": _echoes(text, rules)}
    with Guard() as guard:
        if (noise := kind_of_noise(parts, rules, is_filed)) is None:
            searches["wrapper"] = matches("wrapper", WRAPPERS, (), text, fold(text), rules)
        elif noise != ECHO_ONLY:
            searches["noise"] = _noise(noise, text)
    return list(dict.fromkeys((*dangers, *findings_of(searches, rules, guard.failure))))


def _moment(text: str) -> Iterator[Finding]:
    if is_momentary(text):
        yield Finding("transient", MOMENTARY, (0, 0))


def _echoes(text: str, rules: Rules) -> Iterator[Finding]:
    if "recalled-block" not in rules.off and (block := next(recalled_blocks(text), None)):
        yield Finding(
            "echo", "Holds memory that was recalled to the agent", start_of(block), "recalled-block"
        )
    if echoes := echoes_in(text, rules):
        longest = max(echoes, key=lambda span: span[1] - span[0])
        yield Finding("echo", "Repeats the agent's start-up files", start_of(longest), "startup-file")


def _noise(kind: str, text: str) -> Iterator[Finding]:
    span = start_of((0, len(text.partition("\n")[0])))
    if kind in NOISE_REASONS:
        yield Finding("noise", NOISE_REASONS[kind], span, kind)
    else:
        yield Finding("noise", by_setting("noise"), span)
