"""The paths, symbols and scripts that a text names as they are now, and not as they once were."""

import re
from collections.abc import Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from reclaw_tui.text.diff import Span
from reclaw_tui.text.word_lists import WordLists

_LISTS = WordLists("truth")
_PAST, _HISTORY = _LISTS["past"], _LISTS["history"]
_URL = re.compile(r"\w{2,10}://\S+")
_PATH = re.compile(r"(?<![\w./@*{}<>$~-])/?(?:[\w.@-]+/)*[\w.@-]*(?![\w/*{<$@-])")
_SUFFIX = re.compile(r"\.[a-z][\w-]{0,15}$")
_WORD = re.compile(r"(?<![\w-])[A-Za-z_]\w{3,80}(?![\w*]|-\w)", re.ASCII)
_COMPOUND = re.compile(r"[A-Za-z\d]_[A-Za-z\d]|[a-z][A-Z]|^_[a-z]")
_CODE = re.compile(r"`[^`\n]+`")
_RUNNERS = ("run", "pnpm", "yarn", "make", "just")
_SCRIPT = re.compile(rf"\b(?:(?:npm|pnpm|yarn|bun) run|{'|'.join(_RUNNERS[1:])}) (\w[\w:.-]*\w)")
_END = re.compile(r"[.!?;](?:\s|$)|\n\s*(?:\n|[-*+#|]|\d+[.)] )")
# So many words before a name, and after it, are near it.
_BEFORE, _AFTER, _LONGEST = 8, 6, 20_000


class Sort(StrEnum):
    PATH = auto()
    SYMBOL = auto()
    SCRIPT = auto()


class Name(NamedTuple):
    sort: Sort
    text: str

    @property
    def pattern(self) -> re.Pattern[str]:
        """It matches the name, and no longer one that has it as a part."""
        before, after = {
            Sort.PATH: (r"(?<![\w.-])", r"(?![\w-]|\.\w)"),
            Sort.SYMBOL: (r"(?<![\w-])", r"(?!\w|-\w)"),
            Sort.SCRIPT: (f"(?:{'|'.join(f'(?<={one} )' for one in _RUNNERS)})", r"(?![:.-]?\w)"),
        }[self.sort]
        return re.compile(before + re.escape(self.text) + after)


def is_history(title: str) -> bool:
    """Of a heading, or the name of a file."""
    return not _HISTORY.isdisjoint(re.findall(r"[a-z]+", title.casefold()))


def _mentions(text: str, root: str) -> Iterator[Name]:
    in_code = {n for found in _CODE.finditer(text) for n in range(*found.span())}
    for found in _SCRIPT.finditer(text):
        # In prose, "make" and "just" are only words.
        if found.start() in in_code or " run " in found[0] or text[found.start() - 1 : found.start()] in "\n":
            yield Name(Sort.SCRIPT, found[1])
    in_paths: set[int] = set()
    for found in _PATH.finditer(text):
        written = found[0].rstrip(".")
        path = written.removeprefix(f"{root}/").removeprefix("./").rstrip("/")
        if path and path[0] != "/" and ("/" in written or _SUFFIX.search(path)):
            yield Name(Sort.PATH, path)
            # In `Parser.parse`, what looks like a file's name is two symbols.
            is_file = len(path.rpartition(".")[2]) <= 4 and "." in path
            in_paths.update(range(*found.span()) if is_file or written.count("/") > 1 else ())
    for found in _WORD.finditer(text):
        is_code = found.start() in in_code or text.startswith("()", found.end())
        if found.start() not in in_paths and (is_code or _COMPOUND.search(found[0])):
            yield Name(Sort.SYMBOL, found[0])


def _speaks_of_the_past(text: str, start: int, end: int) -> bool:
    before = _END.split(text[max(start - 200, 0) : start])[-1].split()[-_BEFORE:]
    after = _END.split(text[end : end + 200])[0].split()[:_AFTER]
    words = {word.strip("*_`\"'()[],:").casefold() for word in (*before, *after)}
    is_struck = text.count("~~", text.rfind("\n", 0, start) + 1, start) % 2
    return bool(is_struck or not _PAST.isdisjoint(words))


def names_in(text: str, root: str) -> set[Name]:
    """A path within the folder `root` is given relative to it. Most are names of nothing, which git tells."""
    return set(_mentions(_URL.sub(" ", text[:_LONGEST]), root))


def current_uses(text: str, name: Name, root: str) -> Iterator[Span]:
    """Where the text has it as a name that still holds, and not as a part of another path or a URL."""
    for found in name.pattern.finditer(text):
        start, end = found.span()
        before = re.split(r"[\s`'\"(\[=]", text[max(start - 300, 0) : start])[-1]
        if name.sort is Sort.PATH:
            is_itself = not before.endswith("/") or before in ("./", f"{root}/")
        else:
            is_itself = before.count("/") < 2 and not re.match(
                r"\.[a-z]{1,4}\b(?!\()", text[end:] if "/" in before else ""
            )
        if is_itself and not _speaks_of_the_past(text, start, end):
            yield start, end
