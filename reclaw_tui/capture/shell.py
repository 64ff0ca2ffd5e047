"""Picking commands and file names out of what people and agents write."""

import re
from collections.abc import Iterable, Iterator, Sequence

from reclaw_tui.text.word_lists import WordLists

_LISTS = WordLists("capture")
_KNOWN = _LISTS["programs"]
_PROSE = _LISTS["prose"]
_SHELLS = _LISTS["shells"]
_PROMPT = r"(?:[\w.-]+@[\w.-]+(?::\S*)?[$#]|\$) +"
_PATH = r"(?<![\w/:.~<-])(?:~|\.{1,2})?(?:/[\w.@+-]+)+"
_SUFFIXES = (
    "cfg|conf|csv|env|go|ini|js|json|lock|log|md|pem|py|rs|service|sh|sql|tf|timer|toml|ts|txt|xml|ya?ml"
)
BULLET = r"\s*(?:[-*+•–]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?"


def fence_language(line: str) -> str | None:
    """The language, perhaps blank, if this line opens or closes a fenced block."""
    fence = re.fullmatch(r"(?:`{3,}+|~{3,}+) ?([\w+-]*+)[^`]*+", line.strip())
    return fence[1].lower() if fence else None


def without_prompt(line: str) -> str:
    return re.sub(rf"\A{_PROMPT}", "", line.strip())


def is_command(line: str) -> bool:
    """Whether a line that nothing marks as a command reads like one."""
    if re.match(_PROMPT, line.strip()):
        return True
    program, *arguments = line.split() or [""]
    if not arguments or arguments[0] in _PROSE or re.search(r"\w[.?!:]$", arguments[-1]):
        return False
    named = program in _KNOWN or bool(re.fullmatch(r"\./[\w./-]+", program))
    flagged = any(re.match(r"--?[a-zA-Z]", word) for word in arguments[:3])
    return named or (flagged and bool(re.fullmatch(r"[a-z][\w.-]*", program)))


def script_commands(lines: Iterable[str]) -> list[str]:
    """The commands of a script or, where there are prompts, of a pasted terminal session."""
    joined = re.sub(r"\\\n[ \t]*", "", "\n".join(line.rstrip() for line in lines))
    whole = [line.strip() for line in joined.split("\n") if line.strip()]
    prompted = [without_prompt(line) for line in whole if re.match(_PROMPT, line)]
    return prompted or [line for line in whole if not line.startswith("#")]


def blocks(lines: Iterable[str]) -> Iterator[tuple[str | None, list[str]]]:
    """Each fenced block with its language, and each line outside one with None."""
    remaining = iter(lines)
    for line in remaining:
        language = fence_language(line)
        if language is None:
            yield None, [line]
            continue
        body = []
        for inner in remaining:
            if fence_language(inner) == "":
                break
            body.append(inner)
        yield language, body


def code_lines(lines: Sequence[str]) -> set[int]:
    """The numbers of the lines in fenced blocks, fences included, and in indented ones."""
    code: set[int] = set()
    fenced = indented = False
    # The last line that is neither blank nor code.
    prose = ""
    for number, line in enumerate(lines):
        fence = fence_language(line) is not None
        if line.strip() and not (fenced or fence):
            set_apart = not number or not lines[number - 1].strip() or prose.rstrip().endswith(":")
            opens = set_apart and not re.match(BULLET, line) and not re.match(BULLET, prose)
            indented = line.startswith(("    ", "\t")) and (indented or opens)
            prose = prose if indented else line
        if fenced or fence or indented:
            code.add(number)
        fenced ^= fence
    return code


def fenced_commands(text: str) -> list[str]:
    """A block with no language may be output or a config file, so its lines must read like commands."""
    found: list[str] = []
    for language, body in blocks(text.split("\n")):
        if language in _SHELLS:
            found += script_commands(body)
        elif language == "":
            prompted = any(re.match(_PROMPT, line.strip()) for line in body)
            found += (line for line in script_commands(body) if prompted or is_command(line))
    return found


def commands_in(text: str) -> list[str]:
    """Fenced ones, then those on a line of their own or between backticks."""
    found = fenced_commands(text)
    for line in (body[0] for language, body in blocks(text.split("\n")) if language is None):
        candidates = re.findall(r"`([^`]+)`", line) or [re.sub(rf"\A{BULLET}", "", line)]
        found += map(without_prompt, filter(is_command, candidates))
    return found


def files_in(text: str) -> list[str]:
    """Paths, and names with a well-known suffix. Versions, host names and `/reset` are neither."""
    paths = (path.rstrip(".") for path in re.findall(_PATH, text))
    names = re.findall(rf"(?<![\w/:.~@-])\w[\w./-]{{0,200}}\.(?:{_SUFFIXES})(?![\w/-]|\.\w)", text)
    return [*(path for path in paths if path.count("/") > 1 or path[:1] in "~."), *names]


def program_of(command: str) -> str:
    words = (word for word in command.split() if word != "sudo" and "=" not in word)
    program = next(words, "").rpartition("/")[2]
    keyword = program in ("cd", "echo", "export", "for", "if", "while")
    return program if re.fullmatch(r"[a-z][\w.-]*", program) and not keyword else ""
