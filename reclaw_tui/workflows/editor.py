"""Editing a form in the operator's own editor."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.model.errors import Refused, Unreadable, UsageError
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.storage.disk.files import cause_of, read
from reclaw_tui.text.decoding import decode
from reclaw_tui.text.phrases import listed
from reclaw_tui.text.safe import one_line, visible

_HEADING = re.compile(r"=== *(\w+) *===.*")
# Stored text that looks like a heading is written with one more backslash before it.
_ESCAPABLE = re.compile(r"^(\\*===)", re.MULTILINE)
_ESCAPED = re.compile(r"^\\(\\*===)", re.MULTILINE)


class Edited(NamedTuple):
    # The fields that differ from the form's, as the editor last wrote them. None for an emptied file.
    values: Values | None
    # The editor ended well. If not, it may have lost its terminal.
    finished: bool


def as_document(form: Form, values: Values) -> str:
    parts = [f"# {one_line(form.title)}\n# Save and quit to {form.verb}. Empty the file to cancel."]
    for field in form.fields:
        text = _ESCAPABLE.sub(r"\\\1", visible(values.get(field.label, field.value)))
        parts.append(f"=== {field.label} ===" + (f" {field.hint}" if field.hint else "") + f"\n{text}")
    return "\n\n".join(parts) + "\n"


def from_document(form: Form, document: str) -> dict[str, str] | None:
    """The fields that differ from the form's, or None for a cancelled edit."""
    fields = {field.label.casefold(): field for field in form.fields}
    found: dict[str, list[str]] = {}
    lines: list[str] = []
    for number, line in enumerate(re.split(r"\r\n|\r|\n", document), 1):
        if heading := _HEADING.fullmatch(line):
            if heading[1].casefold() not in fields:
                raise UsageError(
                    f"Line {number}: there is no field {heading[1]}; use {listed(fields, 'or')}."
                )
            lines = found.setdefault(heading[1].casefold(), [])
        elif found:
            lines.append(line)
        elif line.strip() and not line.startswith("#"):
            raise UsageError(f"Line {number} stands before the first === heading ===.")
    texts = ((fields[name], _ESCAPED.sub(r"\1", "\n".join(lines)).strip()) for name, lines in found.items())
    return (
        {field.label: text for field, text in texts if text != visible(field.value).strip()}
        if found
        else None
    )


def _command() -> list[str]:
    named = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    try:
        command = shlex.split(named or next(filter(shutil.which, ("editor", "nano", "vi")), ""))
    except ValueError as error:
        raise Refused(f"Cannot read the editor command {named!r}: {error}.") from None
    if not command:
        raise Refused("No editor was found; set VISUAL or EDITOR.")
    return command


def _wait_for(command: list[str]) -> int:
    # The editor shares our terminal, and its ctrl+c is not for us.
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.run(command, check=False).returncode
    finally:
        signal.signal(signal.SIGINT, previous)


def _saved(path: Path) -> str:
    if (content := read(path, follow_links=True)) is None:
        raise Unreadable("The editor removed its file")
    return decode(content)


def edit_copy(content: bytes, suffix: str) -> tuple[Path, bool]:
    """The private file that the editor was given, and whether that ended well. The caller removes it."""
    command = _command()
    try:
        descriptor, name = tempfile.mkstemp(prefix="reclaw-", suffix=suffix)
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
    except OSError as error:
        raise Refused(f"Cannot write a file for the editor: {cause_of(error)}.") from None
    try:
        return Path(name), _wait_for([*command, name]) == 0
    except OSError as error:
        Path(name).unlink()
        raise Refused(f"Cannot run the editor {command[0]}: {cause_of(error)}.") from None


def run_editor(form: Form, values: Values) -> Edited:
    """The file is removed once its text is safely back with us."""
    path, finished = edit_copy(as_document(form, values).encode(), ".txt")
    try:
        edited = from_document(form, _saved(path))
    except (UsageError, Unreadable, ValueError) as error:
        raise Refused(f"{str(error).rstrip('.')}. Your text is kept in {path}.") from None
    path.unlink(missing_ok=True)
    return Edited(edited, finished)
