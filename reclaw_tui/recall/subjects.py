"""Whether a query is about a title's subject, or asks the same of something else.

"What port does Vault listen on" has most of its words in "Postgres listens on port 5432". What tells them
apart is that Vault stands where Postgres does.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, takewhile

from reclaw_tui.recall.index import fts
from reclaw_tui.recall.index.fts import WORD_LISTS
from reclaw_tui.recall.wording import Sort, Word, Wording, read

_LONGEST_TITLE = 300
_LONGEST_SUBJECT = 4
_OWNING = frozenset(("of", "for"))
_PLACING = _OWNING | {"at", "in", "on"}
_PARTING = _PLACING | WORD_LISTS["parting"]
_PARTING |= {"since", "so", "that", "to", "when", "where", "while", "with"}
_ARTICLES = frozenset(("a", "an", "my", "our", "the"))
_LONGEST_ABBREVIATION = 3


class Title:
    """It is taken to begin with its subject, as titles and plain statements do in most languages."""

    def __init__(self, text: str) -> None:
        words, _, self._is_english = read(text[:_LONGEST_TITLE])
        self._words = words[next((n for n, word in enumerate(words) if word.sort), len(words)) :]
        rest = (word for _, word in takewhile(lambda pair: _goes_on(*pair), pairwise(self._words)))
        self._subject = [*self._words[:1], *rest][:_LONGEST_SUBJECT]

    def named(self, query: Wording, asked: Callable[[Word], bool]) -> int:
        """How many of its first two nouns the query has, counting from the first."""
        nouns = [word for word in self._words if word.sort]
        # Across languages, a name is all that the two can share, so it counts for both.
        names = {word.term for word in query.words if word.sort is Sort.NAME}
        if self._is_english and not query.is_english and nouns and nouns[0].term in names:
            return 2
        # In a script without spaces, a word is a pair of characters, and overlaps the next.
        step = 2 if nouns and fts.is_unspaced(nouns[0].text) else 1
        return len(list(takewhile(asked, nouns[::step][:2])))

    def replacements(
        self, query: Sequence[Word], asked: Callable[[Word], bool], held: Callable[[Word], bool], is_fix: bool
    ) -> list[Word]:
        """The query's words that stand in the place of this subject, or of a part of it.

        `asked` tells whether the query has a word of the title, and `held` whether the text has one of the
        query's. A fix is worth having for the same fault on another host, so only its first word counts.
        """
        if not self._subject:
            return []
        pairs = [(left, right) for left, right in pairwise(query) if left.clause == right.clause]
        lead = self._subject[0]
        if asked(lead):
            found = (
                [] if is_fix else [word for word in self._for_a_part(pairs, asked) if word.sort >= Sort.NOUN]
            )
        else:
            # A symptom is told in many words, so in a fix only the very place of the subject counts.
            found = [] if is_fix else [word for word in _beside(pairs, held) if word.sort >= Sort.NOUN]
            found += self._in_its_place(pairs)
        return [word for word in found if not held(word) and not _is_short_for(word, lead)]

    def _in_its_place(self, pairs: Sequence[tuple[Word, Word]]) -> Iterator[Word]:
        """Just before what follows the subject in the title."""
        for left, right in pairs:
            for word in self._words[1:3]:
                # Of a word that may be a verb, more is asked: the same function words after it.
                fits = _PARTING.isdisjoint(right.link) if left.sort >= Sort.NOUN else right.link == word.link
                is_seam = fts.is_unspaced(left.text) and left.link
                if left.sort and right.term == word.term and fits and not is_seam:
                    yield left

    def _for_a_part(
        self, pairs: Sequence[tuple[Word, Word]], asked: Callable[[Word], bool]
    ) -> Iterator[Word]:
        """As "staging queue" is to "staging database", and "Madrid office" is to an office in Lisbon."""
        for place, (before, part) in enumerate(pairwise(self._subject)):
            if asked(part):
                continue
            for left, right in pairs:
                if left.term == before.term and _is_placed(part) and _is_placed(right):
                    if part.sort is Sort.NAME or not _OWNING.isdisjoint(part.link):
                        yield right
                elif left.term == before.term and not (place or part.link or right.link):
                    yield right
                elif right.term == before.term and not right.link and left.sort is part.sort is Sort.NAME:
                    yield left


def _is_placed(word: Word) -> bool:
    return not _PLACING.isdisjoint(word.link)


def _goes_on(before: Word, word: Word) -> bool:
    """Whether a subject takes in the next word, as "the office" does "in Lisbon"."""
    return word.sort >= Sort.NOUN and word.clause == before.clause and set(word.link) <= _PLACING | _ARTICLES


def _beside(pairs: Sequence[tuple[Word, Word]], is_shared: Callable[[Word], bool]) -> Iterator[Word]:
    """Where a subject can stand: "Vault listens", "the port of Vault", "which port is Vault on"."""
    for left, right in pairs:
        if is_shared(right) and _PARTING.isdisjoint(right.link):
            yield left
        is_asked_of = right.link and _PARTING.isdisjoint(right.link)
        if is_shared(left) and (is_asked_of or right.sort is Sort.NAME or not _OWNING.isdisjoint(right.link)):
            yield right


def _is_short_for(word: Word, whole: Word) -> bool:
    """As "tf" and "terra" are for Terraform."""
    letters = iter(whole.text)
    is_brief = len(word.text) <= _LONGEST_ABBREVIATION and word.text[0] == whole.text[0]
    return whole.text.startswith(word.text) or (is_brief and all(letter in letters for letter in word.text))
