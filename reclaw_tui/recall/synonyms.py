"""Words that stand for one another: our list, and the operator's beside the settings file."""

from pathlib import Path

from reclaw_tui.model.errors import ReclawError, Unreadable
from reclaw_tui.recall import fts
from reclaw_tui.stores import files
from reclaw_tui.stores.discovery.places import exists
from reclaw_tui.stores.settings import Settings
from reclaw_tui.text.decoding import decode

_NAME = "synonyms.txt"
# Each index term, with those that can stand in for it.
Synonyms = dict[str, set[str]]


def load_synonyms(settings: Settings) -> Synonyms:
    synonyms: Synonyms = {}
    if settings["recall.synonyms"]:
        _read_into(synonyms, Path(__file__).with_name(_NAME).read_text("utf-8"))
        if exists(path := settings.path.with_name(_NAME)):
            try:
                _read_into(synonyms, decode(files.read(path, follow_links=True) or b""))
            except (Unreadable, ValueError) as error:
                raise ReclawError(f"Cannot use the synonyms in {path}: {error}.") from None
    return synonyms


def _read_into(synonyms: Synonyms, text: str) -> None:
    for line in text.splitlines():
        line = line.partition("#")[0].strip()
        # The index holds single words, and half of a phrase is no synonym.
        entries = ([t for word in fts.words(entry) for t in fts.whole(word)] for entry in line.split(","))
        group = {terms[0] for terms in entries if len(terms) == 1}
        for term in group:
            if line.startswith("!"):
                for other in synonyms.pop(term, ()):
                    synonyms[other].discard(term)
            else:
                synonyms.setdefault(term, set()).update(group - {term})
