"""What only some sources can do. A source inherits those that apply to it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from reclaw_tui.model.changes import RemoteChange
from reclaw_tui.model.detail import Block
from reclaw_tui.model.loading import Load, Session
from reclaw_tui.model.logs.events import Event
from reclaw_tui.model.logs.traces import Log, LogLine
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.source import Source
from reclaw_tui.storage.stores import RemoteWrite


class Arriving(Source):
    """Its agent stores items without asking. New ones wait in Changes."""

    def added_keys(self) -> Iterable[tuple[str, str]] | None:
        """Those added since `stored_keys` was read, if it can tell that nothing else has changed."""
        return None

    def stored_keys(self) -> Iterable[tuple[str, str]]:
        """The id and the key of each."""
        raise NotImplementedError


class Remote(Source):
    """A decision about it waits for the network."""

    is_remote = True

    def remote_write(self, change: RemoteChange) -> RemoteWrite:
        raise NotImplementedError

    def wait_with(self, waiting: Callable[[], AbstractContextManager[None]]) -> None:
        """It makes each request inside one of these."""


class Logged(Source):
    """Its agent keeps transcripts. They are the evidence for `blame` and `recalls`."""

    def logs(self) -> Iterable[Log]:
        """Without reading them."""
        return ()

    def log_lines(self, name: str, start: int) -> Iterator[LogLine]:
        """Of one of those, from that position on. Bad input is passed over."""
        yield from ()


class Spoken(Source):
    """It knows what was said around a moment."""

    def events(self, moment: float, count: int) -> Iterator[Event]:
        """What was said around a moment: at least `count` turns on each side, if there are so many."""
        yield from ()

    def episode_blocks(self) -> list[Block]:
        """What to show under any episode."""
        return []


class Scrubbed(Source):
    """It has files besides its documents, which `scrub` must reach."""

    def scrubbed_folders(self) -> Sequence[tuple[str, Path]]:
        """Where `scrub` searches besides its documents, each with what a file there is called."""
        return ()

    def rewriting(self, path: Path) -> AbstractContextManager[object]:
        """Held while `scrub` rewrites any file."""
        return nullcontext()

    def why_locked(self, content: bytes) -> str:
        """If it is one of its files that only its own program can read."""
        return ""


class Loading(Source):
    """It can say what its agent loads."""

    def prompts(self, folder: Path) -> Iterator[tuple[Session, list[Load]]]:
        """For each of its agents, if that were started there: every file, in the order of loading."""
        raise NotImplementedError

    def watches(self, path: Path) -> bool:
        """Of an instruction file or a skill."""
        raise NotImplementedError

    def common_files(self) -> Iterator[tuple[DocumentStore, str]]:
        """For each of its agents, a file that lasts and is given wherever it works. It need not exist yet."""
        raise NotImplementedError


class Recalling(Source):
    """Its agent can be given the records that are accepted here."""

    def recipients(self) -> list[str]:
        """The agents that are, as things are set up now."""
        raise NotImplementedError
