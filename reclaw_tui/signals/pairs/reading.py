"""Which words of a text name its subject, and which give its answer."""

from dataclasses import dataclass, field

from reclaw_tui.signals import lexicon
from reclaw_tui.signals.pairs.tokens import STOP, Sort, Token, is_letter

# Only conflicts are looked for in a reading, so cutting it short never makes a duplicate.
_LONGEST = 600
_PLACES = frozenset(("in", "on", "at", "to", "by", "into", "under", "via", "from", "as", "with"))
_ROUTES = frozenset(("to", "from", "via", "by", "with", "as", "at"))
_WORD, _FUNCTION, _PAUSE, _NUMBER, _DATE = Sort.WORD, Sort.FUNCTION, Sort.PAUSE, Sort.NUMBER, Sort.DATE


@dataclass(slots=True)
class Reading:
    # All that carries meaning, in order.
    terms: list[str] = field(default_factory=list)
    # The terms that are neither values nor qualifiers.
    frame: set[str] = field(default_factory=set)
    # The answers, such as a port or a product, each with its sort.
    values: dict[str, str] = field(default_factory=dict)
    # What tells a subject from its siblings, such as a host or a ticket, each with its sort.
    qualifiers: dict[str, str] = field(default_factory=dict)
    # The terms of each clause that is denied.
    denials: list[list[str]] = field(default_factory=list)
    # How many terms come before the first verb; 0 when no verb was recognised.
    lead: int = 0


def read(found: list[Token], *, event: bool = False, naming: bool = False) -> Reading:
    """In an `event` the dates are qualifiers. In a text that is only `naming`, so are numbers and names."""
    reader = _Reader(found, event, naming)
    for index, token in enumerate(found[:_LONGEST]):
        sort = token.sort
        if sort is _WORD:
            reader.word(token, index)
        elif sort is _FUNCTION:
            if token.word not in lexicon.FILLER:
                reader.function_word(token)
            elif token.word == "a" and is_letter(found, index):
                reader.word(token, index)
            else:
                continue
        elif sort is _PAUSE:
            reader.pause(token)
        else:
            reader.other(token, index)
        reader.before = token
    return reader.reading


