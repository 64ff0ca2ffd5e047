"""Remnic's memory files, read by its rules and patched line by line.

The header looks like YAML and is not: a YAML library would reject some of it and retype the rest.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from reclaw_tui.model.errors import Locked, Unreadable
from reclaw_tui.text.decoding import decode

ENCRYPTED = b"REMNIC-ENC"

# The order in which Remnic writes its keys, so that a line we add stands where it would put it.
_KEYS = """id category created updated source confidence confidenceTier tags language type origin subject
    entityRef sourceConnector toolScoped supersedes expiresAt lineage status blockedBy tombstoneBlockTier
    supersededBy supersededAt supersessionCause invalidatedBy archivedAt validAt invalidAt observedAt
    eventTimeSource forgottenAt forgottenReason lifecycleState verificationState policyClass
    lastValidatedAt decayScore heatScore accessCount lastAccessed mw_success mw_fail driftState
    lastCorroborated importanceScore importanceLevel importanceReasons importanceKeywords parentId
    chunkIndex chunkTotal links intentGoal intentActionType intentEntityTypes artifactType sourceMemoryId
    sourceTurnId memoryKind structuredAttributes contentHash derived_from derived_via reinforcement_count
    last_reinforced_at sources provenance faithfulness"""
_RANK = {key: rank for rank, key in enumerate(_KEYS.split())}
_FILE = re.compile(r"(---\r?\n)((?:[^\n]*\n)*?)(---[^\n]*(?:\n|$))(.*)", re.DOTALL)


def _key_of(line: str) -> str | None:
    key, colon, _ = line.partition(":")
    return key.strip() if colon else None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def read_list(value: str) -> tuple[str, ...]:
    inner = value[value.find("[") + 1 : value.rfind("]")] if "[" in value and "]" in value else ""
    items = (item.strip().removeprefix('"').removesuffix('"') for item in inner.split(","))
    return tuple(filter(None, items))


def write_list(items: Iterable[str]) -> str:
    return "[" + ", ".join(f'"{item}"' for item in items) + "]"


@dataclass
class Document:
    opening: str
    lines: list[str]
    closing: str
    rest: str

    @classmethod
    def parse(cls, content: bytes) -> "Document":
        if content.startswith(ENCRYPTED):
            raise Locked("it is encrypted")
        try:
            text = decode(content)
        except ValueError as error:
            raise Unreadable(str(error)) from None
        if not (match := _FILE.fullmatch(text)):
            started = text.startswith(("---\n", "---\r\n"))
            raise Unreadable(
                "its header is never closed by ---"
                if started
                else "it does not start with --- alone on a line"
            )
        return cls(match[1], re.findall(r"[^\n]*\n", match[2]), match[3], match[4])

    @classmethod
    def blank(cls) -> "Document":
        return cls("---\n", [], "---\n", "")

    def dump(self) -> bytes:
        """Without a byte-order mark: Remnic silently skips a file that has one."""
        return "".join((self.opening, *self.lines, self.closing, self.rest)).encode()

    @property
    def newline(self) -> str:
        return self.opening[3:]

    @property
    def body(self) -> str:
        return self.rest.replace("\r\n", "\n").strip()

    @body.setter
    def body(self, text: str) -> None:
        self.closing = self.closing.rstrip("\r\n") + self.newline
        self.rest = f"\n{text}\n".replace("\n", self.newline)

    def header(self) -> dict[str, str]:
        """Every key's raw value. As in Remnic, indentation is ignored and the last duplicate wins."""
        header = {}
        for index, line in enumerate(self.lines):
            if (key := _key_of(line)) is not None:
                items = [item.strip()[1:].strip().strip("\"'") for item in self._items_under(index)]
                header[key] = write_list(items) if items else line.partition(":")[2].strip()
        return header

    def _items_under(self, index: int) -> list[str]:
        line, items = self.lines[index], []
        if not line.partition(":")[2].strip():
            for following in map(self.lines.__getitem__, range(index + 1, len(self.lines))):
                if not following.lstrip().startswith("- ") or _indent(following) <= _indent(line):
                    break
                items.append(following)
        return items

    def set(self, key: str, value: str | None) -> None:
        """Replace, add or remove one key, and leave every other line as it is."""
        places = [index for index, line in enumerate(self.lines) if _key_of(line) == key]
        if value is None:
            for index in reversed(places):
                del self.lines[index : index + 1 + len(self._items_under(index))]
            return
        line = f"{key}: {' '.join(value.splitlines())}{self.newline}"
        if places:
            index = places[-1]
            indent = self.lines[index][: _indent(self.lines[index])]
            self.lines[index : index + 1 + len(self._items_under(index))] = [indent + line]
            return
        rank = _RANK.get(key, len(_RANK))
        later = (index for index, old in enumerate(self.lines) if _RANK.get(old.partition(":")[0], -1) > rank)
        self.lines.insert(next(later, len(self.lines)), line)
