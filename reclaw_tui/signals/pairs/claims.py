"""What a record is about and what it asserts, in a form that can be compared and indexed."""

import hashlib
import re
from dataclasses import dataclass, replace

from reclaw_tui.model.records import Record
from reclaw_tui.signals import lexicon
from reclaw_tui.signals.pairs.reading import Reading, read
from reclaw_tui.signals.pairs.tokens import STOP, Token, exact, tokens
from reclaw_tui.text.dates import without_stamps
from reclaw_tui.text.echoes import without_repeated_note

# Events and obstacles pile up under one title without contradicting each other.
EPISODIC = frozenset({"outcome", "blocker"})
# The plugin guesses between these two from single words, so they are compared as one.
STANDING = frozenset({"decision", "environment_state"})

_LONGEST_SUBJECT = 6
# The plugin makes a missing summary from the first 180 characters, which may end inside a word.
_CUT_TITLE = 150
_FIX = re.compile(r"^fix:(.+)", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Claim:
    category: str
    # Two claims with the same one are duplicates, so copies are grouped without comparing them.
    fingerprint: str
    # Everything that is written. The title is empty when it only repeats the start of the details.
    title_tokens: list[Token]
    tokens: list[Token]
    commands: tuple[str, ...]
    attachments: frozenset[str]
    # The title's reading, and that of the details; of a failure's details, only the fix.
    title: Reading
    body: Reading
    # Whether it has a title of its own: neither its first sentence nor a session's goal.
    titled: bool
    # Shared by the records that were derived from one session; empty for any other.
    session: str

    @property
    def subject(self) -> set[str]:
        """The plain words of the title."""
        return (self.title.frame - lexicon.VAGUE or self.title.frame) if self.titled else set()

    def keys(self) -> tuple[list[str], list[str]]:
        """The keys that it is filed under, and those under which its relatives are filed.

        Relatives are copies, or have the same frame, or the same title give or take a word.
        Looking them up by key is what spares us from comparing all pairs.
        """
        both = [self.fingerprint]
        if frame := self.body.frame - lexicon.SLIGHT:
            scope = sorted(self.title.qualifiers | self.body.qualifiers)
            both.append(f"frame {' '.join(scope)}|{' '.join(sorted(frame))}")
        if not (self.titled and (self.subject or self.title.qualifiers)):
            return both, both
        subject, scope = self.subject, sorted(self.title.qualifiers)
        core = sorted(subject - lexicon.ATTRIBUTES or subject)
        prefix = " ".join(scope) + "|"
        whole = prefix + " ".join(core)
        both.append(whole)
        if len(core) < len(subject):
            both.append(f"title {prefix}{' '.join(sorted(subject))}")
        shorter = [
            prefix + " ".join(core[:index] + core[index + 1 :])
            for index in range(len(core) if 1 < len(core) <= _LONGEST_SUBJECT else 0)
        ]
        return [*both, *(f"within {key}" for key in shorter)], [*both, f"within {whole}", *shorter]


def claim_of(record: Record) -> Claim:
    record = _as_said(record)
    title, body = _written(record)
    derived = record.trust == "session_draft"
    event = record.category in EPISODIC
    statement = body
    if "\n" in record.details:
        details = without_repeated_note(record.details)
        if record.category == "failure_fix" and (fix := _FIX.search(details)):
            details = fix[1]
        if details and details != record.details:
            statement = tokens(details)
    # A short title may well be the first words of the details too.
    heading = title if title or _is_first_sentence(record) else tokens(record.summary)
    return Claim(
        category=record.category,
        fingerprint=_fingerprint(record, title, body),
        title_tokens=title,
        tokens=body,
        commands=_commands(record),
        attachments=frozenset((*record.files, *record.tools)),
        title=read(heading, event=True, naming=derived or record.category not in STANDING),
        body=read(statement, event=event),
        titled=bool(heading) and not derived,
        session=f"{record.session_id}|{record.created_at[:13]}" if derived else "",
    )


def fingerprint_of(record: Record) -> str:
    """The same as `claim_of(record).fingerprint`, for less work."""
    record = _as_said(record)
    return _fingerprint(record, *_written(record))


def _as_said(record: Record) -> Record:
    """The day on which a thing was said is no part of what it claims."""
    summary, details = without_stamps(record.summary), without_stamps(record.details)
    same = (summary, details) == (record.summary, record.details)
    return record if same else replace(record, summary=summary, details=details)


def _written(record: Record) -> tuple[list[Token], list[Token]]:
    summary, details = record.summary, record.details.strip() or record.summary
    body = tokens(details)
    if summary == details or (
        len(summary) >= _CUT_TITLE and " ".join(details.split()).startswith(summary.rstrip(".…"))
    ):
        return [], body
    title = tokens(summary)
    opening = exact(title)
    repeated = exact([*body[: len(title) * 2 + 4], STOP])[: len(opening)] == opening
    return [] if repeated else title, body


def _is_first_sentence(record: Record) -> bool:
    summary, details = record.summary.strip(), record.details.strip()
    return (
        summary == details
        or not (summary and details)
        or len(summary) >= _CUT_TITLE
        or summary.endswith((".", "!", "。"))
        or len(summary) > 0.8 * len(details.partition("\n")[0])
    )


def _commands(record: Record) -> tuple[str, ...]:
    return tuple(command.strip() for command in record.commands)


def _fingerprint(record: Record, title: list[Token], body: list[Token]) -> str:
    # A text of nothing but punctuation or filler has only its spelling to go by.
    said = " ".join(exact(body)) or (record.details or record.summary).strip().casefold()
    parts = (" ".join(exact(title)), said, _commands(record), sorted({*record.files, *record.tools}))
    return hashlib.blake2b(repr(parts).encode(), digest_size=12).hexdigest()
