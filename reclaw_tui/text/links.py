"""The Markdown files that an entry points to."""

import posixpath
from urllib.parse import unquote

from reclaw_tui.text.patterns import lazy

_LINK = lazy(r"\]\((?P<link>[^\s():#]+\.md)(?:#[^\s)]*)?\)|(?<![\w/.~-])(?P<named>memory/[\w./-]+\.md)\b")


def linked_files(text: str, path: str) -> list[list[str]]:
    """For each link in the file at `path`, the paths that it could mean. They are only ever compared."""
    links = []
    for found in _LINK.regex.finditer(text) if ".md" in text else ():
        name = unquote(found["link"] or found["named"])
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
        if "YYYY" not in name.upper():
            links.append([beside, posixpath.normpath(name)][:: -1 if found["named"] else 1])
    return links
