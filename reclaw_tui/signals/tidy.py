"""A draft with its secrets redacted, or with all that is not its own words taken out as well."""

from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from typing import Any, TypeVar

from reclaw_tui.model.records import Draft, Record, Summary
from reclaw_tui.signals.dangers import is_too_long
from reclaw_tui.signals.noise.chatter import chatter_words
from reclaw_tui.signals.noise.events import unwrap_keeping_news
from reclaw_tui.signals.noise.prompts import prompts
from reclaw_tui.signals.noise.substance import TITLE_ENDINGS, echoes_in, kind_of_noise
from reclaw_tui.signals.rules import Rules
from reclaw_tui.text.chat.roles import without_leading_role
from reclaw_tui.text.echoes import only_labels, without_repeated_note
from reclaw_tui.text.patterns import without
from reclaw_tui.text.safe import collapse, shorten
from reclaw_tui.text.secrets.finding import redact
from reclaw_tui.text.sentences import sentences, was_cut

_Part = TypeVar("_Part", bound=Record | Summary | Draft)
_TEXT_FIELDS = frozenset(
    (
        *("summary", "details", "commands", "files", "tools", "source", "resolution_note"),
        *("goal", "outcome", "decisions", "blockers", "summary_text", "excerpt", "notes"),
    )
)
_LONGEST_TITLE = 160


def redact_draft(draft: Draft, rules: Rules) -> Draft:
    def redacted(text: str) -> str:
        return redact(text, rules.secret, rules.off)

    return replace(
        _with_texts(draft, redacted),
        content=_with_texts(draft.content, redacted),
        linked=tuple(_with_texts(record, redacted) for record in draft.linked),
    )


def without_role(draft: Draft) -> Draft:
    """A session's draft with no `user` before its goal, nor before the titles that are made from that."""
    summary = draft.content
    if isinstance(summary, Record) or summary.title == summary.goal:
        return draft

    def bare(text: str) -> str:
        return text.replace(summary.goal, summary.title, 1)

    return replace(
        draft,
        content=replace(summary, goal=summary.title, summary_text=bare(summary.summary_text)),
        linked=tuple(replace(r, summary=bare(r.summary), details=bare(r.details)) for r in draft.linked),
    )


def _with_texts(part: _Part, change: Callable[[str], str]) -> _Part:
    values = {field.name: getattr(part, field.name) for field in fields(part) if field.name in _TEXT_FIELDS}
    changed: dict[str, Any] = {
        name: change(value) if isinstance(value, str) else tuple(map(change, value))
        for name, value in values.items()
    }
    return replace(part, **changed)


def tidy_draft(draft: Draft, rules: Rules) -> Draft:
    """Linked records keep their number, order and ids, and no title becomes empty."""
    # Before, since shortening could halve a secret; and after, since a wrapper could have split one.
    draft = redact_draft(draft, rules)
    if is_too_long(draft):
        return draft
    content, excerpt = draft.content, _own_words(draft.excerpt, rules)
    if isinstance(content, Record):
        tidied = replace(
            draft,
            content=_record(content, rules, excerpt),
            linked=tuple(_record(record, rules, "") for record in draft.linked),
        )
    else:
        summary = _summary(content, draft, rules)
        linked = (
            _record(_retitled(record, content.goal, summary.goal), rules, excerpt) for record in draft.linked
        )
        tidied = replace(draft, content=summary, linked=tuple(linked))
    return redact_draft(
        replace(tidied, excerpt=excerpt or unwrap_keeping_news(draft.excerpt, rules.off)), rules
    )


def _own_words(text: str, rules: Rules) -> str:
    words = unwrap_keeping_news(text, rules.off)
    if words != text.strip():
        words = _without_repeated_chatter(words)
    spans = [span for _, span in prompts(words, rules.off)]
    if spans:
        words = unwrap_keeping_news(without(words, spans), rules.off)
    words = without(words, echoes_in(words, rules))
    if words == text.strip():
        return text
    left_over = words == "HEARTBEAT_OK" or f" {words.strip('()')}" in TITLE_ENDINGS
    return words if any(map(str.isalnum, words)) and not left_over else ""


def _without_repeated_chatter(text: str) -> str:
    seen, repeats = set(), []
    for start, end in sentences(text):
        sentence = text[start:end].rstrip(".")
        if sentence in seen and chatter_words(sentence):
            repeats.append((start, end))
        seen.add(sentence)
    return without(text, repeats)


def _title(old: str, others: Iterable[str], rules: Rules, last_resort: str) -> str:
    """What is left of the old title, else the first sentence of the other texts that says something."""
    title = _own_words(old, rules)
    if title == old:
        return old
    # Behind a wrapper, the plugin's cut leaves a few words or half of one.
    stub = title if was_cut(old) and len(title) < _LONGEST_TITLE / 2 else ""
    if title and not stub:
        return collapse(title)
    for other in others:
        text = _own_words(other, rules)
        for start, end in sentences(text):
            if kind_of_noise((text[start:end],), rules) is None:
                return shorten(text[start:end], _LONGEST_TITLE)
    return stub or collapse(unwrap_keeping_news(old, rules.off)) or last_resort


def _record(record: Record, rules: Rules, excerpt: str) -> Record:
    details = without_repeated_note(record.details)
    summary = _title(record.summary, (details, excerpt), rules, record.summary)
    words = summary if only_labels(details, record.summary) else _own_words(details, rules)
    if not words and record.details:
        words = excerpt or summary or record.details
    return replace(record, summary=summary, details=words)


def _retitled(record: Record, old_goal: str, goal: str) -> Record:
    """The plugin names a session's linked records after its goal."""
    ending = record.summary.removeprefix(old_goal)
    if old_goal != goal and record.summary.startswith(old_goal) and ending in ("", *TITLE_ENDINGS):
        return replace(record, summary=f"{goal.rstrip('.')} ({ending.strip()})" if ending else goal)
    return record


def _summary(summary: Summary, draft: Draft, rules: Rules) -> Summary:
    def each(texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(filter(None, (_own_words(text, rules) for text in texts)))

    others = (draft.excerpt, summary.outcome, *summary.decisions, *summary.blockers)
    details = (record.details for record in draft.linked if record.details != record.summary)
    goal = _title(summary.goal, (*others, *details), rules, summary.session_key or summary.goal)
    tidied = replace(
        summary,
        goal=without_leading_role(goal) if goal == summary.goal and "role-word" not in rules.off else goal,
        outcome=_own_words(summary.outcome, rules),
        decisions=each(summary.decisions),
        blockers=each(summary.blockers),
    )
    if not (tidied.goal or tidied.outcome or tidied.session_key):
        tidied = replace(tidied, outcome=summary.outcome)
    composed = summary.composed_text()
    if summary.summary_text and all(line in composed for line in summary.summary_text.split("\n")):
        return tidied if tidied == summary else replace(tidied, summary_text=tidied.composed_text())
    text = summary.summary_text.replace(summary.goal, tidied.goal, 1)
    return replace(tidied, summary_text=_own_words(text, rules) or (text and tidied.composed_text()))
