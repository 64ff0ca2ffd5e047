"""What is special about a draft that came from a channel."""

from reclaw_tui.model.changes import Change, FileChange
from reclaw_tui.model.clock import local, now, parse_time
from reclaw_tui.model.detail import Block, Line, section
from reclaw_tui.model.records import OWN_LINE, Draft, Record
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.dates import without_stamps
from reclaw_tui.text.phrases import listed
from reclaw_tui.text.safe import collapse


def origin_blocks(stores: Stores, draft: Draft) -> list[Block]:
    """Its channel, its speaker, the messages around it, and which notes accepting it would add to."""
    if (origin := draft.origin) is None:
        return []
    moment = parse_time(origin.said_at)
    label = (
        f"Said on {origin.channel}",
        origin.chat and f" in {origin.chat}",
        origin.speaker and f" by {origin.speaker}",
        f" to {origin.agent}" if len(stores.notes) > 1 else "",
        f", {local(moment)}" if moment else "",
    )
    lines = (
        Line(line.removeprefix(OWN_LINE), ">") if line.startswith(OWN_LINE) else Line(line, " ", "muted")
        for line in draft.excerpt.splitlines()
    )
    shown = section("".join(label), *lines) or section("", "".join(label))
    if draft.status != "pending":
        return shown
    paths, caveat = _plan(stores, draft, "is")
    added = f"Accepting adds it to {listed(paths)}." if paths else ""
    return shown + section("Notes", added, Line(caveat, tone="warning") if caveat else "")


def note_changes(stores: Stores, draft: Draft) -> tuple[list[Change], str]:
    """What accepting it adds to the agent's notes, and what to tell the operator about that."""
    origin, record = draft.origin, draft.content
    if origin is None or not isinstance(record, Record):
        return [], ""
    paths, caveat = _plan(stores, draft, "was")
    text = _item(record, draft.excerpt)
    changes: list[Change] = []
    for path in paths:
        notes = stores.notes[origin.agent]
        before = stores.writers[notes.name].read(path)
        if (after := notes.with_item(path, before, origin.channel, text, now())) != before:
            changes.append(FileChange(notes.name, path, before, after))
    noted = f"Noted in {listed(paths)}." if paths else ""
    return changes, f"{noted} {caveat}".strip()


def _plan(stores: Stores, draft: Draft, tense: str) -> tuple[list[str], str]:
    assert draft.origin is not None
    if (notes := stores.notes.get(draft.origin.agent)) is None:
        return (
            [],
            f"No note {tense} written: the workspace of the agent {draft.origin.agent} is not known here.",
        )
    paths, spared = notes.destinations(now(), lasting=draft.origin.lasting)
    return paths, " ".join(f"{path} {tense} left alone: {why}." for path, why in spared.items())


def _item(record: Record, excerpt: str) -> str:
    """The two fields start out the same, so where they differ, the one that was edited is meant."""
    summary, details = collapse(record.summary), collapse(record.details)
    as_said = without_stamps(details).rsplit(" (", 1)[0].casefold() in collapse(excerpt).casefold()
    retitled = summary and not details.startswith(summary.removesuffix("…"))
    return summary if not details or (as_said and retitled) else details
