"""What the flags before the command say, and the stores that they lead to."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reclaw_tui.cli.output import tell, with_progress
from reclaw_tui.model.audience import Audience
from reclaw_tui.model.errors import UsageError
from reclaw_tui.storage.discovery.places import Places, exists
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.settings import Settings, load_settings

if TYPE_CHECKING:
    from reclaw_tui.recall.answers import Answers
    from reclaw_tui.review.backend import Backend
    from reclaw_tui.workflows.recalling.recaller import Recaller


@dataclass
class Invocation:
    state_dir: Path | None = None
    store: Path | None = None
    memory_dir: Path | None = None
    read_only: bool = False
    omegaclaw: Path | None = None
    workspaces: tuple[Path, ...] = ()
    # Who reads the output. Only `slash` sets it.
    audience: Audience = field(default_factory=Audience)
    _opened: list["Backend | Recaller"] = field(default_factory=list)

    @cached_property
    def places(self) -> Places:
        # Checked here and not by click, so that a hook can fail open.
        folders = [
            ("state-dir", self.state_dir),
            ("memory-dir", self.memory_dir),
            ("omegaclaw", self.omegaclaw),
        ]
        for flag, path in (*folders, *(("workspace", path) for path in self.workspaces)):
            if path and not (exists(path) and path.is_dir()):
                raise UsageError(f"--{flag}: there is no folder {path}, or you may not look there.")
        return discover(self.state_dir, self.store, self.memory_dir, self.omegaclaw, self.workspaces)

    @cached_property
    def settings(self) -> Settings:
        return load_settings()

    def unopened_backend(self) -> "Backend":
        from reclaw_tui.review.backend import Backend

        self._opened.append(backend := Backend(self.places, self.settings, read_only=self.read_only))
        return backend

    def recovered_backend(self) -> "Backend":
        from reclaw_tui.workflows.opening import start

        backend = self.unopened_backend()
        for notice in start(backend):
            tell(notice)
        return backend

    @cached_property
    def backend(self) -> "Backend":
        """Recovered, and up to date with the stores."""
        backend = self.recovered_backend()
        with_progress(backend.refresh())
        return backend

    @cached_property
    def checked(self) -> "Backend":
        """With the flags that go by the transcripts and by the code too."""
        with_progress(self.backend.check_truth())
        return self.backend

    @cached_property
    def reader(self) -> "Backend":
        """Recovered, and able to search. Its flags and queues may be behind."""
        backend = self.recovered_backend()
        with_progress(backend.read())
        return backend

    @cached_property
    def answers(self) -> "Answers":
        """From the notes too, if there are any."""
        if not (self.places.workspaces or self.places.agents or any(map(exists, self.places.notes))):
            return self.recaller.answers
        return self.reader.answers

    @cached_property
    def recaller(self) -> "Recaller":
        """With its index up to date."""
        from reclaw_tui.storage.merging.gathering import gather
        from reclaw_tui.workflows.recalling.recaller import Recaller, lessons_waiting

        recaller = Recaller(self.places, self.settings, read_only=self.read_only)
        self._opened.append(recaller)
        if lessons_waiting(recaller.stores) or self.places.former:
            self.recovered_backend()
        else:
            for notice in (*gather(recaller.stores), *self.places.warnings):
                tell(notice)
        with_progress(recaller.index.follow())
        return recaller

    def close(self) -> None:
        for opened in self._opened:
            opened.close()


pass_invocation = click.make_pass_decorator(Invocation)
