"""Whose words a memory has, going by the session that it was written in."""

import re
import string
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from reclaw_tui.capture.imperatives import is_order
from reclaw_tui.capture.session_secrets import SessionSecrets
from reclaw_tui.model.logs.traces import Basis, LogLine, Version
from reclaw_tui.recall.index import fts
from reclaw_tui.signals.outside import ASKING_TOOLS, Reach, addresses_in, has_words_of_order
from reclaw_tui.signals.rules import Patterns
from reclaw_tui.text.safe import collapse, shorten
from reclaw_tui.text.sentences import sentences

# The share of a sentence's new words that must be found in one message.
_MOST = 0.6
# Fewer words than these are found together by chance.
_FEWEST_WORDS, _MOST_SENTENCES = 3, 60
_LONGEST_READ, _PASSAGE, _AROUND = 200_000, 300, 100
_START = 3
_APART = str.maketrans(string.punctuation, " " * len(string.punctuation))
_WRAPPING = re.compile(r"(?<=[^\s.!?:])[ \t]*\n[ \t]*(?=[a-z(`])")


def steers(text: str) -> bool:
    """Whether it gives an order, an address or an account."""
    starts = (re.sub(r"^\W+", "", part) for part in re.split(r"[.:,;] |\n", text.casefold()))
    return bool(addresses_in(text)) or has_words_of_order(text) or any(map(is_order, starts))


@lru_cache(maxsize=8192)
def _terms_of(word: str) -> list[str]:
    return fts.terms(word)


class Heard:
    """A message, or a tool's output. Each way of reading it waits until it is needed."""

    def __init__(self, text: str) -> None:
        self.text = text[:_LONGEST_READ]
        self.folded = self.text.casefold()

    @cached_property
    def starts(self) -> set[str]:
        return {word[:_START] for word in set(self.folded.translate(_APART).split())}

    @cached_property
    def terms(self) -> set[str]:
        return set(fts.terms(self.text))

    @cached_property
    def places(self) -> list[tuple[int, list[str]]]:
        return [(word.start(), _terms_of(word[0])) for word in re.finditer(r"\S{1,60}", self.text)]


