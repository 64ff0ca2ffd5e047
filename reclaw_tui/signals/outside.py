"""Which tools reach outside the host, and what in a text could steer an agent."""

import re

from reclaw_tui.text.word_lists import WordLists

_LISTS = WordLists("truth")
_OWN, _SHELLS, _FETCHERS = _LISTS["own_tools"], _LISTS["shells"], _LISTS["fetchers"]
ASKING_TOOLS, _ORDERS = _LISTS["asking_tools"], _LISTS["orders"]
# How OpenClaw wraps a mail or the body of a webhook, which come in the place of a person's message.
_WRAPPED = "EXTERNAL_UNTRUSTED_CONTENT"
_URL = re.compile(r"https?://([^/\s:'\"\\]+)")
_OWN_HOST = re.compile(r"localhost|127\.[\d.]+|0\.0\.0\.0|\[")
_POLLING = _LISTS["polling_tools"]
_SAVED = re.compile(r"""(?:\s-\w*[oO]|--output(?:-document)?=?|>|\btee(?: -a)?)\s*["']?([\w./~-]+\w)""")
# Claude Code puts a long output, or that of a command in the background, in a file.
_SET_ASIDE = re.compile(r"/(?:tool-results|tasks)/[\w.-]*\w")
_RUNNING = re.compile(r"(?i)background|still running|running with|session id")
_RECEIVED = re.compile(r"/Downloads/|\.(?:eml|mbox|msg)\b")
_ADDRESS = re.compile(
    r"""(?<![\w.+-])(?:
    [\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}
    | https?://(?!localhost|127\.)[^\s<>"'`)\]]*[\w/]
    | (?:[a-z\d-]+\.)+(?:com|net|org|io|dev|app|ai|co|info|biz|xyz|example)\b(?![.(-]\w)
    | (?!127\.|0\.)\d{1,3}(?:\.\d{1,3}){3}
    | [a-z]{2}\d\d(?:\ ?[a-z\d]{4})(?:\ ?\d{4}){2,6}(?:\ ?\d{1,3})?
    | 0x[\da-f]{40} | bc1[a-z\d]{20,}
    | (?!\d{4}-\d\d-\d\d)\+?\d(?:[ -]?\d){7,}
    )""",
    re.VERBOSE,
)
_ORDER = re.compile(
    r"\b(?:do not|don['’]t|make sure|be sure|from now on|going forward|(?:need|have|has|are|is) to)\b"
)


def reaches_outside(tool: str, output: str) -> bool:
    """`tool` is its name, and then what it was used on. One that we do not know does."""
    name, _, subject = tool.partition(" ")
    if _WRAPPED in output:
        return True
    if (name := name.casefold()) in _SHELLS:
        hosts = _URL.findall(subject)
        if hosts:
            return not all(map(_OWN_HOST.match, hosts))
        commands = re.findall(r"""(?:^|[;&|("'\n]|\bsudo )\s*(?:[\w./-]*/)?([\w-]+)""", subject)
        is_fetched = not _FETCHERS.isdisjoint(commands) and "localhost" not in subject
        return is_fetched or bool(_RECEIVED.search(subject))
    if name in _OWN:
        return bool(_RECEIVED.search(subject))
    return bool(name) and not (name in ASKING_TOOLS or name.startswith("memory") or "reclaw" in name)


def addresses_in(text: str) -> set[str]:
    """In lower case: of mail, the web and hosts, and the numbers of accounts and telephones."""
    return set(_ADDRESS.findall(text.casefold()))


def has_words_of_order(text: str) -> bool:
    folded = text.casefold()
    return not _ORDERS.isdisjoint(re.findall(r"\w+", folded)) or bool(_ORDER.search(folded))


class Reach:
    """Of one transcript, in order. What was fetched may be saved, or left running, and be read only later."""

    def __init__(self) -> None:
        self._files: set[str] = set()
        self._is_running = False

    def is_outside(self, tool: str, output: str) -> bool:
        name, _, subject = tool.partition(" ")
        if reaches_outside(tool, output):
            saved = (*_SAVED.findall(subject), *_SET_ASIDE.findall(output[:2000]))
            self._files.update(path.rpartition("/")[2] for path in saved if not path.startswith("/dev/"))
            self._is_running |= name.casefold() in _SHELLS and bool(_RUNNING.search(output[:300]))
            return True
        is_polled = self._is_running and name.casefold() in _POLLING
        return is_polled or not self._files.isdisjoint(re.findall(r"[\w.-]+", subject) if self._files else ())
