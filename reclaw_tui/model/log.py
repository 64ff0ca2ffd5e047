"""The log of decisions."""

from collections.abc import Sequence
from dataclasses import dataclass

_PAST = {
    "accept": "Accepted",
    "reject": "Rejected",
    "defer": "Deferred",
    "merge": "Merged",
    "promote": "Promoted",
    "edit": "Edited",
    "reopen": "Reopened",
    "keep-newer": "Kept the newer of",
    "keep-older": "Kept the older of",
    "keep-both": "Kept both of",
    "keep-side": "Kept one side of",
    "set-aside": "Set aside",
    "supersede": "Superseded",
    "add": "Added",
    "export": "Exported",
    "close": "Closed",
    "forget": "Forgot",
    "restore": "Restored",
    "revalidate": "Confirmed",
    "tidy": "Tidied",
    "triage": "Triaged",
    "mute": "Muted",
    "move": "Moved",
    "copy": "Copied",
    "rename": "Renamed",
    "fit": "Fitted",
    "rewind": "Rewound",
    "keep-one": "Kept one wording of",
    "import": "Imported",
    "scrub": "Scrubbed",
    "quarantine": "Quarantined",
    "demote": "Demoted",
    "archive": "Archived",
    "reinforce": "Reinforced",
    "refresh": "Refreshed the evidence of",
    "undo": "Undid",
    "redo": "Redid",
}


# The actions that put entries somewhere. They settle nothing, and each is about all of its entries at once.
ARRANGING = ("move", "copy", "add", "rename", "fit")
_OF_CHANGES = {**_PAST, "accept": "Kept", "reject": "Reverted"}


def past_tense(action: str, subjects: Sequence[str] = ()) -> str:
    """`subjects` are the keys of what was decided."""
    is_change = bool(subjects) and subjects[0].startswith("note:")
    return (_OF_CHANGES if is_change else _PAST).get(action, action.capitalize())


@dataclass(frozen=True, slots=True)
class LogStep:
    """One action of an operator, on one item or many. Undo takes back a whole step."""

    id: int
    at: str
    actor: str
    action: str
    reason: str
    # For an undo or a redo, the step that it applies to.
    reverts: int | None
    # Of its first item.
    title: str
    count: int
    undone: int
    # The key of its first item.
    subject: str
    # Whether an entry of it is known to be. Only `journal.damage` reads them all.
    damaged: bool = False

    @property
    def status(self) -> str:
        if self.damaged:
            return "damaged"
        if not self.undone:
            return "done"
        return "undone" if self.undone == self.count else "partly-undone"


@dataclass(frozen=True, slots=True)
class LogEntry:
    """One decision within a step."""

    id: int
    step: int
    action: str
    title: str
    undone: bool
    subjects: tuple[str, ...]
