"""The queue of a profile: one record for each write that waits for approval."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.sources.hermes.memory import HermesMemory
from reclaw_tui.storage.disk.json_files import JsonFolder, JsonObject, parse_object, text_of
from reclaw_tui.text.safe import well_formed

MEMORY, SKILLS = "memory", "skills"
_LATEST = 32_503_680_000


class Record(NamedTuple):
    id: str
    subsystem: str
    summary: str
    origin: str
    created: float
    payload: JsonObject


class Comparison(NamedTuple):
    """One entry or file, whole. None is its absence."""

    name: str
    before: str | None
    after: str | None


class Inapplicable(Exception):
    """Hermes would refuse it now. The message is the cause, as a clause."""


class Unknown(Inapplicable):
    """Its payload has a shape that we do not know."""


def text_in(payload: JsonObject, name: str) -> str | None:
    """Raises Unknown if it is anything but text."""
    if (value := payload.get(name)) is not None and (
        not isinstance(value, str) or well_formed(value) != value
    ):
        raise Unknown(f"its {name} is not text")
    return value


def require_known(payload: JsonObject, *names: str) -> None:
    """A field that we do not know may change what the rest means."""
    if others := [name for name, value in payload.items() if name not in names and value is not None]:
        raise Unknown(f"reclaw does not know its field {others[0]}")


class Pending(JsonFolder[Record]):
    follows_documents = True

    def __init__(self, name: str, home: Path, memory: HermesMemory) -> None:
        super().__init__(home / "pending")
        self.name, self.memory = name, memory

    def descends(self, path: str) -> bool:
        return path in (MEMORY, SKILLS)

    def holds(self, path: str) -> bool:
        folder, _, name = path.partition("/")
        return self.descends(folder) and name.endswith(".json") and "/" not in name and name[0] != "."

    def unreadable_as(self, path: str, error: Unreadable) -> tuple[str, str]:
        return "procedures" if path.startswith(SKILLS) else "drafts", well_formed(self.id_of(path))

    def parse(self, path: str, content: bytes) -> Record:
        data = parse_object(content)
        created, payload = data.get("created_at"), data.get("payload")
        return Record(
            well_formed(self.id_of(path)),
            path.partition("/")[0],
            text_of(data.get("summary")),
            text_of(data.get("origin")),
            float(created) if isinstance(created, int | float) and 0 < created < _LATEST else 0.0,
            payload if isinstance(payload, dict) else {"payload": payload},
        )

    def stamp(self, path: str) -> str | None:
        return (own := super().stamp(path)) and f"{own} {self.memory.stamp()}"

    def stamps(self, prefix: str = "") -> Iterator[tuple[str, str]]:
        """Whether a write still applies depends on the memory."""
        memory = self.memory.stamp()
        return ((path, f"{stamp} {memory}") for path, stamp in super().stamps(prefix))
