"""Our record of what the hook and the tools gave an agent: a file for each day, and a line for each time.

A line is added in one write and under no lock, so that recording never waits for the agent or holds it up.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.clock import DAY, iso, now
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.json_lines import dump_line
from reclaw_tui.storage.settings import Settings

HOOK, TOOL = "hook", "tool"


class RecallLog:
    def __init__(self, places: Places, settings: Settings) -> None:
        # A scrub searches everything in the folder of the buffers.
        self.folder = places.buffers.path / "reclaw-recalls"
        self._settings = settings

    @property
    def oldest(self) -> float:
        """What is older is no longer kept."""
        return now() - self._settings.span("recalls.keep_for")

    def days(self) -> list[Path]:
        return sorted(self.folder.glob("????-??-??.jsonl"))

    def add(
        self,
        by: str,
        session: str,
        prompt: str,
        items: Sequence[tuple[str, str]],
        block: str = "",
        at: float = 0.0,
    ) -> None:
        """Each item is its source and its id. Raises OSError."""
        path = self.folder / f"{iso(at := at or now())[:10]}.jsonl"
        if not path.exists():
            self.prune()
        line = {
            "at": iso(at),
            "by": by,
            "session": session,
            "prompt": prompt,
            "items": items,
            "block": block,
        }
        files.append(path, dump_line(line))

    def prune(self) -> None:
        with suppress(OSError):
            for path in self.days():
                if path.stem <= iso(max(self.oldest - DAY, 0))[:10]:
                    path.unlink()
