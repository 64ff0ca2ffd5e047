"""Sorting a note's lines under the labels and headings that it uses."""

import re
import textwrap
from dataclasses import dataclass, field
from itertools import dropwhile, groupby, pairwise

from reclaw_tui.capture.shell import (
    BULLET,
    blocks,
    fence_language,
    is_command,
    script_commands,
    without_prompt,
)
from reclaw_tui.text.lines import indentation

_LABELS = {
    "category": "category type kind",
    "summary": "summary tasksummary task title",
    "details": "details detail description context notes note",
    "symptom": "failuresymptom symptom symptoms problem error whathappened whatbroke",
    "cause": "rootcause cause whyithappened",
    "fix": "fix resolution worked workingfix solution thefix remediation whatfixedit"
    " howwefixedit howifixedit howitwasfixed",
    "commands": "commands command commandsinvolved",
    "files": "files file filesinvolved",
    "tools": "tools tool toolsinvolved",
    "session": "sessionid session",
    "channel": "channelid channel",
    "trust": "trustclass trust",
    "confidence": "confidence",
}
_FIELD_OF = {label: name for name, labels in _LABELS.items() for label in labels.split()}
_LISTS = ("commands", "files", "tools")
_ONE_LINE = ("category", "summary", "session", "channel", "trust", "confidence")
# What stands under no label.
PROSE = "prose"

_LABELLED = re.compile(r"(?:[-*+•] +)?([*_]{0,2})([A-Za-z][A-Za-z _-]{1,24}?)[*_]{0,2}\s?[:：](.*)")
_HEADING = re.compile(r"#{1,6}\s+(\S.*)|\*\*([^*]+)\*\*")
_RULE = re.compile(r"-{3,}|={3,}|\*{3,}")
_SETTING = re.compile(r"[a-z][\w.-]*:(?: |$)| +\S|[-#] ")
_PARENT = re.compile(r" *[a-z][\w.-]*:")
_SENTENCE = re.compile(r"[A-Z][a-z]* .*[.!?]|[A-Z][A-Za-z ]{1,24}: .*")


@dataclass
class _Section:
    name: str
    lines: list[str] = field(default_factory=list)
    # Under a heading, only another heading or a new label ends it.
    headed: bool = False


def read_fields(text: str) -> dict[str, list[str]]:
    """The values of each field that the note has: its paragraphs, or the items of a list."""
    fields: dict[str, list[str]] = {}
    for section in _sections(_with_plain_headings(textwrap.dedent(text).split("\n"))):
        if section.name in _LISTS:
            values, rest = _items(section)
        elif section.name in _ONE_LINE:
            values, rest = _first_line(section)
        else:
            values, rest = [_paragraphs(section.lines)], []
        for name, found in ((section.name, values), (PROSE, [_paragraphs(["", *rest])])):
            if any(found):
                fields.setdefault(name, []).extend(filter(None, found))
    return fields


def _with_plain_headings(lines: list[str]) -> list[str]:
    """Underlined headings as `#` ones, without rules or the marks around front matter."""
    plain: list[str] = []
    fenced = False
    for line in map(str.rstrip, lines):
        fenced ^= fence_language(line) is not None
        if fenced or not _RULE.fullmatch(line):
            plain.append(line)
        elif plain and plain[-1] and (line[0] == "=" or _field_named(plain[-1])):
            plain[-1] = f"# {plain[-1]}"
        else:
            plain.append("")
    return plain


def _field_named(label: str) -> str | None:
    return _FIELD_OF.get(re.sub(r"[\s_*:-]", "", label).lower())


def _label(line: str) -> tuple[str, str] | None:
    match = _LABELLED.fullmatch(line)
    if not match or not (name := _field_named(match[2])) or match[3].startswith("//"):
        return None
    value = match[3].removeprefix(match[1]).strip()
    # YAML's way to say that the value follows.
    return name, "" if value in ("|", ">", "|-", ">-") else value


def _sections(lines: list[str]) -> list[_Section]:
    sections = [_Section(PROSE)]
    seen: set[str] = set()
    fenced, settings = False, _settings_lines(lines)
    for number, line in enumerate(lines):
        fenced ^= fence_language(line) is not None
        if opened := None if fenced or number in settings else _opening(line, sections[-1], seen):
            sections.append(opened)
            seen.add(opened.name)
        else:
            sections[-1].lines.append(line)
    if "summary" not in seen:
        _take_title(sections)
    return sections


def _settings_lines(lines: list[str]) -> set[int]:
    """The lines of pasted YAML, where `kind:` or `channel:` is none of our labels.

    It is a run of lower-case keys, one of which has keys under it and is not ours.
    """
    found: set[int] = set()
    for is_setting, group in groupby(range(len(lines)), lambda number: bool(_SETTING.match(lines[number]))):
        run = list(group)
        if is_setting and any(_is_parent(lines[number], lines[below]) for number, below in pairwise(run)):
            # A note in lower case may go straight from its own labels into the YAML.
            found.update(dropwhile(lambda number: _is_only_ours(lines[number]), run))
    return found


def _is_parent(line: str, below: str) -> bool:
    deeper = len(indentation(below)) > len(indentation(line))
    return deeper and bool(_PARENT.fullmatch(line)) and not _label(line.strip())


def _is_only_ours(line: str) -> bool:
    return line.startswith("# ") or (bool(_label(line)) and not line.startswith(("kind:", "type:")))


