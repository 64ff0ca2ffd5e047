"""Words that stand for one another: our list, and the operator's beside the settings file."""

import re
from collections.abc import Iterable

from reclaw_tui.model import limits
from reclaw_tui.model.errors import ReclawError, Unreadable
from reclaw_tui.recall.index import fts
from reclaw_tui.storage.discovery.places import exists
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.settings import Settings
from reclaw_tui.text.decoding import decode
from reclaw_tui.text.word_lists import text_of

_NAME = "synonyms.txt"
# Each index term, with those that can stand in for it.
Synonyms = dict[str, set[str]]


def synonyms_for(query: str, settings: Settings) -> Synonyms:
    """Those of the query's terms, and perhaps of others."""
    synonyms: Synonyms = {}
    if settings["recall.synonyms"]:
        # Stemming all of our list would slow every recall, and its words begin as their stems do.
        starts = {term[:3] for term in fts.terms(query)}
        ours = text_of(_NAME).splitlines()
        _read_into(synonyms, (line for line in ours if any(start in line for start in starts)))
        if exists(path := settings.path.with_name(_NAME)):
            try:
                content = files.read(path, follow_links=True, largest=limits.LARGEST_SETTINGS)
                _read_into(synonyms, decode(content or b"").splitlines())
            except (Unreadable, ValueError) as error:
                raise ReclawError(f"Cannot use the synonyms in {path}: {error}.") from None
    return synonyms


def _read_into(synonyms: Synonyms, lines: Iterable[str]) -> None:
    for line in lines:
        line = line.partition("#")[0].strip()
        # The index holds single words, and half of a phrase is no synonym.
        entries = (
            [t for word in fts.words(entry) for t in fts.whole(word)] for entry in re.split("[,，、]", line)
        )
        group = {terms[0] for terms in entries if len(terms) == 1}
        if len(group) > limits.MOST_SYNONYMS:
            raise ValueError(f"a line has more than the limit of {limits.MOST_SYNONYMS} words")
        for term in group:
            if line.startswith("!"):
                for other in synonyms.pop(term, ()):
                    synonyms[other].discard(term)
            else:
                synonyms.setdefault(term, set()).update(group - {term})
