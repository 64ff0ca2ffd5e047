"""Cutting Markdown into spans of lines. markdown-it finds the blocks; the rest is how agents write."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from reclaw_tui.model.entries import Role
from reclaw_tui.sources.markdown.words import BULLET, MARKER, RULE

GENERATED_EDGE = re.compile(r"\s*<!--\s*openclaw:dreaming:\w+:(start|end)\s*-->\s*")
# Lines that CommonMark joins to the one above, and that an agent means as entries of their own.
_OWN_LINE = re.compile(
    r"""(?:[•←-⇿⌚-⏿■-➿⬀-⯿\U0001f000-\U0001faff]
    |\[?\d{4}-\d\d-\d\d[T\ ]\d\d:\d\d|\[\d\d?:\d\d|\d\d:\d\d(?::\d\d)?\ [-–—|]
    |\d{1,3}[.)]\ |\*\*[^*]{1,60}(?::\*\*|\*\*:)|(?i:user|assistant):\ |<!--)""",
    re.VERBOSE,
)
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})(.*)")
_SECTION = re.compile(r"#{2,6} \S")
_LONGEST_COMMENT = 100
_LONGEST_UNDERLINED = 60
# Each costs another parse of the rest of the file.
_MOST_OPEN_FENCES = 50


@dataclass(slots=True)
class Span:
    start: int
    end: int
    role: Role = Role.STATEMENT
    # The bullet or the table header that it is under.
    parent: "Span | None" = None


@cache
def _parser() -> MarkdownIt:
    """Without indented code and HTML blocks, which would swallow the bullets that agents put there."""
    blocks = ["list", "fence", "heading", "lheading", "hr", "table"]
    parser = MarkdownIt("zero", {"maxNesting": 60}).enable(blocks).use(front_matter_plugin)
    return parser.disable(["inline", "text_join"])


def spans_of(lines: Sequence[str]) -> list[Span]:
    """In order. They cover every line that is not blank."""
    masked, start = _masked(lines), 0
    found: list[Span] = []
    for attempt in range(_MOST_OPEN_FENCES + 1):
        tokens = _parser().parse("\n" * start + "\n".join(masked[start:]) + "\n")
        opener = _open_fence(tokens, lines) if attempt < _MOST_OPEN_FENCES else None
        found += (span for span in _blocks(tokens, masked) if opener is None or span.start < opener)
        if opener is None:
            break
        ends = (n for n in range(opener + 1, len(lines)) if not lines[n].strip() or _SECTION.match(lines[n]))
        start = next(ends, len(lines))
        found.append(Span(opener, start))
    return list(_covering(found, lines))


def _masked(lines: Sequence[str]) -> list[str]:
    """A marker parts two entries, and nothing inside a comment starts one."""
    masked, inside_until = list(lines), -1
    for number, line in enumerate(lines):
        if number <= inside_until:
            masked[number] = "    comment"
        elif "<!--" not in line:
            continue
        elif MARKER.fullmatch(line) or GENERATED_EDGE.fullmatch(line):
            masked[number] = ""
        elif line.lstrip().startswith("<!--") and "-->" not in line:
            following = range(number + 1, min(number + _LONGEST_COMMENT, len(lines)))
            end = next((n for n in following if re.search("<!--|-->|```|~~~", lines[n])), number)
            inside_until = end if "-->" in lines[end] and "<!--" not in lines[end] else number
    # A rule on the first line is no front matter.
    if len(lines) > 1 and lines[0].startswith("---") and not re.match(r"[\w-]+ ?:|---", lines[1]):
        masked[0] = "***" if RULE.fullmatch(lines[0]) else "text"
    return masked


def _open_fence(tokens: Sequence[Token], lines: Sequence[str]) -> int | None:
    """The line of the first fence that was never closed, even if a later block's fence seems to close it."""
    fences = [(t, t.map[0], t.map[1]) for t in tokens if t.type == "fence" and not t.level and t.map]

    def fence_on(number: int, token: Token) -> re.Match[str] | None:
        found = _FENCE.match(lines[number])
        return found if found and found[1].startswith(token.markup) else None

    def is_closed(token: Token, start: int, end: int) -> bool:
        return end - start > 1 and bool(last := fence_on(end - 1, token)) and not (last and last[2].strip())

    odd = bool(fences) and not is_closed(*fences[-1])
    for token, start, end in fences:
        inner = range(start + 1, end - 1) if token.info.strip() not in ("md", "markdown") else range(0)
        if (
            not is_closed(token, start, end)
            or any(fence_on(n, token) for n in inner)
            or (odd and any(_SECTION.match(lines[n]) and not lines[n - 1].strip() for n in inner))
        ):
            return start
    return None


def _blocks(tokens: Sequence[Token], lines: Sequence[str]) -> list[Span]:
    spans: list[Span] = []
    # The list items that we are in, and the span that the innermost one's next block belongs to.
    items: list[Span] = []
    growing: Span | None = None
    header: Span | None = None
    for token in tokens:
        start, end = token.map or (0, 0)
        kind = token.type
        if kind == "list_item_open":
            if not (items and items[-1].start == start):
                spans.append(Span(start, start + 1, parent=items[-1] if items else None))
            items.append(growing := spans[-1])
        elif kind == "list_item_close":
            items.pop()
            growing = None
        elif items and kind in ("paragraph_open", "fence", "heading_open", "hr", "table_open"):
            if growing is None:
                spans.append(growing := Span(start, end, parent=items[-1]))
            cuts = [n for n in range(start + 1, end) if kind != "fence" and _OWN_LINE.match(lines[n])]
            growing.end, *_ = bounds = [*cuts, end]
            spans += (Span(*pair) for pair in pairwise(bounds))
            growing = None if cuts else growing
        elif items:
            continue
        elif kind == "paragraph_open":
            spans += _paragraph(lines, start, end)
        elif kind == "heading_open" and token.markup[0] != "#" and not _is_title(lines[start : end - 1]):
            spans += _paragraph(lines, start, end - 1)
        elif kind == "table_open":
            spans.append(header := Span(start, start + 2, Role.STRUCTURE))
        elif kind == "tr_open" and header and start >= header.end:
            spans.append(Span(start, end, parent=header if "|" in lines[start] else None))
        elif role := _ROLES.get(kind):
            spans.append(Span(start, end, role))
    return spans


_ROLES = {
    "heading_open": Role.HEADING,
    "fence": Role.STATEMENT,
    "front_matter": Role.STRUCTURE,
    "hr": Role.STRUCTURE,
}


def _is_title(lines: Sequence[str]) -> bool:
    """Agents put a rule straight under a sentence more often than they underline a title."""
    first = lines[0].strip()
    return len(lines) == 1 and len(first) <= _LONGEST_UNDERLINED and not first.endswith((".", "!", "。"))


def _paragraph(lines: Sequence[str], start: int, end: int) -> Iterator[Span]:
    def starts_anew(number: int) -> bool:
        above = lines[number - 1].rstrip()
        return bool(_OWN_LINE.match(lines[number])) or (above.endswith("-->") and number - 1 == start)

    cuts = filter(starts_anew, range(start + 1, end))
    return (Span(*pair) for pair in pairwise([start, *cuts, end]))


def _covering(spans: Sequence[Span], lines: Sequence[str]) -> Iterator[Span]:
    """A marker joins the entry under it, and any other line that is left over is one by itself."""
    done = 0
    for span in (*spans, None):
        if span:
            span.end = min(span.end, len(lines))
            while span.end > span.start + 1 and not lines[span.end - 1].strip():
                span.end -= 1
            while (
                span.role is Role.STATEMENT and span.start > done and MARKER.fullmatch(lines[span.start - 1])
            ):
                span.start -= 1
        for number in range(done, span.start if span else len(lines)):
            if (line := lines[number]).strip():
                bare = MARKER.fullmatch(line) or GENERATED_EDGE.fullmatch(line) or not line.strip("-=*_ \t")
                yield Span(number, number + 1, Role.STRUCTURE if bare else Role.STATEMENT)
        if span and any(map(str.strip, own := lines[span.start : span.end])):
            if len(own) == 1 and (BULLET.fullmatch(own[0]) or RULE.fullmatch(own[0])):
                span.role = Role.STRUCTURE
            done = span.end
            yield span
