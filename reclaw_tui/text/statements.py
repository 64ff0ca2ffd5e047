"""The words of a statement, by which it is known again in another store or another format."""

import hashlib
import re
from collections.abc import Iterable
from itertools import islice

from reclaw_tui.text.dates import without_stamps
from reclaw_tui.text.sentences import sentences

# What stores add: a channel before it, and a speaker or Remnic's attributes after it.
_ADDED = re.compile(r"\A\[[\w-]{2,31}\] |(?<=[.!?…]) \([^()\n]{1,40}\)\Z|\s\[Attributes: [^\n]*\]\Z")
# A sign is part of its word: -5 is not 5, nor C++ C#.
_WORD = re.compile(r"(?:(?<!\w)[-<>](?=\d))?[^\W_]+[+#]*")
_LONGEST, _MOST_SENTENCES = 4000, 12
_FEWEST_WORDS, _FEWEST_BYTES = 4, 20


def as_said(text: str) -> str:
    return _ADDED.sub("", without_stamps(text[:_LONGEST].strip()))


def words_of_file(text: str) -> str:
    """With a space at each end, so that `in` finds whole words."""
    return f" {' '.join(_WORD.findall(text.casefold()))} "


def words_in(statement: str) -> str:
    return words_of_file(as_said(statement))


def is_fragment(words: str) -> bool:
    """It says little without its heading."""
    return len(words.split()) < _FEWEST_WORDS and len(words.strip().encode(errors="replace")) < _FEWEST_BYTES


def is_task(text: str) -> bool:
    """An item of a checklist says what to do, and not how things are."""
    return text.startswith(("[ ] ", "[x] ", "[X] "))


def digest_of(text: str, topic: str = "") -> str:
    """Blank if it has no words. The journal stores it, so it must not change."""
    if not (words := words_in(text)).strip():
        return ""
    return hashlib.blake2b(ascii((words, topic * is_fragment(words))).encode(), digest_size=6).hexdigest()


def digests_of(texts: Iterable[str], topic: str = "") -> str:
    """Of each text, and of each sentence of one that has several. A space parts them."""
    digests = []
    for text in texts:
        said = as_said(text)
        own = [said[start:end] for start, end in islice(sentences(said), _MOST_SENTENCES)]
        parts = (part for part in own if own[1:] and not is_fragment(words_in(part)))
        digests += [digest_of(text, topic), *map(digest_of, parts)]
    return " ".join(filter(None, dict.fromkeys(digests)))
