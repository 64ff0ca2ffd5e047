"""What is said about an item, as blocks of plain text that the console and `show` lay out."""

from dataclasses import dataclass

from reclaw_tui.model.entries import PromptUse
from reclaw_tui.text.diff import Span


@dataclass(frozen=True, slots=True)
class Heading:
    title: str
    facts: tuple[str, ...] = ()
    # Of the file that holds it, if that is in every prompt.
    use: PromptUse | None = None


@dataclass(frozen=True, slots=True)
class Line:
    """Text that wraps under its own start, after a short lead such as `1.` or `$`."""

    text: str
    lead: str = ""
    # One of the console's styles: muted, command, good, warning or danger.
    tone: str = ""
    marks: tuple[Span, ...] = ()
    indent: int = 0
    # It is cut at the edge, and does not wrap.
    one_line: bool = False
    # If it is not the text's.
    lead_tone: str = ""


@dataclass(frozen=True, slots=True)
class Section:
    label: str
    lines: tuple[Line, ...]
    # It only puts what is above in another form. The console leaves it out.
    restates: bool = False


@dataclass(frozen=True, slots=True)
class Alert:
    """Something wrong with the item, and the text that shows it."""

    message: str
    lines: tuple[Line, ...] = ()
    tone: str = "warning"


@dataclass(frozen=True, slots=True)
class SideBySide:
    left: Section
    right: Section


Block = Heading | Section | Alert | SideBySide


def section(label: str, *lines: Line | str, restates: bool = False) -> list[Block]:
    """A section, or nothing when it would be empty."""
    kept = tuple(Line(line) if isinstance(line, str) else line for line in lines if line)
    return [Section(label, kept, restates)] if kept else []
