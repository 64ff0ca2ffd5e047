"""MEMORY.md, the index: which of its lines stand for which files, and how much of it is loaded."""

import re
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote

from reclaw_tui.model.entries import Lines, PromptUse
from reclaw_tui.sources.markdown.words import BULLET
from reclaw_tui.text.lines import indentation, without_markup

INDEX = "MEMORY.md"
_MOST_LINES, _MOST_CHARACTERS = 200, 25_000
_EFFECT = "the agent is given it without the end"
_LINK = re.compile(r"\]\(<?(?:\./)?([^()<>#:\n]+\.md)>?(?:#[^\s)]*)?\)")
_NAME = re.compile(r"[^\s()<>\[\]`'\"*|,]+\.md")
_BARE_NAME = re.compile(r"(?<![^\s`(])[a-z][a-z\d_-]*\.md(?![\w/])")
_WIKI_LINK = re.compile(r"\[\[([^][|#\n]+)")


def links_in(line: str) -> list[str]:
    return list(map(unquote, _LINK.findall(line)))


def names_in(text: str) -> list[str]:
    """Without a folder, and in lower case, as Claude Code names topics. A project's own docs seldom are."""
    return _BARE_NAME.findall(re.sub(r"\[[^][]*\]\([^()]*\)", "", text))


def line_for(path: str, title: str, hook: str) -> str:
    return f"[{re.sub(r'[][]', '', title)}]({quote(path)}) — {hook}"


def hook_of(line: str) -> str:
    """What it says besides its link."""
    return re.sub(r"\[[^][]*\]\([^()]*\)", "", line).strip(" -–—:*")


class Index:
    def __init__(self, location: Path, lines: Lines) -> None:
        self._location, self.lines = location, lines

    @cached_property
    def places(self) -> dict[str, int]:
        """By the path of a file, the bullet that is about it alone and has nothing under it."""
        places: dict[str, int] = {}
        is_code = False
        for number, (line, below) in enumerate(zip(self.lines, (*self.lines[1:], ""), strict=False)):
            is_code ^= line.lstrip().startswith(("```", "~~~"))
            goes_on = below.strip() and not below.startswith("#") and not _is_sibling(line, below)
            if not (is_code or goes_on) and BULLET.match(line) and len(links := links_in(line)) == 1:
                places.setdefault(links[0], number)
        return places

    def line_of(self, path: str) -> str:
        return self.lines[self.places[path]] if path in self.places else ""

    @cached_property
    def _named(self) -> set[str]:
        text = "\n".join(self.lines)
        names = (*links_in(text), *_NAME.findall(text), *(f"{name}.md" for name in _WIKI_LINK.findall(text)))
        return {name.rpartition("/")[2] for name in names}

    def names(self, path: str) -> bool:
        return path.rpartition("/")[2] in self._named

    @cached_property
    def use(self) -> PromptUse:
        numbers = list(without_markup(self.lines))
        written = [n for n, number in enumerate(numbers) if self.lines[number].strip()]
        numbers = numbers[written[0] : written[-1] + 1] if written else []
        size, cut = -1, range(0)
        for count, number in enumerate(numbers, 1):
            size += len(self.lines[number].encode("utf-16-le")) // 2 + 1
            if not cut and (count > _MOST_LINES or size > _MOST_CHARACTERS):
                cut = range(number, len(self.lines))
        if size / _MOST_CHARACTERS > len(numbers) / _MOST_LINES:
            return PromptUse(self._location, size, _MOST_CHARACTERS, cut, effect=_EFFECT)
        return PromptUse(self._location, len(numbers), _MOST_LINES, cut, unit="lines", effect=_EFFECT)

    def is_cut(self, path: str) -> bool:
        return self.places.get(path, -1) in self.use.cut


def _is_sibling(line: str, below: str) -> bool:
    indents = [len(indentation(one)) for one in (line, below)]
    return indents[1] <= indents[0] and bool(BULLET.match(below) or below.lstrip().startswith("<!--"))
