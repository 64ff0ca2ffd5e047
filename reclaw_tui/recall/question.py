"""A query, held against the subject of each document that it finds."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from reclaw_tui.model.records import Record
from reclaw_tui.recall.documents import Document
from reclaw_tui.recall.index import fts
from reclaw_tui.recall.index.text_index import Wanted
from reclaw_tui.recall.subjects import Title
from reclaw_tui.recall.wording import Sort, Word, read

_NUMBERED = re.compile(r"([a-z][a-z_.-]*?-?)\d+")
_WAYS_TO_ACT = ("failure_fix", "procedure")


class Subject(NamedTuple):
    """How a query stands to a document's subject."""

    # It has the first two nouns of the title.
    is_named: bool = False
    # It has the first.
    is_begun: bool = False
    shares_a_noun: bool = False
    # The word that it has in the subject's place.
    other: str = ""


class Question:
    def __init__(self, text: str, wanted: Sequence[Wanted]) -> None:
        self.wanted = wanted
        self._wording = read(text)
        self.is_english = self._wording.is_english
        self._by_term = {term: word for word in wanted for term in word.terms}
        self._terms = {term for word in wanted for term in (*word.terms, *word.synonyms)}
        self._terms.update(
            term for word in self._wording.words for term in (word.term, *fts.parts(word.text))
        )
        numbered = ((term, _NUMBERED.fullmatch(term)) for term in self._by_term)
        self._families = {term: match[1] for term, match in numbered if match}

    def siblings(self, terms: frozenset[str]) -> list[str]:
        """Each name such as `db-2` that the query has, where the text has only some other `db-N`."""
        missing = [name for name in self._families if self._by_term[name].terms.isdisjoint(terms)]
        held = {match[1] for term in terms if (match := _NUMBERED.fullmatch(term))} if missing else set()
        return [name for name in missing if self._families[name] in held]

    def is_in(self, word: str, terms: frozenset[str]) -> bool:
        """Whether a text has this word of the query, or one that stands for it."""
        wanted = self._by_term.get(term := fts.whole(word)[0])
        return bool(wanted and wanted.credit(terms)) or not terms.isdisjoint((term, *_halves(word)))

    def subject_of(self, document: Document, terms: frozenset[str], is_close: bool) -> Subject:
        """`terms` are all of the document's, and `is_close` says that a model finds it near in meaning."""

        def held(word: Word) -> bool:
            return self.is_in(word.text, terms)

        title, value, words = Title(document.title), document.value, self._wording.words
        is_fix = not isinstance(value, Record) or value.category in _WAYS_TO_ACT
        replacements = title.replacements(words, self._has, held, is_fix)
        # A model knows that a visitor is a guest, but hardly tells one name from another.
        others = [word.text for word in replacements if word.sort is Sort.NAME or not is_close]
        others += [] if is_fix else self.siblings(terms)
        named = title.named(self._wording, self._has)
        shares_a_noun = any(word.sort and held(word) for word in words)
        return Subject(named == 2, named > 0, shares_a_noun, others[0] if others else "")

    def _has(self, word: Word) -> bool:
        return not self._terms.isdisjoint((word.term, *_halves(word.text)))


def _halves(word: str) -> list[str]:
    """`log-shipping` is named by either half, but `db-1` is not by `db-2`."""
    return [] if any(map(str.isdigit, word)) or fts.is_unspaced(word) else fts.parts(word)
