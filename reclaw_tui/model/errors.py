"""Failures that reach the operator as one sentence."""


class ReclawError(Exception):
    """Its message names the cause, and is shown without a traceback."""


class UsageError(ReclawError):
    """A value that the operator typed is not valid; the message lists those that are."""


class StoreError(ReclawError):
    """A store cannot be read or written, so that no other decision would work either."""


class ReadOnly(StoreError):
    """A change was asked of a run with --read-only."""

    def __init__(self, instead: str = "") -> None:
        super().__init__(f"Nothing can be changed with --read-only. {instead}".rstrip())


class Unreadable(ReclawError):
    """One file cannot be understood. The message is the cause alone, without the path."""


class Refused(ReclawError):
    """One decision does not apply to its item."""


class Stale(Refused):
    """What a decision was computed from has changed since."""


class LeftAlone(Refused):
    """A file must not be edited from outside."""

    def __init__(self, path: str, why: str) -> None:
        super().__init__(f"{path} was left alone: {why}.")
        self.path = path
        self.why = why


class NeedsConsent(LeftAlone):
    """A file can be edited only in a way that the operator has not been asked about yet."""

    def __init__(self, path: str, why: str, setting: str, question: str) -> None:
        super().__init__(path, why)
        # The setting that keeps the answer.
        self.setting = setting
        self.question = question


class NeedsForce(Refused):
    """The item is flagged, and the operator has to insist."""

    def __init__(self, title: str, reasons: dict[str, str], rivals: tuple[str, ...] = ()) -> None:
        super().__init__(f"{title} is flagged {', '.join(reasons)}.")
        self.reasons = reasons
        # What the accepted records that it contradicts say.
        self.rivals = rivals


class UnknownOrder(Refused):
    """Nothing tells which side of a conflict is the newer, so the operator has to name the one that holds."""

    def __init__(self, sides: dict[str, str]) -> None:
        super().__init__("Nothing tells which of the two is newer.")
        # By its id, what each says.
        self.sides = sides


class Locked(Unreadable):
    """The file is encrypted, and only its own program has the key."""


class NotAnItem(Unreadable):
    """A program keeps the file among its items for another purpose."""


class Unconfirmed(StoreError):
    """A decision is neither known to be made nor taken back, so its entry stays pending, with the text."""