def _opening(line: str, current: _Section, seen: set[str]) -> _Section | None:
    """The section that this line starts, if it starts one."""
    indented = line.startswith(("  ", "\t"))
    # Ragged labels follow one another directly. After prose or a gap, an indented line is a block's.
    ragged = len(current.lines) == 1 if current.name in _ONE_LINE else not seen and not any(current.lines)
    if indented and not ragged:
        return None
    # A label that was copied from a terminal may come in colour.
    bare = re.sub(r"\x1b\[[\d;]*m", "", line).strip() if line.startswith("\x1b") else line.strip()
    heading = _HEADING.fullmatch(bare)
    words = (heading[1] or heading[2]).removesuffix(" ##").strip() if heading else bare
    name, value = _label(words) or (heading and _field_named(words), "")
    if not name:
        is_comment = current.name == "commands" and line.startswith("# ") and not current.headed
        nested = line.startswith(("###", "**")) and current.name not in (PROSE, *_ONE_LINE, *_LISTS)
        return _Section(PROSE, [line], headed=True) if heading and not (is_comment or nested) else None
    # A second "Error:" or "Type:" is part of what is being told, such as pasted output.
    if name in seen and name not in _LISTS and not heading:
        return _Section(PROSE, [line]) if current.name in (*_ONE_LINE, *_LISTS) else None
    if heading and value and name not in (*_ONE_LINE, *_LISTS) and not seen and line.startswith("# "):
        return _Section(PROSE, [line], headed=True)
    return _Section(name, [value], headed=bool(heading))


def _take_title(sections: list[_Section]) -> None:
    """A heading that comes before any other text is the summary."""
    for position, section in enumerate(sections):
        if section.name == PROSE and section.headed:
            title = section.lines.pop(0).strip("#* ")
            section.lines.insert(0, "")
            sections.insert(position, _Section("summary", [title]))
            return
        if section.name not in _ONE_LINE and any(section.lines):
            return


def _paragraphs(lines: list[str]) -> str:
    """A value's hanging lines lose their indent. A block that a gap or a colon sets apart keeps it."""
    first, *rest = lines or [""]
    body = "\n".join(rest)
    hanging = bool(rest and rest[0]) and not first.endswith(":") and not first.startswith((" ", "\t"))
    return "\n".join((first, textwrap.dedent(body) if hanging else body)).strip("\n")


def _first_line(section: _Section) -> tuple[list[str], list[str]]:
    lines = section.lines
    start = next((number for number, line in enumerate(lines) if line), len(lines))
    end = start + 1
    if section.name == "summary":
        while end < len(lines) and _carries_on(lines[end]):
            end += 1
    value = " ".join(line.strip() for line in lines[start:end])
    quoted = re.fullmatch(r"\"([^\"]*)\"|'([^']*)'", value)
    return [value[1:-1] if quoted else value], lines[end:]


def _carries_on(line: str) -> bool:
    indented = line[:1].isspace() and not re.match(r"\s+[a-z][\w.-]*:(?: |$)", line)
    wrapped = indented or (line[:1].islower() and not re.match(r"[\w -]{1,24}: ", line))
    return wrapped and not re.match(BULLET, line) and fence_language(line) is None


def _items(section: _Section) -> tuple[list[str], list[str]]:
    """The items of a list, and the lines among them that are prose."""
    inline, *lines = section.lines
    items, prose = _split(inline, section.name), []
    if inline.endswith("\\"):
        items, lines = [], [inline, *lines]
    # Whether a gap has ended the list, and whether prose has come since.
    ended = left = False
    for language, body in blocks(re.sub(r"\\\n[ \t]*", "", "\n".join(lines)).split("\n")):
        if language is not None:
            items += script_commands(body)
        elif (line := body[0]).startswith((" ", "\t")) and left:
            prose.append(line)
            # Such as the commands for a second host.
            items += [without_prompt(line)] if section.name == "commands" and is_command(line) else []
        elif bullet := re.match(BULLET, line):
            item, remark = _bulleted(line[bullet.end() :], section.name)
            items += item
            prose += remark
        elif not line:
            ended = bool(items) and not section.headed
            prose.append(line)
        elif not line[0].isspace() and (ended or line.endswith(":") or _SENTENCE.fullmatch(line)):
            left = ended
            prose.append(line)
        elif not line.lstrip().startswith("#"):
            one_command = section.name == "commands" and not line.strip().startswith("`")
            items += [without_prompt(line)] if one_command else _split(line, section.name)
    return items, prose


def _bulleted(text: str, name: str) -> tuple[list[str], list[str]]:
    """A bullet's items. One that also explains its code is kept whole as prose too."""
    if code := re.findall(r"`([^`]+)`", text) if name != "commands" or text.startswith("`") else []:
        explained = re.search(r"\w", re.sub(r"`[^`]+`", "", text))
        return list(map(without_prompt, code)), [f"- {text}"] if explained else []
    return [without_prompt(text)] if name == "commands" else _split(text, name), []


def _split(text: str, name: str) -> list[str]:
    """At commas outside quotes and brackets. In a command, as in `ps -o pid,cmd`, a space must follow."""
    text = text.strip()
    if text.startswith("[") and text.endswith("]") and not text.startswith(("[ ", "[[", "[REDACTED")):
        text = text[1:-1]
    # No command starts with an option or a program in quotes: that comma is the one of `cut -d, -f1`.
    comma = r"""(?<! -F),(?=[\s`]|$)(?!\s+(?:-|['"][{/]))""" if name == "commands" else "[,，、]"
    grouped = r"`[^`]*`|\"[^\"]*\"|'[^']*'|\([^()]*\)|\{[^{}]*\}"
    cuts = [found.start() for found in re.finditer(f"{grouped}|({comma})", text) if found[1]]
    parts = (text[start + 1 : end].strip() for start, end in zip([-1, *cuts], [*cuts, None], strict=True))
    return [without_prompt(re.sub(r"\A([`\"'])((?:(?!\1).)*)\1\Z", r"\2", part)) for part in parts if part]
