"""What a record is about and what it asserts, in a form that can be compared and indexed."""

import re
from dataclasses import dataclass

from reclaw_tui.model.records import Record
from reclaw_tui.text.echoes import without_repeated_note
from reclaw_tui.text.words import STOP_WORDS, stem, words

_LONGEST = 2000
_LONGEST_SUBJECT = 12
_FIX = re.compile(r"^fix:(.+)", re.IGNORECASE | re.MULTILINE)


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


_NEGATIONS = _stems("not no never cannot can't don't doesn't isn't aren't won't mustn't without не нет 不")
_OPPOSITES = {
    stem(negative): stem(positive)
    for negative, positive in (
        ("disabled", "enabled"),
        ("forbidden", "allowed"),
        ("denied", "allowed"),
        ("closed", "open"),
        ("false", "true"),
        ("optional", "required"),
        ("private", "public"),
        ("inactive", "active"),
    )
}
_ENVIRONMENTS = _stems("production prod staging development dev qa sandbox")
_MONTHS = _stems("january february march april june july august september october november december")
_NUMBERED = _stems("pr ticket issue incident bug case order invoice node host server rack") | _MONTHS
_INTRODUCES_VALUE = frozenset({"is", "are", "to", "now", "uses", "use", "chose", "picked"})


@dataclass(frozen=True, slots=True)
class Claim:
    category: str
    # The plain words of the title.
    subject: frozenset[str]
    # What tells one subject from its siblings: hosts, tickets, environments, dates.
    qualifiers: frozenset[str]
    # The assertion in order; and split into its plain words, its values and its sign.
    terms: tuple[str, ...]
    frame: frozenset[str]
    values: frozenset[str]
    negated: bool
    # The summary is the assertion itself, not a title for it.
    untitled: bool

    @property
    def fingerprint(self) -> str:
        """Two claims with the same one are duplicates, so copies are grouped without comparing them."""
        return f"{self.category}|{sorted(self.subject)}|{sorted(self.qualifiers)}|{self.terms}"

    def keys(self) -> tuple[list[str], list[str]]:
        """The keys that it is filed under, and those under which its relatives are filed.

        Relatives have the same title, give or take a word, or the same frame. Looking them up
        by key is what spares us from comparing all pairs.
        """
        scope = " ".join(sorted(self.qualifiers))
        title = sorted(self.subject)
        whole = [f"{scope}|{' '.join(title)}"] if title else []
        shorter = [
            f"{scope}|{' '.join(title[:index] + title[index + 1 :])}"
            for index in range(len(title) if 1 < len(title) <= _LONGEST_SUBJECT else 0)
        ]
        frame = [f"frame {scope}|{' '.join(sorted(self.frame))}"] if self.frame else []
        filed = [*whole, *(f"within {key}" for key in shorter), *frame]
        sought = [*whole, *(f"within {key}" for key in whole), *shorter, *frame]
        return filed, sought


def claim_of(record: Record) -> Claim:
    summary = record.summary[:_LONGEST]
    details = without_repeated_note(record.details[:_LONGEST]) or summary
    untitled = details.startswith(summary.rstrip(".")) and len(summary.split()) > 3
    fix = _FIX.search(details) if record.category == "failure_fix" else None
    assertion = _classify(fix[1] if fix else details, as_title=False)
    title = _classify(summary, as_title=not untitled)
    return Claim(
        category=record.category,
        subject=frozenset(term for term, role in title if role == "plain"),
        qualifiers=frozenset(term for term, role in title if role == "qualifier"),
        terms=tuple(term for term, _ in assertion),
        frame=frozenset(term for term, role in assertion if role == "plain"),
        values=frozenset(term for term, role in assertion if role in ("value", "qualifier")),
        negated=sum(role == "negation" for _, role in assertion) % 2 == 1,
        untitled=untitled,
    )


def _classify(text: str, *, as_title: bool) -> list[tuple[str, str]]:
    """Each meaningful word's stem and role: plain, value, qualifier or negation."""
    found = words(text)
    lowered = ["", *(word.casefold() for word in found), ""]
    terms = []
    for word, before, lower, after in zip(found, lowered, lowered[1:], lowered[2:], strict=False):
        term = stem(lower)
        if lower in STOP_WORDS:
            continue
        if term in _NEGATIONS:
            terms.append(("not", "negation"))
        elif term in _OPPOSITES:
            terms += [("not", "negation"), (_OPPOSITES[term], "plain")]
        elif term[0].isdigit():
            names_one = stem(before) in _NUMBERED or stem(after) in _MONTHS or as_title
            terms.append((term, "qualifier" if names_one else "value"))
        elif term in _ENVIRONMENTS or term in _MONTHS or any(map(str.isdigit, term)):
            terms.append((term, "value" if before in _INTRODUCES_VALUE and not as_title else "qualifier"))
        elif not as_title and ("/" in term or (word[0].isupper() and before in _INTRODUCES_VALUE)):
            terms.append((term, "value"))
        else:
            terms.append((term, "plain"))
    return terms