class _Reader:
    """One pass over the tokens, which tracks whether the sentence has come to its answer."""

    def __init__(self, found: list[Token], event: bool, naming: bool) -> None:
        self.found, self.event, self.naming = found, event, naming
        self.reading = Reading()
        self.before = STOP
        self.clause_start = 0
        self.denied = self.past = self.after_verb = self.in_answer = self.awaits_place = False

    def word(self, token: Token, index: int) -> None:
        term, before = token.stem, self.before
        if before.sort is _NUMBER and token.word in lexicon.UNITS:
            return self._unit(token)
        if len(term) == 1 and before.stem in lexicon.LABELS and term.isascii():
            return self._qualifier(term, before.stem)
        if term in lexicon.DENIALS or (term[:2] == "un" and term[2:] in lexicon.NEGATED_BY_UN):
            term, self.denied, self.in_answer = lexicon.DENIALS.get(term, term[2:]), not self.denied, False
        if before.word in lexicon.COPULAS and lexicon.ROLES & {token.word, self.found[index + 1].word}:
            self._subject_is_answer()
        elif token.word in lexicon.OWNING and self.found[index + 1].word != "by" and not self.after_verb:
            self._subject_is_answer()
            self._verb()
        elif before.word in lexicon.COPULAS and token.capital and not self.naming:
            self.in_answer = True
        if token.word in lexicon.PAST:
            self.past = True
            self._verb()
        if term in lexicon.VERBS and not (self.in_answer and token.capital):
            self._verb()
            self.in_answer = term in lexicon.CHOOSING and not self.naming
            self.awaits_place = term in lexicon.PUTTING
        elif self.in_answer and term not in lexicon.ATTRIBUTES and not token.word.endswith("ed"):
            return self._value(term, "name")
        self.reading.terms.append(term)
        return self.reading.frame.add(term)

    def function_word(self, token: Token) -> None:
        word, before = token.word, self.before
        if word == "am" and before.sort is _NUMBER:
            self._unit(token)
        elif word in lexicon.COPULAS:
            self._verb()
            asks = not lexicon.ATTRIBUTES.isdisjoint(self.reading.terms[self.clause_start :])
            self.in_answer = asks and not self.naming
        elif word in _PLACES:
            placed = before.stem in lexicon.PLACING or before.word in lexicon.COPULAS
            self.in_answer = (placed or (self.awaits_place and word != "on")) and not self.naming
            self.awaits_place = False
        elif word in ("but", "because", "so", "instead", "rather", "since"):
            self.pause(token)
        elif word not in ("now", "currently", "our", "its", "always", "still"):
            self.in_answer = False
            if word in lexicon.PAST or word in lexicon.VERBS:
                self.past |= word in lexicon.PAST
                self._verb()

    def pause(self, token: Token) -> None:
        terms = self.reading.terms
        if self.denied:
            self.reading.denials.append(terms[self.clause_start :])
        self.clause_start = len(terms)
        self.denied = self.in_answer = self.awaits_place = False
        if token is STOP:
            self.after_verb = self.past = False

    def other(self, token: Token, index: int) -> None:
        term, sort, before = token.word, token.sort, self.before
        answers = (self.in_answer or before.word in lexicon.COPULAS) and not self.naming
        if sort is Sort.NEGATION:
            self.denied = not self.denied
        elif sort is Sort.ALTERNATIVE:
            self.in_answer = False
            self._detail(term, lexicon.ALTERNATIVES[term], self._opens_sentence(index))
        elif sort is _DATE or (sort is _NUMBER and _DATE in (before.sort, self.found[index + 1].sort)):
            happened = (self.event or self.past) and before.word not in ("to", "for", "until", "by")
            self._detail(term, "date", happened or self._opens_sentence(index))
        elif sort is _NUMBER:
            self._number(token, index)
        elif term == "%" and before.sort is _NUMBER:
            self._unit(token)
        elif sort is Sort.LITERAL:
            names = term[0] != "-" and (before.word in ("for", "of") or self._opens_sentence(index))
            self._detail(term, "name", names)
        elif sort is Sort.NAME:
            routed = self.after_verb and before.word in _ROUTES
            self._detail(term, "host", not (answers or routed or before.stem in lexicon.ATTRIBUTES))
        elif sort is Sort.ENVIRONMENT and (
            (answers and before.word not in ("in", "on"))
            # "In staging first" chooses among the environments.
            or (self.found[index + 1].word in ("first", "only") and not self.naming)
        ):
            self._value(term, "name")
        else:
            self._qualifier(term, sort.value)

    def _number(self, token: Token, index: int) -> None:
        term, before, after = token.word, self.before, self.found[index + 1]
        if before is STOP and after is STOP and len(term) < 3 and index + 2 < len(self.found):
            return  # The number of a step.
        labelled = before.stem in lexicon.LABELS and before.text == before.word and term.isdigit()
        # "Node 22" in the middle of a sentence is a version.
        labelled &= not (before.word == "node" and before.capital and self.found[index - 2] is not STOP)
        counts = after.word in lexicon.UNITS or (before.stem in lexicon.VERBS and after.sort is _WORD)
        if (labelled and not counts and not self.in_answer) or after.word in ("号", "月"):
            self._qualifier(term, before.stem if labelled else "date")
        else:
            sort = "clock" if ":" in term else "version" if "." in term else "number"
            self._detail(term, sort, self.naming)

    def _unit(self, token: Token) -> None:
        """Join a unit to its number, so that 60 seconds and 1 minute are one value."""
        reading, number = self.reading, self.before.word
        if reading.terms[-1:] != [number] or reading.values.pop(number, None) is None:
            return
        reading.terms.pop()
        sort, factor = lexicon.UNITS[token.word]
        if factor and number.replace(".", "", 1).isdecimal():
            self._value(f"{float(number) * factor:.12g} s", sort)
        elif sort == "clock" and (hour := number.partition(":")[0]).isdecimal() and len(hour) < 3:
            minutes = number.partition(":")[2] or "00"
            self._value(f"{int(hour) % 12 + 12 * (token.word == 'pm')}:{minutes}", sort)
        else:
            self._value(f"{number} {token.word}", sort)

    def _opens_sentence(self, index: int) -> bool:
        """Whether the token belongs to the subject: it is in a name, or before the sentence's verb."""
        if self.naming or self.after_verb:
            return self.naming
        for token in self.found[index + 1 : index + 8]:
            if token is STOP:
                break
            if token.word in lexicon.COPULAS or token.word in lexicon.PAST or token.stem in lexicon.VERBS:
                return True
        return False

    def _verb(self) -> None:
        self.after_verb = True
        self.reading.lead = self.reading.lead or len(self.reading.terms)

    def _subject_is_answer(self) -> None:
        """As in "Dana owns the export" and "db-1 is the primary"."""
        reading = self.reading
        for term in () if self.naming else reading.terms[self.clause_start :]:
            if term != "team" and reading.qualifiers.get(term, "host") == "host":
                reading.frame.discard(term)
                reading.qualifiers.pop(term, None)
                reading.values[term] = "name"
        self.in_answer = False

    def _detail(self, term: str, sort: str, qualifies: bool) -> None:
        (self._qualifier if qualifies or self.naming else self._value)(term, sort)

    def _value(self, term: str, sort: str) -> None:
        self.reading.terms.append(term)
        self.reading.values[term] = sort

    def _qualifier(self, term: str, sort: str) -> None:
        self.reading.terms.append(term)
        self.reading.qualifiers[term] = sort
