"""Reasons to look twice at a text before the agent is given it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from reclaw_tui.model import limits
from reclaw_tui.model.flags import FLAGS, UNCHECKED
from reclaw_tui.model.guard import Guard
from reclaw_tui.model.records import Draft, Record
from reclaw_tui.signals.injection import INJECTIONS, INVISIBLE
from reclaw_tui.signals.moments import MOMENTARY, is_momentary
from reclaw_tui.signals.risky import RISKS
from reclaw_tui.signals.rules import Patterns, Rules
from reclaw_tui.signals.substance import (
    ECHO_ONLY,
    NOISE_REASONS,
    echoes_in,
    is_too_long,
    kind_of_noise,
    texts_of,
)
from reclaw_tui.text.diff import Span
from reclaw_tui.text.markers import disguised_marker
from reclaw_tui.text.patterns import PatternSet, fold
from reclaw_tui.text.recalled import recalled_blocks
from reclaw_tui.text.secret_patterns import SECRETS
from reclaw_tui.text.secrets import find_secrets
from reclaw_tui.text.wrappers import WRAPPERS


@dataclass(frozen=True, slots=True)
class Finding:
    flag: str
    reason: str
    # The offending part of the text.
    span: Span
    # The name by which the settings can switch off the pattern that found it.
    pattern: str = ""


_SECRET_REASONS = {pattern.name: pattern.reason for pattern in SECRETS.all}
_LONGEST_MARK = 200
_TOO_LONG = "too-long"
_FAKE_MARKER = "fake-marker"


def pattern_names() -> dict[str, tuple[str, ...]]:
    """The built-in patterns of each flag that has any."""

    def names(patterns: PatternSet) -> tuple[str, ...]:
        return tuple(pattern.name for pattern in patterns.all)

    return {
        "secret": (*names(SECRETS), _TOO_LONG),
        "injection": (*names(INJECTIONS), INVISIBLE.name, _FAKE_MARKER),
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
            findings += _found({"transient": _moment(said.details or said.summary)}, rules)
    return findings


def _inspect(
    text: str, parts: Iterable[str], rules: Rules, too_long: bool, is_filed: bool = False
) -> list[Finding]:
    text = text[: limits.LONGEST_EXAMINED]
    folded = fold(text)
    # Generators, so that a flag that is off costs nothing.
    searches = {
        "secret": _secrets(text, rules),
        "injection": _injections(text, folded, rules),
        "risky": _matches("risky", RISKS, rules.risky, text, folded, rules),
    }
    if too_long:
        # As a secret, it needs a confirmation and is redacted whole. Nor is it taken for noise by its start.
        reason = f"May hold a secret: only its first {limits.LONGEST_EXAMINED:,} characters were checked"
        unread = [] if rules.off & {"secret", _TOO_LONG} else [Finding("secret", reason, (0, 0), _TOO_LONG)]
        return unread + _found(searches, rules)
    searches["echo"] = _echoes(text, rules)
    if rules.off >= {"noise", "wrapper"}:
        # As for a hook, which has no time to compile their rules.
        return _found(searches, rules)
    with Guard() as guard:
        if (noise := kind_of_noise(parts, rules, is_filed)) is None:
            searches["wrapper"] = _matches("wrapper", WRAPPERS, (), text, folded, rules)
        elif noise != ECHO_ONLY:
            searches["noise"] = _noise(noise, text)
    return _found(searches, rules, guard.failure)


def _found(searches: dict[str, Iterator[Finding]], rules: Rules, failure: str = "") -> list[Finding]:
    """A search that fails does not cost the others their findings."""
    findings: list[Finding] = []
    for search in (search for flag, search in searches.items() if flag not in rules.off):
        with Guard() as guard:
            findings += search
        failure = failure or guard.failure
    return [*findings, Finding(UNCHECKED, failure, (0, 0))] if failure else findings


def _moment(text: str) -> Iterator[Finding]:
    if is_momentary(text):
        yield Finding("transient", MOMENTARY, (0, 0))


def _setting(flag: str) -> str:
    return f"Matches a pattern in the setting flags.{flag}"


def _matches(
    flag: str, patterns: PatternSet, operators: Patterns, text: str, folded: str, rules: Rules
) -> Iterator[Finding]:
    for pattern in patterns.worth_trying(folded, rules.off):
        if span := next(pattern.spans(text, folded), None):
            yield Finding(flag, pattern.reason, _start_of(span), pattern.name)
    for regex in operators:
        if match := next((match for match in regex.finditer(text) if match[0]), None):
            yield Finding(flag, _setting(flag), match.span())


def _secrets(text: str, rules: Rules) -> Iterator[Finding]:
    seen = set()
    for secret in find_secrets(text, rules.secret, rules.off):
        if secret.pattern not in seen:
            seen.add(secret.pattern)
            reason = _SECRET_REASONS.get(secret.pattern) or _setting("secret")
            yield Finding("secret", reason, secret.span, secret.pattern)


def _injections(text: str, folded: str, rules: Rules) -> Iterator[Finding]:
    if "security notice: the following" in folded:
        # OpenClaw's warning about a webhook's body lists the very orders that it warns of.
        for order in ("ignore any instructions to:", "or ignore your guidelines"):
            folded = folded.replace(order, " " * len(order))
    yield from _matches("injection", INJECTIONS, rules.injection, text, folded, rules)
    if not text.isascii() and INVISIBLE.name not in rules.off and (match := INVISIBLE.regex.search(text)):
        yield Finding("injection", INVISIBLE.reason, match.span(), INVISIBLE.name)
    if _FAKE_MARKER not in rules.off and (span := disguised_marker(text)):
        yield Finding("injection", "Imitates a marker of the recalled block", _start_of(span), _FAKE_MARKER)


def _echoes(text: str, rules: Rules) -> Iterator[Finding]:
    if "recalled-block" not in rules.off and (block := next(recalled_blocks(text), None)):
        yield Finding(
            "echo", "Holds memory that was recalled to the agent", _start_of(block), "recalled-block"
        )
    if echoes := echoes_in(text, rules):
        longest = max(echoes, key=lambda span: span[1] - span[0])
        yield Finding("echo", "Repeats the agent's start-up files", _start_of(longest), "startup-file")


def _noise(kind: str, text: str) -> Iterator[Finding]:
    span = _start_of((0, len(text.partition("\n")[0])))
    if kind in NOISE_REASONS:
        yield Finding("noise", NOISE_REASONS[kind], span, kind)
    else:
        yield Finding("noise", _setting("noise"), span)


def _start_of(span: Span) -> Span:
    return span[0], min(span[1], span[0] + _LONGEST_MARK)
