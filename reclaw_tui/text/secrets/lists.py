"""Passwords that only the title of their list, or of their column, names as such."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from reclaw_tui.text.diff import Span
from reclaw_tui.text.patterns import lazy
from reclaw_tui.text.secrets.values import could_be_a_password, is_string_of_words, is_unlike_a_word

_TITLE = lazy(
    r"(?i)\b(?:(?P<plain>pass(?:word|phrase|code)(?:s| list)|pws)|logins|credentials|creds|api keys)"
    r"(?: (?:for|of|on|to|in|at|i|we|s?he|they|used|tried)\b[^\n:.]{0,40}?| \([^)\n]{1,40}\))?"
    r"""(?:["']? ?[:=] ?[\[(](?=["'])|[*_]{0,2}(?::[*_]{0,2}| (?:are|were)\b:?)[ \t]*"""
    r"|[*_.]{0,2}[ \t]*(?=\r?$))"
)
_BULLET = r"[ \t]*(?:[-*+•]|\d{1,3}[.)])[ \t]+"
_ITEM = lazy(
    rf"(?:{_BULLET})?\s*(?:(?P<label>[^\n]{{1,60}}?)(?::\*{{0,2}}| ?=| [-–—→]| ->| is) +)?"
    r"(?P<user>[\w.@-]{1,64} / )?"
    r"""(?P<quote>["'`]?)(?P<value>[^\s"'`]{4,128}?)(?P=quote)(?: \([^)\n]{1,60}\))?[.,;]?\s*"""
)
_BETWEEN = lazy(r"[,;] (?:and |or )?| (?:and|or) ")
# Such a line is about the passwords, as in "rotation: quarterly".
_ABOUT_THEM = lazy(
    r"(?i)\b(?:policy|length|rotat\w+|expir\w+|stor\w+|kept|manager|location|where|owner|hash\w*|algorithm"
    r"|format|status|user(?:name)?|host|url|port|path|file|notes?|see|min\w*|max\w*|id)\W*$"
)
_COLUMN = lazy(
    r"(?i)\W*(?:\w+ )?(?:(?P<plain>pass(?:word|phrase|code)|pwd?)|pass|secret(?: key)?|api (?:key|token))"
    r"(?: \([^)]{1,40}\))?\W*"
)
_CELL = lazy(r"(?:\\\||[^|\s])(?:(?:\\\||[^|])*(?:\\\||[^|\s]))?|(?<=\|)(?= *\|)")
_BETWEEN_IN_A_CELL = lazy(r" / |[,;] (?![^(]*\))")
_HEADING = lazy(r"(#{1,6}) ")
_LINE = lazy(r"[^\n]*+\n?")
_LONGEST_LINE = 400
HINTS = ("pass", "pw", "logins", "cred", "api ", "secret")


@lru_cache(maxsize=256)
def label_of(titles: tuple[str, ...]) -> str:
    """Lines to put above one item of a list, or one row of a table, if its titles may name it a password.

    The innermost title comes last. Of the others, only one that plainly says so counts.
    """
    if not any(hint in " ".join(titles).casefold() for hint in HINTS):
        return ""
    if "|" in titles[-1]:
        return f"{titles[-1]}\n|-|\n"
    outer = (title for title in titles[:-1] if (found := _TITLE.regex.search(title)) and found["plain"])
    return "".join(
        f"{'#' * level} {title}\n" for level, title in enumerate([*islice(outer, 1), titles[-1]], 1)
    )


def listed_passwords(text: str) -> Iterator[Span]:
    position = 0
    while title := _TITLE.regex.search(text, position):
        line, _, _ = text[title.end() : title.end() + _LONGEST_LINE].partition("\n")
        position, plain = title.end() + len(line), bool(title["plain"])
        if line.strip():
            if is_array := title[0].endswith(("[", "(")):
                line = re.split(r"""(?<=["'])[\])]""", line)[0]
            yield from _in_a_line(line, title.end(), plain=plain, labelled=is_array or ":" in title[0])
        elif ":" in title[0] or _is_heading(text, title.start()):
            spans, position = _in_the_lines_below(text, position + 1, plain=plain)
            yield from spans
            if plain and (heading := _HEADING.regex.match(text, text.rfind("\n", 0, title.start()) + 1)):
                spans, position = _in_the_section(text, position, len(heading[1]))
                yield from spans
    if "|" in text:
        yield from _in_columns(text)


def _is_heading(text: str, position: int) -> bool:
    before = text[max(position - 60, 0) : position].rpartition("\n")[2]
    presents = re.search(r"(?i)\b(?:here|these|below) are (?:\w+ ){0,3}$", before)
    return bool(presents) or before.lstrip("- ").startswith(("#", "**")) or len(before.split()) < 2


def _value(item: str, start: int, *, plain: bool) -> Span | None:
    """`plain` if an ordinary word is a password here."""
    if not (match := _ITEM.regex.fullmatch(item)) or _ABOUT_THEM.regex.search(match["label"] or ""):
        return None
    value = match["value"]
    # A host, a label, a variable's name, or a word in bold.
    is_name = re.fullmatch(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?|.*:|.*[A-Z]+_[A-Z_]+|\*\*.*|.*\*\*", value)
    is_word = (plain or match["user"]) and could_be_a_password(value)
    found = not is_name and (is_word or is_unlike_a_word(value))
    return (start + match.start("value"), start + match.end("value")) if found else None


def _pieces(text: str, gap: re.Pattern[str]) -> Iterator[Span]:
    cuts = [0, *(edge for found in gap.finditer(text) for edge in found.span()), len(text)]
    return zip(cuts[::2], cuts[1::2], strict=True)


def _in_a_line(line: str, start: int, *, plain: bool, labelled: bool) -> list[Span]:
    """Plain words count only if the whole sentence is a list of them."""
    line = re.split(r"(?<=\.) ", line)[0]
    items = [(line[begin:end], start + begin) for begin, end in _pieces(line, _BETWEEN.regex)]
    evident = labelled or any(_value(item, at, plain=False) for item, at in items)
    plain = plain and evident and len(items) > 1 and all(_ITEM.regex.fullmatch(item) for item, _ in items)
    return [span for item, at in items if (span := _value(item, at, plain=plain))]


def _in_the_lines_below(text: str, position: int, *, plain: bool) -> tuple[list[Span], int]:
    """With the place where the list ends: at a gap, a heading, or a line that is not of its kind."""
    spans: list[Span] = []
    bulleted: bool | None = None
    while position < len(text) and (line := _LINE.regex.match(text, position)):
        item = line[0].rstrip()
        if item and not item.lstrip().startswith("```"):
            has_bullet = bool(re.match(_BULLET, item))
            if len(item) > _LONGEST_LINE or item[0] == "#" or bulleted not in (None, has_bullet):
                break
            if not (has_bullet or _ITEM.regex.fullmatch(item)) or _TITLE.regex.search(item):
                break
            bulleted = has_bullet
            spans += filter(None, [_value(item, position, plain=plain)])
        elif bulleted is not None:
            break
        position = line.end()
    return spans, position


def _in_the_section(text: str, position: int, level: int) -> tuple[list[Span], int]:
    """Of the bullets that follow a sentence or a lower heading, where a plain word may be anything."""
    spans: list[Span] = []
    while position < len(text) and (line := _LINE.regex.match(text, position)):
        if ((heading := _HEADING.regex.match(line[0])) and len(heading[1]) <= level) or _TITLE.regex.search(
            line[0].rstrip()
        ):
            break
        if len(line[0]) <= _LONGEST_LINE and re.match(_BULLET, line[0]):
            spans += filter(None, [_value(line[0].rstrip(), position, plain=False)])
        position = line.end()
    return spans, position


def _in_a_cell(cell: str, start: int, *, plain: bool) -> Iterator[Span]:
    """It may hold a phrase, or several passwords. An ordinary word before the last is a user's name."""
    if plain and cell.count(" ") > 1 and cell.islower() and cell.replace(" ", "").isalpha():
        yield from [(start, start + len(cell))] * is_string_of_words(cell)
        return
    for begin, end in _pieces(cell, _BETWEEN_IN_A_CELL.regex):
        is_plain = plain and end == len(cell) and cell[begin - 2 : begin] not in (", ", "; ")
        yield from filter(None, [_value(cell[begin:end], start + begin, plain=is_plain)])


def _in_columns(text: str) -> Iterator[Span]:
    # By its number, whether an ordinary word is a password there.
    columns: dict[int, bool] = {}
    previous: list[re.Match[str]] = []
    for line in _LINE.regex.finditer(text):
        is_row = "|" in line[0] and len(line[0]) <= _LONGEST_LINE
        cells = list(_CELL.regex.finditer(line[0])) if is_row else []
        if not cells:
            columns = {}
        elif re.fullmatch(r"[\s|:-]+", line[0]):
            headers = enumerate(_COLUMN.regex.fullmatch(cell[0]) for cell in previous)
            columns = {number: bool(header["plain"]) for number, header in headers if header}
        else:
            for number, cell in ((number, cells[number]) for number in columns if number < len(cells)):
                yield from _in_a_cell(cell[0], line.start() + cell.start(), plain=columns[number])
        previous = cells
