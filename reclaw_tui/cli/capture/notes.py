"""`reclaw capture`."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from reclaw_tui.capture.note_bytes import decode_note
from reclaw_tui.cli.capture.reading import STDIN, read_input, require_writable
from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.items import full_json
from reclaw_tui.cli.output import json_option, print_json, say, tell
from reclaw_tui.cli.review.deciding import decide
from reclaw_tui.model.errors import Refused, Unreadable, UsageError
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.text.phrases import listed, quoted
from reclaw_tui.workflows.capturing import ThinProcedure, capture_note


@click.command()
@click.argument("words", metavar="[TEXT]", nargs=-1)
@click.option("--file", "path", metavar="FILE", help="Read the note from a file of up to 1 MiB.")
@click.option("--stdin", is_flag=True, help="Take the note from TEXT, or else from standard input.")
@click.option("--accept", "draft_id", metavar="ID", help="Accept a draft that was captured earlier.")
@click.option("--force", is_flag=True, help="Accept a flagged draft, or capture a thin procedure.")
@json_option
@pass_invocation
def capture(
    invocation: Invocation,
    words: Sequence[str],
    path: str | None,
    stdin: bool,
    draft_id: str | None,
    force: bool,
    as_json: bool,
) -> None:
    """Make a pending draft of a note, with its secrets redacted.

    A note is plain words, or fields under labels or Markdown headings: Category, Summary, Details,
    Symptom, Root cause, Fix, Commands, Files, Tools, Session, Channel, Trust and Confidence.
    """
    if [path is not None, stdin or bool(words), draft_id is not None].count(True) != 1:
        raise UsageError("capture needs exactly one of --file FILE, --stdin [TEXT] and --accept ID.")
    if draft_id is not None:
        decide(invocation, "accept", [draft_id], Options(force=force), as_json)
        return
    require_writable(invocation)
    source = "stdin" if path in (None, STDIN) else str(Path(str(path)).expanduser().absolute())
    text, backend = _note(words, STDIN if path is None else path, source), invocation.backend
    try:
        item = capture_note(backend, text, source, force=force)
    except ThinProcedure as error:
        raise Refused(f"{error} Add --force to insist.") from None
    facts = full_json(backend, item)
    if as_json:
        print_json(facts)
        return
    flagged = f" It is flagged {listed(item.flags)}." if item.flags else ""
    say(f"{item.id}: Captured {quoted(item.title)} as a pending {item.category} draft.{flagged}")
    for note in notes if isinstance(notes := facts["notes"], tuple) else ():
        tell(note)


def _note(words: Sequence[str], name: str, source: str) -> str:
    try:
        typed = words and tuple(words) != (STDIN,)
        text, guess = decode_note(os.fsencode(" ".join(words)) if typed else read_input(name))
    except Unreadable as error:
        raise Refused(f"Cannot capture the note from {source}: {error}.") from None
    if guess:
        tell(f"The note is not UTF-8, and was read as {guess}.")
    return text
