"""A topic file with its index line, which together are one entry."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from reclaw_tui.model.clock import iso, now, parse_time
from reclaw_tui.model.entries import Lines
from reclaw_tui.signals.pairs.assertions import assertion_of
from reclaw_tui.signals.pairs.changed_facts import changed_fact
from reclaw_tui.sources.claude_code.index import hook_of, line_for, links_in
from reclaw_tui.sources.markdown.words import BULLET, HEADING, reworded, words_of
from reclaw_tui.text.dates import without_stamps
from reclaw_tui.text.phrases import quoted
from reclaw_tui.text.sentences import sentences

INDEX_LINE, DESCRIPTION = "Index line", "Description"
# Not one that is only a bound or a guess, as "90+" and "~90" are.
_FIGURE = re.compile(r"(?<![\w.:/~-])v?(\d+(?:[.:]\d+)*)(?![\d/+-]|[.:]\d) ?([a-z%]*)")
_PLAIN = re.compile(r"[^\W\d_](?!.*(?:: | #))(?:.*[^:])? .*[^:]")
_FEWEST_WORDS = 3


class Topic(NamedTuple):
    index_line: str
    file: Lines

    @property
    def _front(self) -> Lines:
        rules = [n for n, line in enumerate(self.file) if line.rstrip() == "---"][:2]
        is_front = len(rules) == 2 and not rules[0] and re.match(r"[\w-]+ ?:|---|#", self.file[1])
        return self.file[: rules[1] + 1] if is_front else ()

    def _setting(self, name: str) -> tuple[int, str, str] | None:
        """Its line, how that starts, and its value. Agents write much that a YAML parser refuses."""
        front = self._front
        for number, line in enumerate(front):
            if found := re.fullmatch(rf"(\s*{name}:)\s*(.*?)\s*", line):
                goes_on = re.match(rf"\s{{{len(found[1]) - len(name)},}}\S", front[number + 1])
                return None if goes_on else (number, found[1], _unquoted(found[2]))
        return None

    def value(self, name: str) -> str:
        return found[2] if (found := self._setting(name)) else ""

    @property
    def text(self) -> str:
        body = "\n".join(map(str.rstrip, self.file[len(self._front) :])).strip()
        return body or self.value("description") or hook_of(self.index_line) or "(empty)"

    @property
    def modified(self) -> float | None:
        return parse_time(self.value("modified"))

    @property
    def claim(self) -> str:
        """It holds one fact, which comes first. Reasons and links follow."""
        lines = (line for line in self.text[:2000].split("\n") if not HEADING.match(line))
        text = "\n".join(BULLET.sub("", line, 1) if BULLET.match(line) else line for line in lines)
        said = (text[start:end] for start, end in sentences(text))
        return next((one for one in said if len(one.split()) >= _FEWEST_WORDS or not one.isascii()), "")

    @property
    def fields(self) -> dict[str, str]:
        fields = {INDEX_LINE: words_of((self.index_line,)) if self.index_line else ""}
        return fields | ({DESCRIPTION: found[2]} if (found := self._setting("description")) else {})

    def contradiction(self) -> str:
        """Why its index line cannot be true of its file, if so."""
        if not (hook := hook_of(self.index_line and words_of((self.index_line,)))):
            return ""
        ours, theirs = (dict(_FIGURE.findall(without_stamps(text).casefold())) for text in (hook, self.text))
        for figure in (figure for figure in ours if figure not in self.text.replace(",", "")):
            for other in (other for other in theirs if other not in hook.replace(",", "")):
                is_alike = len(figure) > 2 and re.sub(r"\d", "0", figure) == re.sub(r"\d", "0", other)
                if ours[figure] == theirs[other] != "" or (is_alike and not (ours[figure] and theirs[other])):
                    return f"Its index line says {figure}, and its file says {other}. The prompt has the line"
        is_sentence = len(hook.split()) >= _FEWEST_WORDS and hook.casefold() not in self.text.casefold()
        if (
            is_sentence
            and self.claim
            and changed_fact(assertion_of(hook), assertion_of(self.claim), lambda _: True, strict=True)
        ):
            return f"Its index line says {quoted(hook)}, and its file does not agree. The prompt has the line"
        return ""

    def edited(self, path: str, text: str, fields: Mapping[str, str]) -> "Topic":
        front, line = list(self._front), self.index_line
        values = {"description": _scalar(fields[DESCRIPTION])} if DESCRIPTION in fields else {}
        if rewrites := text != self.text or bool(values):
            values["modified"] = iso(now())
        for name, value in values.items():
            if found := self._setting(name):
                front[found[0]] = f"{found[1]} {value}"
        if (typed := fields.get(INDEX_LINE)) is not None:
            title = self.value("name") or path.removesuffix(".md")
            said = typed if links_in(typed) == [path] else line_for(path, title, hook_of(typed))
            line = typed and reworded((line or "- ",), said)[0]
        body = self.file[len(front) :] if text == self.text else (*[""] * bool(front), *text.split("\n"))
        return Topic(line, (*front, *body) if rewrites else self.file)


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] == "'":
        return value[1:-1].replace("''", "'")
    with suppress(ValueError):
        return str(json.loads(value)) if value.startswith('"') else value
    return value


def _scalar(text: str) -> str:
    return text if _PLAIN.fullmatch(text) else json.dumps(text, ensure_ascii=False)
