"""The form of MEMORY.md and USER.md: entries with a line of `§` between them, and nothing else."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path

from reclaw_tui.model.changes import FileChange, LineChange, checksum
from reclaw_tui.model.entries import Entry, Lines
from reclaw_tui.model.errors import Stale, Unreadable
from reclaw_tui.sources.markdown import hunks
from reclaw_tui.sources.markdown.lines import bare, lines_in
from reclaw_tui.storage import agent_lock, files, shared_files
from reclaw_tui.storage.line_folder import LineFolder
from reclaw_tui.text.phrases import quoted

# By the name that Hermes's tool has for it.
FILES = {"memory": "MEMORY.md", "user": "USER.md"}
SEPARATOR = "\n§\n"


def text_of(lines: Lines) -> str:
    return "\n".join(lines).strip()


def entries_in(lines: Lines) -> Iterator[Entry]:
    separators = [n for n, line in enumerate(lines) if line == "§"]
    for above, below in zip([-1, *separators], [*separators, len(lines)], strict=True):
        if written := [n for n in range(above + 1, below) if lines[n].strip()]:
            own = lines[written[0] : written[-1] + 1]
            yield Entry(text_of(own), own, written[0])


def texts_in(lines: Lines) -> list[str]:
    return [entry.text for entry in entries_in(lines)]


def written(texts: Sequence[str]) -> bytes:
    """Any other form makes Hermes refuse to replace or remove."""
    return SEPARATOR.join(texts).encode()


def _sides(change: LineChange) -> tuple[list[str], list[str]]:
    (hunk,) = change.hunks
    return texts_in(bare(hunk.removed)), texts_in(bare(hunk.added))


class MemoryFiles(LineFolder):
    """A change holds the whole of its small file, and is fitted to a later one entry by entry."""

    def locate(self, path: str) -> Path:
        return files.followed(super().locate(path))

    def holds(self, path: str) -> bool:
        """With the copies that Hermes makes of a file that it will not write."""
        return path.partition(".bak.")[0] in FILES.values()

    def backups(self) -> list[Path]:
        return sorted(self.root.glob("*.md.bak.*"))

    def searched(self) -> tuple[list[Path], list[Path]]:
        return [*(self.root / name for name in FILES.values()), *self.backups()], []

    def _current(self, path: str, data: bytes | None) -> list[str]:
        try:
            return texts_in(lines_in(data))
        except Unreadable as error:
            raise Stale(f"Cannot read {self.locate(path)}: {error}.") from None

    def fit(self, change: LineChange, current: bytes | None) -> tuple[LineChange, bytes | None]:
        if checksum(current) == change.before:
            return change, hunks.result_of_whole(change)
        (old, new), texts = _sides(change), self._current(change.path, current)
        for kind, *bounds in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            gone, come = old[bounds[0] : bounds[1]], new[bounds[2] : bounds[3]]
            if kind == "equal":
                continue
            if lost := next((text for text in gone if text not in texts), None):
                raise Stale(f"{quoted(lost)} has been changed or removed in {change.path} since.")
            above = (texts.index(text) + 1 for text in reversed(new[: bounds[2]]) if text in texts)
            place = texts.index(gone[0]) if gone else next(above, 0 if old[bounds[0] :] else len(texts))
            rest = texts[place:]
            for text in gone:
                (rest if text in rest else texts).remove(text)
            texts = texts[:place] + [text for text in come if text not in (*texts[:place], *rest)] + rest
        return hunks.whole(self.name, change.path, current, data := written(texts)), data

    def has_reached(self, change: LineChange, current: bytes | None) -> bool:
        if (found := checksum(current)) in (change.before, change.after):
            return found == change.after
        old, new, now = map(Counter, (*_sides(change), self._current(change.path, current)))
        return all(now[text] for text in new - old) and all(now[text] <= new[text] for text in old - new)

    def converted(self, change: FileChange) -> LineChange:
        return hunks.whole(self.name, change.path, change.before, change.after)

    def update(self, path: str, temporary: Path, edit: shared_files.Edit) -> None:
        """Hermes reads without its lock, so even an addition is made by a rename."""
        target, lock = self.locate(path), self.root / f"{path.partition('.bak.')[0]}.lock"
        with agent_lock.holding(lock, f"Hermes is writing {path}. Try again."):
            if (wanted := edit(seen := self.read(path))) == seen:
                return
            if wanted is None:
                target.unlink()
            else:
                try:
                    files.stage(temporary, target, wanted)
                    temporary.replace(target)
                finally:
                    with suppress(OSError):
                        temporary.unlink()
            files.sync_folder(target.parent)
