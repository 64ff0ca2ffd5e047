"""The versions of one file that reclaw saw, each with its writer."""

from itertools import islice, pairwise
from typing import NamedTuple

from reclaw_tui.model.detail import Block, section
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.items import File
from reclaw_tui.model.texts import ABSENT
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.entries.kinds.diff import diff_lines
from reclaw_tui.review.entries.texts.difference import Difference
from reclaw_tui.review.entries.versions import Seen, versions_of, words_of
from reclaw_tui.review.tracing.entry_versions import by_whom
from reclaw_tui.text.diff import differing
from reclaw_tui.text.secrets.finding import redact
from reclaw_tui.workflows.past.choosing import location_of
from reclaw_tui.workflows.past.differences import FileDiff

_MOST_LISTED, _MOST_LINES = 200, 400
# So many of a version's new entries are sought in the transcripts.
_SOUGHT = 3


class FileVersion(NamedTuple):
    at: float
    writer: str
    # From the version before it.
    diff: FileDiff
    # In blocks.
    added: int
    removed: int


def versions_of_file(backend: Backend, file: File) -> list[FileVersion]:
    """The newest first. Call it with the transcripts read and the lock held."""
    tracked, location = backend.queues.entries.tracked(*file), location_of(backend, file)
    try:
        seen = [Seen(ABSENT, 0.0, 0), *versions_of(backend.stores.files, tracked.file.id)][
            -_MOST_LISTED - 1 :
        ]
    except Unreadable as error:
        raise Refused(f"Cannot list the versions of {location}: {error}.") from None

    def writer(new: Seen, added: list[int]) -> str:
        if step := new.writer and backend.journal.history.step_of(new.writer):
            return f"{by_whom(step.actor)}, {step.action}"
        for place in added[:_SOUGHT]:
            words = redact(words_of(tracked, new.text.blocks[place]), backend.rules.secret)
            if writes := [one for one in backend.traces.index.writes(*file, words) if one.at <= new.at]:
                return f"agent:{tracked.store.owner}, session {writes[-1].session[:8]}"
        is_first = new is seen[1] and any(block.first_look for block in new.text.blocks)
        return "there at the first look" if is_first else "outside reclaw"

    found = []
    for old, new in pairwise(seen):
        stretches = list(
            differing(*([block.text.strip() for block in one.text.blocks] for one in (old, new)))
        )
        added, removed = ([place for both in stretches for place in both[side]] for side in (1, 0))
        diff = FileDiff(location, tracked, old.text, new.text)
        found.append(FileVersion(new.at, writer(new, added), diff, len(added), len(removed)))
    return found[::-1]


def diff_blocks(diff: FileDiff, label: str = "") -> list[Block]:
    form = diff.tracked.form
    difference = Difference(form, form.parsed(diff.old), form.parsed(diff.new))
    lines = list(islice(diff_lines(difference, difference.changes, lambda _: ()), _MOST_LINES + 1))
    fate = "It is deleted." if not diff.new.blocks else "" if lines else "Only its spacing differs."
    return section(
        label, fate, *lines[:_MOST_LINES], "There is more: see reclaw diff." * (len(lines) > _MOST_LINES)
    )
