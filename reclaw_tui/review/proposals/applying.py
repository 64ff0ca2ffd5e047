"""What accepting a proposal does to the file that it is about."""

from reclaw_tui.model.changes import Decision
from reclaw_tui.model.entries import Lines
from reclaw_tui.model.errors import Refused
from reclaw_tui.review.entries.index import EntryIndex
from reclaw_tui.review.entries.texts.ids import key_of
from reclaw_tui.review.proposals.folder import Proposal
from reclaw_tui.text.lines import indentation
from reclaw_tui.text.safe import collapse, visible

_HAS_CHILDREN = "It has entries under it, which would lose their place."


def _start_in(lines: Lines, sought: list[str], near: int) -> int | None:
    starts = (n for n in range(len(lines)) if list(lines[n : n + len(sought)]) == sought)
    return min(starts, key=lambda n: abs(n - near), default=None)


def has_evidence(index: EntryIndex, proposal: Proposal) -> bool:
    """Raises Refused if its file cannot be read."""
    if not proposal.evidence_entry:
        return True
    text = index.tracked(proposal.evidence_folder, proposal.evidence_path).current
    place = text.places.get(proposal.evidence_entry)
    # It was kept with its secrets redacted.
    pieces = proposal.evidence.split("[REDACTED]")
    return place is not None and all(collapse(one) in collapse(visible(text.body(place))) for one in pieces)


def applying(index: EntryIndex, proposal: Proposal) -> Decision:
    """Raises Refused if it does not apply."""
    place = proposal.folder, proposal.path
    edits, old = index.edits([place]), proposal.old.split("\n")
    file = edits.of(*place)
    text, subjects = file.tracked.current, (key_of(proposal.entry),)
    if proposal.entry not in text.places and not proposal.new:
        return Decision("forget", proposal.old, (), (), "It had left its file already.")
    entry = file.entry(proposal.entry) if proposal.entry in text.places else None
    if not entry or (start := _start_in(entry.lines, old, proposal.line - 1 - entry.start)) is None:
        raise Refused(f"That part of {proposal.path} has changed since, so this can only be rejected.")
    if proposal.kind == "repeated" and not has_evidence(index, proposal):
        raise Refused(f"Its copy in {proposal.evidence_path} has changed since, so it may be the only one.")
    above, below = entry.lines[:start], entry.lines[start + len(old) :]
    following = next(filter(str.strip, below), "")
    if not proposal.new and len(indentation(following)) > len(indentation(old[0])):
        raise Refused(_HAS_CHILDREN)
    if proposal.new:
        file.correct(proposal.entry, (*above, *proposal.new.split("\n"), *below))
    elif _says_more(entry.text, old) if file.tracked.document.is_one_entry else (above or below):
        is_apart = above and below and not above[-1].strip() and not below[0].strip()
        file.correct(proposal.entry, (*above, *below[bool(is_apart) :]))
    elif text.under(text.places[proposal.entry]):
        raise Refused(_HAS_CHILDREN)
    else:
        edits.remove(*place, proposal.entry)
        # What another entry says too is not forgotten.
        action = "merge" if proposal.kind == "repeated" else "forget"
        return Decision(action, proposal.old, subjects, tuple(edits.changes()))
    if len(file.texts()[0].entries) > len(text.entries):
        raise Refused("It would add an entry of its own.")
    return Decision("edit", proposal.new or proposal.old, subjects, tuple(edits.changes()))


def _says_more(text: str, lines: list[str]) -> bool:
    """Than these lines, and its headings."""
    own = set(map(str.strip, lines))
    return any(line.strip() not in (*own, "") and not line.startswith("#") for line in text.split("\n"))
