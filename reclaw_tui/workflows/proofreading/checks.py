"""Nothing that a model says is trusted. A finding that the files do not bear out is dropped."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from reclaw_tui.model.clock import iso, local
from reclaw_tui.model.entries import Entry, Role
from reclaw_tui.model.errors import NeedsConsent, Refused
from reclaw_tui.model.flags import EXTERNAL, UNCHECKED
from reclaw_tui.recall.index import fts
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.entries.rows import EntryRow
from reclaw_tui.review.judging.verdicts import digest_of
from reclaw_tui.review.proposals.applying import applying
from reclaw_tui.review.proposals.folder import DATED, PENDING, Proposal
from reclaw_tui.signals.lexicon import FUNCTION_WORDS
from reclaw_tui.storage.disk.json_files import JsonObject, text_at
from reclaw_tui.text.dates import MONTH
from reclaw_tui.text.safe import collapse, shorten, visible
from reclaw_tui.text.secrets.finding import redact
from reclaw_tui.workflows.proofreading.prompts import INSTRUCTIONS, KINDS, Part
from reclaw_tui.workflows.proofreading.sheets import Sheet

_MARK = re.compile(r"\s*(?:(?:[-*+•]|\d+[.)])\s+)?")
_STARTS_ANEW = re.compile(r"\s*(?:[-*+•]\s|\d+[.)]\s|[#|>]|```|~~~|---|[\w-]+:(?: |$))")
_STANDS_ALONE = re.compile(r"\s*(?:[#|]|```|~~~|---)")
_TOKEN = re.compile(r"\w+(?:[./:@-]+\w+)*")
_TIME = re.compile(
    rf"(?i)\d[-/.:]\d|\b(?:20\d\d|q[1-4]|{MONTH}|[a-z]*day|tomorrow|tonight|week(?:end)?|month|year|next)\b"
)
# A correction needs few words of its own. More is a new instruction.
_MOST_NEW, _FEW_NEW = 0.4, 3
_SHORTEST_QUOTE, _LONGEST_REASON, _LONGEST_TEXT = 3, 400, 8000
# What an entry that is flagged so says may be meant to steer its reader.
_SUSPECT = ("injection", EXTERNAL, UNCHECKED)


class Dropped(Exception):
    """The message is why, as a clause."""


class Cited(NamedTuple):
    """The paragraph, list item or table row that has a line."""

    sheet: Sheet
    place: int
    # From 0, in the file.
    lines: range

    @property
    def id(self) -> str:
        return self.sheet.tracked.current.ids[self.place]

    @property
    def entry(self) -> Entry:
        return self.sheet.tracked.current.entries[self.place]

    @property
    def row(self) -> EntryRow | None:
        return self.sheet.rows.get(self.id)

    @property
    def text(self) -> str:
        return "\n".join(self.sheet.tracked.current.content.lines[self.lines.start : self.lines.stop])

    @property
    def shown(self) -> str:
        return "\n".join(self.sheet.lines[self.lines.start : self.lines.stop])


def _paragraph_at(entry: Entry, line: int) -> range:
    lines = entry.lines

    def continues(n: int) -> bool:
        is_code = sum(one.lstrip().startswith(("```", "~~~")) for one in lines[:n]) % 2
        is_text = 0 < n < len(lines) and lines[n].strip() and lines[n - 1].strip() and not is_code
        return bool(is_text) and not (_STARTS_ANEW.match(lines[n]) or _STANDS_ALONE.match(lines[n - 1]))

    start, end = line - entry.start, line - entry.start + 1
    while continues(start):
        start -= 1
    while continues(end):
        end += 1
    return range(entry.start + start, entry.start + end)


def is_older(evidence: EntryRow, entry: EntryRow) -> bool:
    """Only where that is certain. An entry with no date may be of any age up to its file's."""
    days = local(evidence.created)[:10], local(entry.created)[:10]
    is_above = evidence[2:4] == entry[2:4] and entry.dated and evidence.line < entry.line
    return not entry.guessed and (days[0] < days[1] or (days[0] == days[1] and bool(is_above)))


def strangers_in(text: str, known: Iterable[str], ordinary: str = "") -> list[str]:
    """Its names and numbers that none of the known texts has.

    A capital may only start a sentence, so such a word is no name if `ordinary` has it in lower case.
    """
    tokens = {token for one in known for token in _TOKEN.findall(one.casefold())}
    tokens |= {part for token in tokens for part in re.split(r"[./:@-]+", token)}
    found = []
    for token in _TOKEN.finditer(text):
        word, folded = token[0], token[0].casefold()
        if word.replace("-", "").isalpha() and (word.istitle() or word[1:].islower() or len(word) == 1):
            starts = not re.search(r"[^\W\d_],? +\W*$", text[max(token.start() - 20, 0) : token.start()])
            is_plain = folded in FUNCTION_WORDS or (
                starts and re.search(rf"\b{re.escape(folded)}\b", ordinary)
            )
            if word == folded or is_plain:
                continue
        is_made_of_known = not re.search(r"[.@:]", folded) and tokens.issuperset(re.split(r"[/-]+", folded))
        if folded not in tokens and not is_made_of_known:
            found.append(word)
    return found


