"""The memory of one profile, within its limits."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.entries import Content, Document, Lines, PromptUse
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.logs.traces import Snapshot
from reclaw_tui.review.entries.documents import DocumentStore, Reworded, Unlisted
from reclaw_tui.sources.hermes.loading import config_in
from reclaw_tui.sources.hermes.memory_file import (
    FILES,
    SEPARATOR,
    MemoryFiles,
    entries_in,
    text_of,
    texts_in,
    written,
)
from reclaw_tui.sources.hermes.threats import threat_in
from reclaw_tui.sources.markdown.holding import Holding
from reclaw_tui.sources.markdown.loading.disk import Disk, Shared
from reclaw_tui.storage.discovery.openclaw_config import table
from reclaw_tui.storage.disk import files
from reclaw_tui.text.lines import lines_in

_LIMITS = {FILES["memory"]: ("memory_char_limit", 2200), FILES["user"]: ("user_char_limit", 1375)}


class HermesMemory(DocumentStore):
    name = "hermes"
    is_found = True
    loaded = tuple(FILES.values())
    separator = SEPARATOR
    folder: MemoryFiles

    def __init__(self, key: str, home: Path, profile: str) -> None:
        """The default profile has a blank name."""
        super().__init__(MemoryFiles(key, home / "memories"))
        self.config, self.project = home / "config.yaml", profile
        self._copies = Holding()
        self._read: tuple[str, Mapping[str, object]] = ("", {})

    @cached_property
    def scope(self) -> str:
        """A profile is shown as a project is, but serves every project."""
        return f"{self.name}:{self.key}"

    @property
    def settings(self) -> Mapping[str, object]:
        if self._read[0] != (stamp := files.stamp_at(self.config)):
            self._read = stamp, config_in(Disk(Shared()), self.config.parent)
        return self._read[1]

    def limit_of(self, path: str) -> int:
        name, usual = _LIMITS[path]
        with suppress(ValueError):
            return max(int(str(table(self.settings, "memory").get(name, usual))), 1)
        return usual

    def stamp(self) -> str:
        return " ".join(files.stamp_at(path) for path in (*map(self.folder.locate, self.loaded), self.config))

    def documents(self) -> Iterator[Document | Unlisted]:
        for path in self.loaded:
            try:
                status = self.folder.locate(path).lstat()
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                yield Unlisted("", files.cause_of(error))
                return
            stamp = files.stamp_of(status) + files.stamp_at(self.config)
            yield Document(path, stamp, status.st_mtime, True, inode=(status.st_dev, status.st_ino))

    def content_of(self, path: str, data: bytes | None) -> Content:
        lines = lines_in(data)
        return Content(path, data, lines, tuple(entries_in(lines)))

    def would_list(self, path: str) -> bool:
        return path in self.loaded

    def backups(self, path: str) -> Iterator[Snapshot]:
        for copy in (one for one in self.folder.backups() if one.name.startswith(path)):
            with suppress(Unreadable, ValueError):
                yield Snapshot(
                    int(copy.suffix[1:]), "\n".join(lines_in(files.read(copy))), f"the backup {copy.name}"
                )

    def reworded(self, path: str, lines: Lines, text: str, fields: Mapping[str, str]) -> Reworded:
        _require_one_entry(text)
        return Reworded(tuple(text.strip().split("\n")))

    def lines_for(self, text: str) -> Lines:
        return self.reworded("", (), text, {}).lines

    def prompt_use(self, content: Content) -> PromptUse | None:
        size = len(SEPARATOR.join(dict.fromkeys(entry.text for entry in content.entries)))
        effect = "Hermes refuses to add to it, though it still loads all of it"
        use = PromptUse(self.root / content.path, size, self.limit_of(content.path), effect=effect)
        threats = (entry for entry in content.entries if threat_in(entry.text, is_entry=True))
        use = use._replace(blocked=[line for entry in threats for line in range(entry.start, entry.end)])
        return load.applied(use, len(content.lines)) if (load := self.load_of(content.path)) else use

    def require_room(self, before: Content, after: Content) -> None:
        size, limit = len(SEPARATOR.join(texts_in(after.lines))), self.limit_of(after.path)
        if size > max(limit, len(text_of(before.lines))):
            raise Refused(too_long(after.path, size, limit))

    def rewriting(self, content: Content, texts: Sequence[str]) -> list[FileChange]:
        for text in texts:
            _require_one_entry(text)
        return [FileChange(self.key, content.path, content.data, written(texts))] * (
            texts != texts_in(content.lines)
        )

    def other_copies(self, texts: Sequence[str]) -> Iterator[str]:
        return (f"Hermes's {path.name}" for path in self._copies.among(self.folder.backups(), texts))

    def checks(self) -> Iterator[str]:
        for path in self.loaded:
            with suppress(Unreadable):
                lines = self.read(path).lines
                if text_of(lines) != SEPARATOR.join(texts_in(lines)):
                    yield (
                        f"{self.root / path} is not in Hermes's exact form, so Hermes refuses to replace or "
                        "remove in it. Any edit made here puts that right."
                    )


def _require_one_entry(text: str) -> None:
    if "§" in lines_in(text.encode()):
        raise Refused("An entry of Hermes's cannot have a line that is only §, which parts its entries.")


def too_long(path: str, size: int, limit: int) -> str:
    return f"{path} would have {size:,} characters, over Hermes's limit of {limit:,}. Make room first."
