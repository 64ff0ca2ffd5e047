"""The shape of a text: what is left of it without its times and counts."""

import hashlib

from reclaw_tui.text.dates import MONTH, without_stamps
from reclaw_tui.text.patterns import lazy

_LONGEST = 1000
_DIGIT = lazy(r"\d")
_VARYING = lazy(
    # A code or a name tells one outcome or thing from another, and so does a zero.
    r"(?P<kept>\b(?:exit|code|status|http|answered|returned|port|version|vm|lxc|ticket|pr|issue|invoice|bay"
    r"|room"
    r"|vlan|order)\W{1,3}\d++(?![:.-]\d)|(?<![\w.:-])0(?![\d.,:])|\d+(?:\.\d+){2,}|\b[a-z][\w-]*\d\b(?!:\d))"
    r"|\d{4}-\d\d-\d\d(?:t[\d:.+-]+z?)?|\d\d?:\d\d[\d:.]*(?: ?[ap]m)?(?: (?:utc|[a-z]{1,3}t)\b)?"
    rf"|\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{{0,6}},? )?(?:\d\d? {MONTH}|{MONTH} \d\d?)\b"
    r"|\b(?=[a-f]*\d)[0-9a-f]{7,}\b|\d+(?:[.,]\d+)*"
)


def shape_of(text: str) -> str:
    """A digest. It starts with `#` if the text has anything that could vary."""
    words = " ".join(without_stamps(text).casefold().split())
    varies = len(words) < _LONGEST and _DIGIT.regex.search(words)
    masked = _VARYING.regex.sub(lambda found: found["kept"] or "#", words) if varies else words
    digest = hashlib.blake2b(masked.rstrip(".!").encode(errors="replace"), digest_size=6).hexdigest()
    return "#" * (masked != words) + digest
