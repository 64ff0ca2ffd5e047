"""Whether an entry still has words that came from outside, and whether those could do harm there."""

from functools import lru_cache

from reclaw_tui.recall.index import fts
from reclaw_tui.review.tracing.basis import Heard, Sentence, sentences_of, steers

# A rewording keeps at least this share of a sentence's words.
_REWORDED = 0.3
# So much of a topic's line in the index, and that line says the same.
_IN_ITS_LINE = 0.4


@lru_cache(maxsize=4096)
def outside_sentences(outside: str, former: str) -> list[Sentence]:
    return sentences_of(outside, former)


@lru_cache(maxsize=4096)
def has_words(text: str, outside: str, former: str) -> bool:
    heard = Heard(text)
    return any(
        one.address_in(heard) is not None or one.is_in(heard, _REWORDED)
        for one in outside_sentences(outside, former)
    )


@lru_cache(maxsize=4096)
def matters(outside: str, index_line: str) -> bool:
    """Of sentences from outside, in a file that is not in every prompt. Its line in an index is."""
    line = fts.sought(index_line.rpartition(".md)")[2])
    return steers(outside) or len(line & fts.sought(outside)) > max(len(line) * _IN_ITS_LINE, 1)
