"""Where a repository has symbols and scripts, and how a line defines one."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from reclaw_tui.signals.code_names import Sort
from reclaw_tui.text.word_lists import WordLists

_LISTS = WordLists("truth")
_NOT_CODE = sorted(_LISTS["not_code"])
_MANIFESTS = ("package.json", "Makefile", "makefile", "GNUmakefile", "justfile", "Justfile")
_APART = bytes(n if re.match(rb"\w", bytes([n])) else ord(" ") for n in range(256))
_SCRIPT = re.compile(rb"""(?m)^\s*"([\w:.-]+)"\s*:|^@?(\w[\w.-]*)(?: [^:=\n]*)?:(?!=)""")
_FORMS = (
    rf"(?i:\b(?:{'|'.join(sorted(_LISTS['defining']))}))\*?\s+(?:\([^()]*\)\s*)?NAME\b",
    r"^\s*(?:(?:export|static|readonly|final|public|private)\s+)*NAME\s*(?::[^=(]+)?[:?]?=(?!=).*[^,\s]\s*$",
    # A method, or a function of C and its kin.
    r"^\s*(?:(?!return|new|await|if|else|for|while)[\w<>\[\]*&]+\s+)*\*?NAME\s*\([^()]*\)[^;=()]*\{\s*$",
    # A variable of the environment that the project reads is its own.
    r"""(?i:env\w*)(?:\.get)?\W{1,3}NAME\b""",
)


_DEFINITION = re.compile("|".join(_FORMS))


class Definitions(NamedTuple):
    # For git, and for the paths of a tree: the files in which they are sought.
    pathspecs: tuple[str, ...]
    covers: Callable[[str], bool]
    # The names that some lines have.
    names: Callable[[bytes], Iterable[bytes]]
    defines: Callable[[str, str], bool]


def _defines_symbol(line: str, name: str) -> bool:
    return bool(_DEFINITION.search(line[:300].replace(name, "NAME")))


DEFINITIONS = {
    Sort.SYMBOL: Definitions(
        (".", *(f":(exclude,icase)*.{suffix}" for suffix in _NOT_CODE)),
        lambda path: path.rpartition(".")[2].casefold() not in _NOT_CODE,
        lambda lines: lines.translate(_APART).split(),
        _defines_symbol,
    ),
    Sort.SCRIPT: Definitions(
        (*(f":(glob)**/{name}" for name in _MANIFESTS), "*.mk"),
        lambda path: path.rpartition("/")[2] in _MANIFESTS or path.endswith(".mk"),
        lambda lines: map(b"".join, _SCRIPT.findall(lines)),
        lambda _line, _name: True,
    ),
}
