"""Which parts of a text give a known secret away."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from reclaw_tui.signals.rules import Rules
from reclaw_tui.text.diff import Span
from reclaw_tui.text.secrets.finding import find_secrets

MARKER = "[REDACTED]"
_MARKERS = re.compile(r"\[REDACTED\w*\]?")
# What all keys of one issuer start with. It gives nothing away, and other keys need theirs.
_PUBLIC = re.compile(
    r"sk-ant-\w+\d\d-|sk-(?:proj-)?|gh[a-z]_|github_pat_|xox[a-z]-|A[KS]IA|glpat-|[rs]k_(?:live|test)_"
    r"|-----BEGIN [A-Z ]+-----\s*|eyJ[\w-]+\."
)
_ELLIPSIS = re.compile(r" ?(?:\.\.\.|…|\\+u2026)")
_END = re.compile(r"[\r\n\"]|\\+[n\"]|\Z")
_SIGN = re.compile(r"[^A-Za-z0-9]")
_WORD = re.compile(r"[A-Za-z0-9]{8,}")
_ESCAPE = re.compile(r"(?:\\[nrt]|\\u[0-9a-fA-F]{4}|%[0-9a-fA-F]{2})\Z")
# Each level of JSON doubles the backslashes. A bound keeps a long run of them cheap.
_SLASHES = r"\\{1,16}"
_LEAD = 12
_LONG = 12
_SHORTEST_CUT = 3


def _is_common(value: str) -> bool:
    """Whether it could as well be a word, a name or a number of ordinary text."""
    if len(value) < 6:
        return True
    if value.isdigit():
        return len(value) < 10
    words = re.split(r"[-_. ]", value)
    plain = all(word.isalpha() and (word[1:].islower() or word.isupper() or not word[1:]) for word in words)
    return plain and len(value) < (_LONG if len(words) == 1 else 16)


def _is_random(word: str) -> bool:
    changes = sum(a.isdigit() != b.isdigit() or (a.islower() and b.isupper()) for a, b in pairwise(word))
    return len(word) >= 16 or changes >= (3 if word.isalpha() else 2)


def _spelling(unit: str, loose: bool) -> str:
    """A pattern for one character, or run of white space: as it is, in JSON at any depth, and in a URL."""
    if unit.isspace():
        return rf"(?:\s|{_SLASHES}[nrt]|%20)+"
    if unit.isascii() and unit.isalnum():
        return unit
    halves = re.findall("....", unit.encode("utf-16-be", "surrogatepass").hex())
    forms = [
        "".join(f"{_SLASHES}u{half}" for half in halves),
        "".join(f"%{byte:02x}" for byte in unit.encode("utf-8", "surrogatepass")),
        re.escape(unit),
    ]
    if unit in '"/\\':
        forms.append(_SLASHES + re.escape(unit))
    if loose and not unit.isalnum():
        # Remnic also keeps texts with their punctuation turned to spaces.
        forms.append(" ")
    return f"(?:{'|'.join(forms)})"


def _is_word_at(text: str, index: int) -> bool:
    letter = text[index : index + 1]
    return letter.isascii() and letter.isalnum()


def _starts_word(text: str, start: int) -> bool:
    return not (start and _is_word_at(text, start - 1)) or bool(
        _ESCAPE.search(text[max(0, start - 6) : start])
    )


def _ends_here(text: str, end: int, *, cut: bool) -> bool:
    return bool(_ELLIPSIS.match(text, end) or _END.match(text, end)) if cut else not _is_word_at(text, end)


def _essence(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


@dataclass(frozen=True, repr=False)
class Known:
    """A secret that is to be removed. It has no repr, so that no traceback shows it."""

    kind: str
    value: str
    # What stood before it, by which a common word or a short start of it is recognised.
    lead: str = ""

    @property
    def common(self) -> bool:
        return _is_common(self.value)

    @property
    def masked(self) -> str:
        shown = self.value[:3] if len(self.value) >= 20 else ""
        return f"{shown}*** ({len(self.value):,} characters)"

    @cached_property
    def _units(self) -> list[str]:
        units = re.findall(r"\s+|.", self.value, re.DOTALL)
        inner = range(1, len(units) - 1) if len(self.value) >= _LONG else ()
        return [_spelling(unit, index in inner) for index, unit in enumerate(units)]

    @cached_property
    def whole(self) -> re.Pattern[str]:
        return re.compile("".join(self._units), re.IGNORECASE)

    @cached_property
    def start(self) -> re.Pattern[str]:
        return re.compile("".join(self._units[:_SHORTEST_CUT]), re.IGNORECASE)

    @cached_property
    def _public(self) -> int:
        return match.end() if (match := _PUBLIC.match(self.value)) else 0

    @cached_property
    def _private(self) -> str:
        return self.value[self._public :].lower()

    def is_start_of(self, other: "Known") -> bool:
        """White space and punctuation aside, since an excerpt changes those."""
        shorter = (len(self.value), self.value) < (len(other.value), other.value)
        return shorter and _essence(other.value).startswith(_essence(self.value))

    def is_led(self, text: str, start: int) -> bool:
        return (
            len(self.lead) > 3 and text[max(0, start - len(self.lead)) : start].lower() == self.lead.lower()
        )

    def copies(self, text: str) -> Iterator[Span]:
        """Where it stands in full. A short one counts only as a word of its own."""
        for match in self.whole.finditer(text):
            start, end = match.span()
            alone = _starts_word(text, start) and not _is_word_at(text, end)
            if alone or (len(self.value) >= _LONG and not self.common) or self.is_led(text, start):
                yield start, end

    def cut_copies(self, text: str) -> Iterator[Span]:
        """Where only its start is left, since the text was cut short."""
        for match in self.start.finditer(text):
            start = end = match.start()
            count = 0
            for unit in self._units:
                if not (step := re.compile(unit, re.IGNORECASE).match(text, end)):
                    break
                end, count = step.end(), count + 1
            # A dot or a space of the secret may have matched what follows the cut.
            while count and text[end - 1] in ". ":
                end, count = end - 1, count - 1
            if count < len(self._units) and self._gives_away(text, (start, end), self.value[:count]):
                yield start, end

    def _gives_away(self, text: str, span: Span, kept: str) -> bool:
        start, end = span
        private, marked = kept[self._public :], _ELLIPSIS.match(text, end)
        if not private or _is_word_at(text, end):
            return False
        if self.is_led(text, start) and (marked or _END.match(text, end)):
            return True
        if self.common or not _starts_word(text, start):
            return False
        if self._public:
            return len(private) >= _SHORTEST_CUT
        return any(map(_is_random, _WORD.findall(kept))) or bool(marked and not _is_common(kept))

    def remainders(self, text: str) -> Iterator[Span]:
        """Where a redaction took only its start, having stopped at a space or a sign in it."""
        for marker in _MARKERS.finditer(text) if not self.common else ():
            start = marker.end()
            after = text[start : start + len(self.value)]
            for stop in _SIGN.finditer(self.value, 1):
                rest = self.value[stop.start() :]
                differing = (index for index, letter in enumerate(rest) if after[index : index + 1] != letter)
                kept = rest[: next(differing, len(rest))]
                if len(_essence(kept)) > 1 and _ends_here(text, start + len(kept), cut=kept != rest):
                    yield marker.start(), start + len(kept)

    def has_piece(self, word: str) -> bool:
        """Whether a word is a part of it too random to be there by chance, such as one line of a key."""
        index = self._private.find(word.lower())
        return index >= 0 and len(word) >= 8 and _is_random(self.value[self._public + index :][: len(word)])


class Eraser:
    """The same text always gives the same result, which keeps the journal in step with the stores."""

    def __init__(self, secrets: Sequence[Known], rules: Rules) -> None:
        self.secrets = secrets
        self._rules = rules
        self._distinctive = [secret for secret in secrets if not secret.common]

    def suspects(self, text: str) -> bool:
        """A quick test that is never wrong when it says no, however deeply the text is escaped."""
        started = any(secret.start.search(text) for secret in self.secrets)
        return started or "[REDACTED" in text or any(self._pieces(text))

    def holds(self, text: str) -> bool:
        """Whether a secret that cannot be mistaken for ordinary text is there in full."""
        return any(any(secret.copies(text)) for secret in self._distinctive)

    def erase(self, text: str) -> str:
        parts, position = [], 0
        for start, end in sorted(self._spans(text)):
            if start >= position:
                parts += [text[position:start], MARKER]
            position = max(position, end)
        return "".join((*parts, text[position:]))

    def _pieces(self, text: str) -> Iterator[Span]:
        for match in _WORD.finditer(text) if self._distinctive else ():
            start, end = match.span()
            start += text[start - 1 : start + 1] in ("\\n", "\\r", "\\t")
            if any(secret.has_piece(text[start:end]) for secret in self._distinctive):
                yield start, end

    def _spans(self, text: str) -> list[Span]:
        copies = [(secret, span) for secret in self.secrets for span in secret.copies(text)]
        parts = [*(span for secret in self.secrets for span in secret.cut_copies(text)), *self._pieces(text)]
        parts += [span for secret in self.secrets for span in secret.remainders(text)]
        if not copies and not parts:
            return []
        found = [secret.span for secret in find_secrets(text, self._rules.secret, self._rules.off)]
        spans = []
        for secret, span in copies:
            around = next((other for other in found if other[0] <= span[0] and span[1] <= other[1]), None)
            if not secret.common:
                # What we know may itself be the start of a longer secret.
                spans.append(around or span)
            elif around == span or (secret.is_led(text, span[0]) and not _is_word_at(text, span[1])):
                spans.append(span)
        # Another key may share a part with ours. Damaged, it could no longer be found and scrubbed.
        ours = [_essence(secret.value) for secret in self.secrets]
        others = [s for s in found if not any(_essence(text[s[0] : s[1]]) in value for value in ours)]
        spans += [span for span in parts if _ELLIPSIS.match(text, span[1]) or not _overlaps(span, others)]
        markers = [match.span() for match in _MARKERS.finditer(text)]
        return [span for span in spans if not any(a <= span[0] and span[1] <= b for a, b in markers)]


def _overlaps(span: Span, others: Sequence[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)


def secrets_in(text: str, rules: Rules) -> Iterator[tuple[Known, bool]]:
    """Each secret of a text, and whether it was cut short."""
    for secret in find_secrets(text, rules.secret, rules.off):
        start, end = secret.span
        value = text[start:end].strip().removesuffix("...").removesuffix("…")
        if value and not _MARKERS.fullmatch(value):
            cut = bool(_ELLIPSIS.match(text, start + len(value)))
            yield Known(secret.kind, value, text[max(0, start - _LEAD) : start]), cut
