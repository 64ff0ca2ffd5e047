"""The writes that wait, a file each in our own data folder."""

from dataclasses import asdict, dataclass, fields
from pathlib import Path, PurePath

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.storage.discovery.places import key_of
from reclaw_tui.storage.disk.json_files import FlatJsonFolder, dump_object, parse_object

KIND = "held-write"


@dataclass(frozen=True, slots=True)
class HeldWrite:
    """This is a stored format: add fields, and change none."""

    id: str
    created_at: str
    session: str
    # Where the agent worked, its folder of memory, and the file within that.
    project: str
    root: str
    path: str
    # The whole file as the agent found it, if it was there, and as it would have left it.
    before: str | None
    after: str
    # The same of the index, with only what the agent changed there for this file.
    index_before: str | None = None
    index_after: str | None = None
    # One that is decided stays, so that a secret in it can still be scrubbed by its id.
    status: str = "pending"

    @property
    def name(self) -> str:
        """A subagent's file goes by that subagent."""
        folder = PurePath(self.root)
        return f"{folder.name}/{self.path}" if folder.parent.name.startswith("agent-memory") else self.path

    @property
    def content(self) -> bytes:
        return dump_object(asdict(self))


class HeldWrites(FlatJsonFolder[HeldWrite]):
    def __init__(self, data: Path, home: Path) -> None:
        super().__init__(data / "held" / key_of(home))
        self.name = f"claude-code/{key_of(home)}/held"

    def parse(self, path: str, content: bytes) -> HeldWrite:
        data = {**parse_object(content), "id": path.removesuffix(".json")}
        types = {field.name: str if field.type is str else str | None for field in fields(HeldWrite)}
        if odd := [name for name, kind in types.items() if not isinstance(data.get(name), kind)]:
            raise Unreadable(f"its {odd[0]} is missing, or is not text")
        return HeldWrite(**{name: data.get(name) for name in types})  # type: ignore[arg-type]