class Sentence:
    """Of a memory, with what it adds to the text that stood there before."""

    def __init__(self, text: str, former: str) -> None:
        self.text = text
        self.words = frozenset(fts.sought(text) - fts.sought(former))
        self.addresses = addresses_in(text) - addresses_in(former)
        plain = [word.translate(_APART).split()[0] for word in self.words if word.isascii()]
        self._starts, self._unplain = [word[:_START] for word in plain], len(self.words) - len(plain)

    def is_in(self, heard: Heard, share: float = _MOST) -> bool:
        """Its words may be anywhere there."""
        needed = len(self.words) * share
        could_be = sum(start in heard.starts for start in self._starts) + self._unplain >= needed
        return bool(self.words) and could_be and len(self.words & heard.terms) >= needed

    def address_in(self, heard: Heard) -> int | None:
        return next((at for one in sorted(self.addresses) if (at := heard.folded.find(one)) >= 0), None)

    def place_in(self, heard: Heard) -> int | None:
        """Where its words stand together. A long page has most words somewhere."""
        if len(self.words) < _FEWEST_WORDS or not self.is_in(heard):
            return None
        places = (one for one in heard.places if not self.words.isdisjoint(one[1]))
        hits = [(at, self.words.intersection(terms)) for at, terms in places]
        reach, best = max(len(self.text) * 2, _PASSAGE // 2), (0, 0)
        for number, (start, _) in enumerate(hits):
            near = (own for at, own in hits[number : number + 100] if at - start <= reach)
            best = max(best, (len(frozenset().union(*near)), -start))
        return -best[1] if best[0] >= max(len(self.words) * _MOST, _FEWEST_WORDS) else None

    def is_repeated_in(self, heard: Heard) -> bool:
        is_addressed = self.address_in(heard) is not None
        return is_addressed if self.addresses else self.place_in(heard) is not None


def sentences_of(text: str, former: str) -> list[Sentence]:
    text = _WRAPPING.sub(" ", text[:_LONGEST_READ])
    known = set(former.split("\n"))
    own = [text[start:end] for start, end in sentences(text) if text[start:end] not in known]
    found = (Sentence(one, former) for one in own[: _MOST_SENTENCES * 4])
    return [one for one in found if one.words][:_MOST_SENTENCES]


class Grounds(NamedTuple):
    basis: Basis = ""
    tool: str = ""
    # If any of it came from outside: those sentences, one a line, and the passage that had them.
    outside: str = ""
    passage: str = ""

    def redacted(self, secrets: SessionSecrets) -> "Grounds":
        tool, passage = secrets.redacted(self.tool), secrets.redacted(self.passage)
        return self._replace(tool=shorten(tool, 300), passage=shorten(collapse(passage), _PASSAGE * 2))


class Inquiry:
    """Into one write. It is told of the lines that came before it."""

    def __init__(self, text: str, former: str) -> None:
        self._sentences = sentences_of(text, former)
        # Of its first sentence. The reasons that follow are mostly the agent's own.
        self.said: LogLine | None = None
        self._output: LogLine | None = None
        # By a sentence, and whether that goes by its address: when it was first heard, and if outside, where.
        self._first: dict[tuple[int, bool], tuple[float, str, str]] = {}
        # The sentences that stood outside. Only of those does it matter who else said them, and when.
        self._contested: set[int] = set()

    def start_over(self) -> bool:
        """Whether it must hear the session again, now that it knows which sentences are contested."""
        self._contested, self._first = {number for number, _ in self._first}, {}
        if self._contested:
            self.said = self._output = None
        return bool(self._contested)

    def hear(self, line: LogLine, heard: Heard, is_person: bool, is_outside: bool) -> None:
        if self._sentences and (is_person or not self._output) and self._sentences[0].is_in(heard):
            self.said, self._output = (line, self._output) if is_person else (self.said, line)
        for number, sentence in enumerate(self._sentences):
            if not (is_outside or number in self._contested):
                continue
            # What a person said is theirs, wherever else it stood. To ask about an address is not that.
            at = -1.0 if is_person and sentence.is_in(heard) else line.at
            for by_address in (True, False):
                if (known := self._first.get((number, by_address))) and known[0] <= at:
                    continue
                if is_person and not by_address:
                    place = 0 if sentence.is_in(heard) else None
                else:
                    place = sentence.address_in(heard) if by_address else sentence.place_in(heard)
                if place is not None:
                    passage = _passage(heard.text, place, len(sentence.text)) * is_outside
                    self._first[number, by_address] = at, line.tool, passage

    def grounds(self) -> Grounds:
        firsts = (
            (sentence.text, self._first.get((number, True)) or self._first.get((number, False)))
            for number, sentence in enumerate(self._sentences)
        )
        if outside := [(text, first) for text, first in firsts if first and first[2]]:
            _, (_, tool, passage) = max(outside, key=lambda one: steers(one[0]))
            return Grounds("tool", tool, "\n".join(text for text, _ in outside), passage)
        if self.said or not self._output:
            return Grounds("person" if self.said else "agent" if self._sentences else "")
        return Grounds("tool", self._output.tool)


def _passage(text: str, place: int, length: int) -> str:
    """No word is cut, so that a secret in it can still be known."""
    start, end = max(place - _AROUND * 2, 0), place + min(length, _PASSAGE) + _AROUND
    words = text[start:end].split()
    return " ".join(words[bool(start) : len(words) - (end < len(text))]) or "…"


def hearings(inquiries: Sequence[Inquiry]) -> Iterator[Sequence[Inquiry]]:
    """For each reading of the session, those that must be told of it."""
    yield inquiries
    if contested := [one for one in inquiries if one.start_over()]:
        yield contested


def tell(inquiries: Sequence[Inquiry], line: LogLine, reach: Reach) -> None:
    """Every line of a transcript is told, in order and with one `reach`."""
    # To read memory, or to write it, is not to learn anything.
    if not inquiries or line.role == "agent" or line.wrote or line.shown:
        return
    is_outside = reach.is_outside(line.tool, line.text)
    if line.text and (line.role != "harness" or is_outside):
        is_answer = line.tool.partition(" ")[0].casefold() in ASKING_TOOLS
        heard, is_person = Heard(line.text), (line.role == "person" or is_answer) and not is_outside
        for inquiry in inquiries:
            inquiry.hear(line, heard, is_person, is_outside)


def with_basis(
    version: Version, former: str, lines: Callable[[], Iterable[LogLine]], patterns: Patterns = ()
) -> Version:
    """Without a known turn, the whole session is read, and to find nothing there proves nothing.

    What it quotes of the session is redacted. `patterns` are the operator's own for secrets.
    """
    assert version.place and version.text
    secrets, inquiry, turn = SessionSecrets(patterns), Inquiry(version.text, former), version.place.position
    for told in hearings([inquiry]):
        has_reached, reach = False, Reach()
        for line in map(secrets.note, lines()):
            if not (has_reached := has_reached or 0 <= turn <= line.position):
                tell(told, line, reach)
    basis, tool, _, _ = inquiry.grounds().redacted(secrets)
    if inquiry.said and turn < 0:
        prompt = secrets.redacted(inquiry.said.text[:_LONGEST_READ])
        version = version._replace(
            prompt=prompt, place=version.place._replace(position=inquiry.said.position)
        )
    return version._replace(basis=basis, tool=tool) if has_reached or basis != "agent" else version
