"""The ids and keys of entries."""

import json
from collections import Counter
from collections.abc import Iterable

from reclaw_tui.storage.disk.folder import version_of

PREFIX = "note_"
KIND = "note"


class NewIds:
    """For one file. An id is made from an entry's first words, and stays however that is reworded."""

    def __init__(self, seed: str, taken: Iterable[str] = ()) -> None:
        self._seed = json.loads(seed)
        self.taken = set(taken)
        self._copies: Counter[str] = Counter()

    def _id(self, text: str, copy: int) -> str:
        return PREFIX + version_of(ascii((*self._seed, text, copy)).encode())[:12]

    @property
    def of_file(self) -> str:
        """For a file that is one entry, or has none."""
        return self._id("", 1)

    def make(self, text: str) -> str:
        name = ""
        while not name or name in self.taken:
            self._copies[text] += 1
            name = self._id(text, self._copies[text])
        self.taken.add(name)
        return name


def key_of(name: str) -> str:
    return f"{KIND}:{name}"


def name_in(key: str) -> str:
    """Blank if it is the key of something else."""
    kind, _, name = key.partition(":")
    return name if kind == KIND else ""
