"""What is known of one entry: as it was last seen, and as it was last reviewed."""

from collections.abc import Callable
from dataclasses import dataclass, field

from reclaw_tui.model.entries import Lines, Role
from reclaw_tui.storage.entry_history import DocumentHistory, Reviewed

Words = Callable[[Lines], str]


@dataclass(slots=True)
class Known:
    id: str
    # As it last was in its file.
    lines: Lines
    text: str
    role: Role
    parent: str
    gap: int
    # When it came to say that, and whether that was before we first looked.
    at: float
    first_look: bool
    # When it left its file.
    left_at: float | None = None
    merged_into: str = ""
    reviewed: Reviewed | None = None
    # It was there when we first looked.
    inherited: bool = False
    earlier: list[Lines] = field(default_factory=list)

    @property
    def present(self) -> bool:
        return self.left_at is None

    @property
    def gone(self) -> bool:
        """By a decision."""
        return self.reviewed is not None and self.reviewed.gone

    @property
    def missed(self) -> bool:
        """It has left its file, and no one decided that. What came and went unseen is not missed."""
        return not self.present and not self.gone and (self.reviewed is not None or self.inherited)


def known_from(history: DocumentHistory, words: Words) -> dict[str, Known]:
    """In the order of the file."""
    found: dict[str, Known] = {}
    for version in history.versions:
        name, before = version.entry, found.get(version.entry)
        if version.lines:
            seen = (version.lines, words(version.lines), version.role, version.parent)
            known = found[name] = Known(
                name, *seen, history.gaps.get(name, 0), version.at, bool(version.first_look)
            )
            known.inherited = before.inherited if before else known.first_look
            if version.baseline:
                known.reviewed = Reviewed(version.lines, version.parent)
            elif before:
                known.reviewed = before.reviewed
            known.earlier = [*before.earlier, before.lines] if before else []
        elif before:
            before.left_at, before.merged_into = version.at, version.merged_into
    for name in found.keys() & history.reviewed.keys():
        found[name].reviewed = history.reviewed[name]
    return {name: found[name] for name in history.gaps if name in found}


def subject_of(name: str, known: dict[str, Known]) -> list[Known]:
    """The entry with this id and those that it is under, the outermost first."""
    chain: dict[str, Known] = {}
    while name in known and name not in chain:
        chain[name] = known[name]
        name = known[name].parent
    return list(chain.values())[::-1]
