"""Which of a program's own files hold a statement. They are named, and never written."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.storage.disk import files
from reclaw_tui.text.statements import is_fragment, words_in, words_of_file


class Holding:
    def __init__(self, read: Callable[[Path], bytes | None] = files.read) -> None:
        self._read = read
        self._words: dict[Path, tuple[str, str]] = {}

    def among(self, paths: Iterable[Path], texts: Sequence[str]) -> Iterator[Path]:
        sought = [words for words in map(words_in, texts) if len(words.split()) > 1 or not is_fragment(words)]
        for path in paths if sought else ():
            with suppress(Unreadable):
                held = self._words_of(path)
                if any(words in held for words in sought):
                    yield path

    def _words_of(self, path: Path) -> str:
        stamp = files.stamp_at(path) + files.stamp_at(f"{path}-wal")
        if self._words.get(path, ("",))[0] != stamp:
            text = (self._read(path) or b"").decode(errors="replace")
            self._words[path] = stamp, words_of_file(text.replace("\\n", " "))
        return self._words[path][1]
