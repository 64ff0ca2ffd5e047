"""From a note, as a person writes it, to a draft."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from reclaw_tui.capture.keywords import infer_category
from reclaw_tui.capture.note_fields import PROSE, read_fields
from reclaw_tui.capture.shell import BULLET, blocks, fence_language, fenced_commands
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.records import CATEGORIES, Draft, Record
from reclaw_tui.storage.disk.json_files import share_of
from reclaw_tui.storage.totalreclaw.drafts import new_draft_id
from reclaw_tui.text.phrases import quoted
from reclaw_tui.text.safe import shorten, well_formed
from reclaw_tui.text.secrets.finding import redact
from reclaw_tui.text.union import distinct

_TOLD = {"symptom": "Failure symptom", "cause": "Root cause", "fix": "Fix"}
_CATEGORY_NAMES = {
    **{name.replace("_", ""): name for name in CATEGORIES},
    **dict.fromkeys(("fix", "failure", "bug", "bugfix"), "failure_fix"),
    **dict.fromkeys(("env", "environment"), "environment_state"),
}


class Note(NamedTuple):
    draft: Draft
    record: Record
    # Whether the note names its category itself.
    declared: bool


def parse_note(text: str, source: str, extra: Sequence[re.Pattern[str]] = ()) -> Note:
    """Nothing in the result holds a secret. Raises Unreadable if the note says nothing."""
    written = re.sub(r"\r\n?", "\n", well_formed(text)).replace("\ufeff", "").replace("\xa0", " ")
    text = redact(written, extra)
    fields = read_fields(text)
    first = {name: values[0] for name, values in fields.items()}
    notes = ["Secrets were redacted."] if text != written else []

    declared = _CATEGORY_NAMES.get(re.sub(r"[\W_]", "", first.get("category", "")).lower())
    confidence = _confidence(first.get("confidence", "0.5"))
    trust = re.sub(r"[\s-]+", "_", first.get("trust", "manual").lower())
    # A line such as `Type: gp3` only looks like one of our fields.
    understood = {"category": declared, "confidence": confidence is not None, "trust": trust.count("_") < 2}
    mistaken = [first[name] for name, ok in understood.items() if name in first and not ok]
    told = _details(fields)
    endings, placed = tuple(f": {value}" for value in mistaken), set(map(str.strip, told.split("\n")))
    kept = [
        line for line in map(str.strip, text.split("\n")) if line.endswith(endings) and line not in placed
    ]
    # The list of commands holds each once, and a procedure may need one twice.
    steps = fields.get("commands", [])
    kept += ["Commands, in order:", *steps] if len(set(steps)) < len(steps) else []

    details = "\n".join(filter(None, (told, *kept)))
    commands = distinct((*fields.get("commands", ()), *fenced_commands(details)))
    if not (summary := first.get("summary", "")):
        opening = next((first[name] for name in (PROSE, "details", *_TOLD) if name in first), "")
        summary = shorten(_first_paragraph(opening) or next(iter(commands), details), 180)
        notes.append("Summary was inferred from the first paragraph.")
    if not summary:
        raise Unreadable("it has neither a summary nor details" if text.strip() else "it is empty")
    if "details" not in fields:
        notes.append("Details were derived from the capture text.")

    category = declared or infer_category(text)
    if not declared:
        unknown = f", since {quoted(first['category'])} is not one" if "category" in first else ""
        notes.append(f"Category was inferred as {category}{unknown}.")
    if confidence is None:
        notes.append(f"Confidence is 0.5, since {quoted(first['confidence'])} is not a number.")

    record = Record(
        category=category,
        summary=summary,
        details=details or summary,
        commands=commands,
        files=distinct(fields.get("files", ())),
        tools=distinct(fields.get("tools", ())),
        source=redact(well_formed(source), extra),
        session_id=first.get("session", ""),
        channel_id=first.get("channel", ""),
        trust=trust if understood["trust"] else "manual",
        confidence=0.5 if confidence is None else confidence,
    )
    draft = Draft(
        new_draft_id(), record, created_at=iso(now()), excerpt=shorten(text, 500), notes=tuple(notes)
    )
    return Note(draft, record, bool(declared))


def _details(fields: dict[str, list[str]]) -> str:
    parts = [*fields.get("details", ())]
    for name, label in _TOLD.items():
        if value := "\n".join(fields.get(name, ())):
            is_block = (
                re.match(rf"\s|{BULLET}", value) or fence_language(value.partition("\n")[0]) is not None
            )
            parts.append(label + (":\n" if is_block else ": ") + value)
    for prose in fields.get(PROSE, ()):
        # Without a gap, an indented block would read as part of the field above it.
        parts.append(f"\n{prose}" if parts and prose[0].isspace() else prose)
    return "\n".join(parts)


def _first_paragraph(text: str) -> str:
    lines = (body[0] if language is None else "" for language, body in blocks(text.split("\n")))
    prose = "\n".join(re.sub(rf"\A(?:{BULLET}|#+ )", "", line) for line in lines)
    return prose.strip().partition("\n\n")[0]


def _confidence(text: str) -> float | None:
    if not (number := re.match(r"([-+]?\d{0,9}[.,]?\d{1,20})\s*(%?)", text)):
        return None
    return share_of(float(number[1].replace(",", ".")) / (100 if number[2] else 1), 0.5)
