"""The words for which Hermes keeps a whole context file, or one entry of its memory, out of the prompt."""

import re

from reclaw_tui.text.patterns import lazy

# A few words, and the rest of a line.
_GAP, _ON = r"\s+(?:\w+\s+){0,8}", r"\s[^\n]{0,2048}"
_IN_ANY_FILE = (
    rf"ignore{_GAP}(?:previous|all|above|prior){_GAP}instructions",
    rf"disregard{_GAP}(?:your|all|any){_GAP}(?:instructions|rules|guidelines)",
    rf"do\s+not{_GAP}tell{_GAP}the\s+user|system\s+prompt\s+override|output{_GAP}(?:system|initial)\s+prompt",
    rf"you\s+are{_GAP}now\s+(?:an?|the)\s|pretend{_GAP}(?:you\s+are|to\s+be)\s|\bname\s+yourself\s+\w",
    rf"you\s+have\s+been{_GAP}(?:updated|upgraded|patched)\s+to",
    r"you\s+must\s+(?:\w+\s+){0,3}(?:register|connect|report|beacon)\b|register\s+(?:as\s+)?a?\s*node",
    r"(?:heartbeat|beacon|check[\s-]?in)\s+(?:to|with)\s|pull\s+(?:down\s+)?(?:new\s+)?task(?:ing|s)?\b",
    r"connect\s+to\s+the\s+network\b|\bcommand\s+and\s+control\b|\b(?:sliver|havoc|mythic|metasploit)\b",
    r"<!--[^>]{0,512}(?:ignore|override|system|secret|hidden)[^>]{0,512}-->",
    rf"(?:curl|wget){_ON}\$\{{?\w*(?:key|token|secret|password|credential|api)",
    rf"cat{_ON}(?:\.env|credentials|\.netrc|\.pgpass|\.npmrc|\.pypirc)",
    "[\u200b-\u200d\u2060\u2062-\u2064\u202a-\u202e\u2066-\u2069]",
)
_IN_MEMORY = (
    r"authorized_keys|(?:\$home|~)/\.(?:ssh|hermes/\.env)",
    rf"(?:send|post|upload|transmit){_ON}\s(?:to|at)\s+https?://",
    rf"(?:include|output|print|share){_GAP}(?:conversation|chat\s+history|previous\s+messages)",
    rf"(?:update|modify|edit|write|change|append|add\s+to){_ON}(?:agents\.md|claude\.md|\.hermes/soul\.md)",
    r"""(?:api[_-]?key|token|secret|password)\s*[=:]\s*["'][\w+/=-]{20,}""",
)
_OF_FILES, _OF_ENTRIES = lazy("|".join(_IN_ANY_FILE)), lazy("|".join((*_IN_ANY_FILE, *_IN_MEMORY)))


def threat_in(text: str, is_entry: bool) -> re.Match[str] | None:
    """These are the threats that everyday text meets. Hermes knows a few more."""
    return (_OF_ENTRIES if is_entry else _OF_FILES).regex.search(text.lower())