class Checks:
    """Of the answer to one part. Call it with the lock held."""

    def __init__(self, backend: Backend, part: Part, by: str, at: float) -> None:
        self._backend, self._index, self._by, self._at = backend, backend.queues.entries, by, at
        self._sheets = part.by_name
        self._ordinary = "\n".join((INSTRUCTIONS, *part.lines))

    def sheet_named(self, name: str) -> Sheet | None:
        return self._sheets.get(name)

    def _cited(self, said: JsonObject, what: str) -> Cited:
        sheet, line, quote = self.sheet_named(text_at(said, "file")), said.get("line"), text_at(said, "quote")
        if sheet is None:
            raise Dropped(f"{what} names a file that was not sent")
        if type(line) is not int or line not in sheet.places:
            raise Dropped(f"{what} names a line that was not sent")
        entry = sheet.tracked.current.entries[place := sheet.places[line]]
        cited = Cited(sheet, place, _paragraph_at(entry, line - 1))
        # In wrapped prose, a quote may run over into the lines around its own.
        above, own = (
            collapse(" ".join(sheet.lines[cited.lines.start : line - 1])),
            collapse(sheet.lines[line - 1]),
        )
        quote, whole = collapse(quote), collapse(cited.shown)
        at = whole.find(quote, max(len(above) + bool(above) - len(quote) + 1, 0))
        if len(quote) < min(_SHORTEST_QUOTE, len(own)) or not 0 <= at <= len(above) + len(own):
            raise Dropped(f"{what} quotes what is not at its line")
        return cited

    def _evidence(self, finding: JsonObject, target: Cited, kind: str) -> Cited | None:
        if not isinstance(said := finding.get("evidence"), dict):
            if kind != "expired":
                raise Dropped("it has no evidence")
            if not _TIME.search(" ".join((*target.entry.subject, target.shown))):
                raise Dropped("it names no day that could have passed")
            return None
        evidence = self._cited(said, "its evidence")
        # A topic file is one entry, and its agent adds what is new at the end.
        is_later = target.sheet.tracked.document.is_one_entry and evidence.lines.start >= target.lines.stop
        if evidence.id == target.id and not is_later:
            raise Dropped("it cites itself")
        if evidence.row and (flags := set(self._index.flags_of(evidence.row)).intersection(_SUSPECT)):
            raise Dropped(f"its evidence is flagged {min(flags)}")
        if kind == "repeated":
            readers = {
                one.sheet.tracked.store.owner
                for one in (target, evidence)
                if one.sheet.tracked.store.subagent
            }
            if evidence.sheet.rank > target.sheet.rank or readers - {target.sheet.tracked.store.owner}:
                raise Dropped("the copy that would stay is given less often, or to another agent")
        elif evidence.row and target.row and is_older(evidence.row, target.row):
            raise Dropped("its evidence is older")
        return evidence

    def _new_lines(self, replacement: str, target: Cited, evidence: Cited | None, kind: str) -> str:
        both = [one for one in (target, evidence) if one]
        known = [text for one in both for text in (*one.entry.lines, *one.entry.subject, one.sheet.header)]
        if strangers := strangers_in(replacement, known, self._ordinary):
            raise Dropped(f"its replacement has {shorten(strangers[0], 40)}, which neither entry has")
        words = fts.sought(replacement)
        if len(words.difference(*map(fts.terms, known))) > max(len(words) * _MOST_NEW, _FEW_NEW):
            raise Dropped("much of its replacement is in neither entry")
        mark = _MARK.match(target.text)
        assert mark
        first, *rest = replacement.split("\n")
        if mark[0].strip():
            first = _MARK.sub("", first, 1)
        new = "\n".join((mark[0] + first, *(" " * len(mark[0]) + line.strip() for line in rest))) * bool(
            replacement
        )
        if collapse(new) == collapse(target.text):
            raise Dropped("it would change nothing")
        if target.sheet.rank != DATED:
            return new
        # A dated note was true on its day, so it is marked and keeps its words.
        if kind == "repeated" or _STANDS_ALONE.match(target.text):
            raise Dropped("it is history, and stays as it was written")
        if re.search(rf"\[(?:{'|'.join(KINDS)})\b[^\n]*\]$", target.text):
            raise Dropped("it is marked already")
        return f"{target.text} [{kind}{f': see {evidence.sheet.name}' if evidence else ''}]"

    def proposal(self, finding: JsonObject) -> Proposal:
        """Raises Dropped."""
        target, kind, secrets = self._cited(finding, "it"), finding.get("kind"), self._backend.rules.secret
        if kind not in KINDS or not isinstance(finding.get("replacement", 0), str | None):
            raise Dropped("its kind or its replacement is not as asked")
        if not (target.entry.role.is_content or target.entry.role is Role.PART):
            raise Dropped("its line is a heading, and no entry")
        evidence = self._evidence(finding, target, kind)
        replacement = visible(text_at(finding, "replacement")).strip()
        if any("[REDACTED" in text or redact(text, secrets) != text for text in (target.shown, replacement)):
            raise Dropped("it has a secret, which no proposal may copy")
        if len(replacement) > _LONGEST_TEXT:
            raise Dropped("its replacement is too long")
        store, path = target.sheet.tracked.store, target.sheet.tracked.document.path
        proposal = Proposal(
            f"proposal_{digest_of(target.id, target.text)[:12]}",
            *(PENDING, iso(self._at), self._by, kind),
            shorten(redact(text_at(finding, "reason")[:_LONGEST_TEXT], secrets), _LONGEST_REASON),
            target.sheet.rank,
            *(store.name, target.row.project if target.row else store.project, store.key, path, target.id),
            *(target.lines.start + 1, target.text, self._new_lines(replacement, target, evidence, kind)),
        )
        if evidence:
            proposal = replace(
                proposal,
                evidence_folder=evidence.sheet.tracked.store.key,
                evidence_path=evidence.sheet.tracked.document.path,
                evidence_entry=evidence.id,
                evidence_line=evidence.lines.start + 1,
                evidence=evidence.shown,
            )
        try:
            applying(self._index, proposal)
        except NeedsConsent:
            pass
        except Refused as error:
            raise Dropped(f"it would not apply. {error}".rstrip(".")) from None
        return proposal
