"""Making files what they were, as one decision."""

from collections.abc import Sequence
from functools import partial

from reclaw_tui.model.changes import Decision
from reclaw_tui.model.clock import local
from reclaw_tui.model.entries import Entry
from reclaw_tui.model.errors import Refused, Stale
from reclaw_tui.model.flags import DANGEROUS
from reclaw_tui.model.items import File
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.deciding.decisions import Plan
from reclaw_tui.review.deciding.outcome import Job
from reclaw_tui.review.entries.flags import concerns_of
from reclaw_tui.text.phrases import counted
from reclaw_tui.workflows.past.differences import FileDiff, diffs_since


def rewinds_to(backend: Backend, files: Sequence[File], moment: float) -> list[FileDiff]:
    """What would change. Raises Refused if nothing had been seen by then."""
    if (first := backend.stores.files.first_seen()) is None or moment < first:
        since = "" if first is None else f" The first that it saw is of {local(first)}."
        raise Refused(f"reclaw has no version as old as {local(moment)}.{since}")
    return [one._replace(old=one.new, new=one.old) for one in diffs_since(backend, files, moment)]


def rewinding(backend: Backend, diffs: Sequence[FileDiff], moment: float, reason: str = "") -> Job:
    """It covers what was shown. Whatever dangerous text it brings back waits in Changes."""
    where = diffs[0].tracked.document.path if len(diffs) == 1 else counted(len(diffs), "file")
    title = f"{where} to {local(moment)}"

    def is_dangerous(loaded: bool, entry: Entry) -> bool:
        concerns = concerns_of(backend.queues.flagger, entry, loaded)
        return any(one.flag in DANGEROUS for one in concerns)

    def decide() -> Decision:
        edits = backend.queues.entries.edits()
        for _, shown, old, new in diffs:
            edit = edits.of(shown.store.key, shown.document.path)
            if edit.tracked.current.text.data != old.data:
                raise Stale(f"{shown.document.path} has changed since it was shown.")
            edit.become(
                new.data, [edit.tracked.form.parsed(new)], partial(is_dangerous, shown.document.loaded)
            )
        return Decision("rewind", title, (), tuple(edits.changes()))

    return backend.decisions.apply("rewind", [Plan("", title, decide)], reason)
