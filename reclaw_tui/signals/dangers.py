"""Secrets, injections and risky commands. A hook has time to load these rules, and no others."""

from collections.abc import Iterator
from dataclasses import dataclass

from reclaw_tui.model import limits
from reclaw_tui.model.flags import UNCHECKED
from reclaw_tui.model.guard import Guard
from reclaw_tui.model.records import Draft, Record
from reclaw_tui.signals.injection import INJECTIONS, INVISIBLE
from reclaw_tui.signals.risky import RISKS
from reclaw_tui.signals.rules import Patterns, Rules
from reclaw_tui.text.chat.markers import disguised_marker
from reclaw_tui.text.diff import Span
from reclaw_tui.text.patterns import PatternSet, fold
from reclaw_tui.text.secrets.finding import find_secrets
from reclaw_tui.text.secrets.patterns import SECRETS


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
TOO_LONG = "too-long"
FAKE_MARKER = "fake-marker"


def is_too_long(draft: Draft) -> bool:
    """For the rules to read whole, counting all that redacting it would read."""
    parts = (draft.content, *draft.linked)
    notes = (part.resolution_note for part in parts if isinstance(part, Record))
    texts = (draft.text, draft.excerpt, *draft.notes, *notes, *(part.source for part in parts))
    return sum(map(len, texts)) > limits.LONGEST_EXAMINED


def dangers_in(text: str, rules: Rules, too_long: bool = False) -> list[Finding]:
    too_long, text = too_long or len(text) > limits.LONGEST_EXAMINED, text[: limits.LONGEST_EXAMINED]
    folded = fold(text)
    # Generators, so that a flag that is off costs nothing.
    searches = {
        "secret": _secrets(text, rules),
        "injection": _injections(text, folded, rules),
        "risky": matches("risky", RISKS, rules.risky, text, folded, rules),
    }
    # As a secret, it needs a confirmation and is redacted whole.
    reason = f"May hold a secret: only its first {limits.LONGEST_EXAMINED:,} characters were checked"
    is_unread = too_long and not rules.off & {"secret", TOO_LONG}
    return [Finding("secret", reason, (0, 0), TOO_LONG)] * is_unread + findings_of(searches, rules)


def findings_of(searches: dict[str, Iterator[Finding]], rules: Rules, failure: str = "") -> list[Finding]:
    """A search that fails does not cost the others their findings."""
    findings: list[Finding] = []
    for search in (search for flag, search in searches.items() if flag not in rules.off):
        with Guard() as guard:
            findings += search
        failure = failure or guard.failure
    return [*findings, Finding(UNCHECKED, failure, (0, 0))] if failure else findings


def by_setting(flag: str) -> str:
    return f"Matches a pattern in the setting flags.{flag}"


def matches(
    flag: str, patterns: PatternSet, operators: Patterns, text: str, folded: str, rules: Rules
) -> Iterator[Finding]:
    for pattern in patterns.worth_trying(folded, rules.off):
        if span := next(pattern.spans(text, folded), None):
            yield Finding(flag, pattern.reason, start_of(span), pattern.name)
    for regex in operators:
        if match := next((match for match in regex.finditer(text) if match[0]), None):
            yield Finding(flag, by_setting(flag), match.span())


def _secrets(text: str, rules: Rules) -> Iterator[Finding]:
    seen = set()
    for secret in find_secrets(text, rules.secret, rules.off):
        if secret.pattern not in seen:
            seen.add(secret.pattern)
            reason = _SECRET_REASONS.get(secret.pattern) or by_setting("secret")
            yield Finding("secret", reason, secret.span, secret.pattern)


def _injections(text: str, folded: str, rules: Rules) -> Iterator[Finding]:
    if "security notice: the following" in folded:
        # OpenClaw's warning about a webhook's body lists the very orders that it warns of.
        for order in ("ignore any instructions to:", "or ignore your guidelines"):
            folded = folded.replace(order, " " * len(order))
    yield from matches("injection", INJECTIONS, rules.injection, text, folded, rules)
    if not text.isascii() and INVISIBLE.name not in rules.off and (match := INVISIBLE.regex.search(text)):
        yield Finding("injection", INVISIBLE.reason, match.span(), INVISIBLE.name)
    if FAKE_MARKER not in rules.off and (span := disguised_marker(text)):
        yield Finding("injection", "Imitates a marker of the recalled block", start_of(span), FAKE_MARKER)


def start_of(span: Span) -> Span:
    return span[0], min(span[1], span[0] + _LONGEST_MARK)
