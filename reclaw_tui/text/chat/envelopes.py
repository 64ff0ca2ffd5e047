"""What a gateway puts around a message: banners in square brackets, and the blocks that they open.

Each channel words its own, so a banner is known by its place and by being about the message itself.
The mark of a forwarded message is no envelope, since it says whose words follow.
"""

import re
from collections.abc import Iterator

from reclaw_tui.text.diff import Span
from reclaw_tui.text.patterns import lazy
from reclaw_tui.text.sentences import was_cut

_MEDIA = r"(?:media|attachment|image|photo|audio|voice|video|sticker|document)s?"
_CARRIED = rf"(?:{_MEDIA}|(?:message|file|thread|transcript)s?|history|context|location|reply|queue overflow)"
# The words that may stand beside it. Any other makes the bracket somebody's own title.
_QUALIFIER = (
    r"(?:[a-z]+ed|sent|an?|the|new|current|previous|earlier|recent|pending|unread|incoming|inbound|user|chat"
    r"|group|channel|conversation|starter|announce|note|data|id|result|system|slack|discord|telegram|whatsapp"
    r"|signal|matrix|mattermost|\d+(?:/\d+)?)"
)
_TAIL = r"(?:$|[:,]| [^\w\s]| (?:while|since|from|that|to|by|for|during|after|before|with|in|at)\b)"
# With nothing before the noun, these are how people head their own notes.
_OWN_TITLE = (
    r"(?:context|location|history): [^\W\d]"
    r"|(?!messages? )\w+(?: (?:for|to|in|at|with|by|before|after)|s from)\b"
)
_ABOUT_THE_MESSAGE = lazy(
    rf"(?i)(?!{_OWN_TITLE})(?:{_QUALIFIER} ){{0,4}}{_CARRIED}(?: (?:{_QUALIFIER}|{_CARRIED})){{0,4}}{_TAIL}"
    r"|(?:replying|in reply) to\b|quoting |(?:attached|from): "
)
_OF_THE_GATEWAY = lazy(r"(?i)\b(?:agent|assistant|gateway|turn) (?:was|is)\b|\bfor context\b")
# It tells how the message travelled.
_DELIVERY = lazy(
    r"(?i)(?:(?:\w+ ){0,2}messages? (?:\w+ ){0,2})?"
    r"(?:queued|buffered|batched|delivered|received|relayed|sent|transcribed)"
    r" (?:via|while|during|since|through)\b"
)
# Two fields or more, of which one says who sent it, or in which chat.
_FIELDS = lazy(
    r"(?i)(?=.*\b(?:sender|(?:chat|msg|message|thread|sender|user|channel)[_ ]?(?:id|type|name))[:=])"
    r"\w+[:=].*[ |,;]\w+[:=]"
)
_LEFT_OUT = lazy(
    rf"(?i)(?=.*\b{_MEDIA}\b)"
    r".*\b(?:omitted|removed|skipped|unavailable|could not be|not (?:allowed|included))\b"
)
_NAMES_MEDIA = lazy(r"\((?:image|audio|video|application|text)/[\w.+-]+\)|media://")
_ONE_WORD = lazy(rf"(?i){_MEDIA}")
_OTHERS_WORDS = lazy(
    r"(?i)\b(?:history|for context|starter|since your|(?:previous|earlier|recent) messages)\b"
)
_OWN_WORDS = lazy(r"\[(?i:current|new|latest) (?:user )?message\b[^\]\n]{0,80}\]")

_BRACKET = lazy(r"\[([^\W_][^\[\]\n]{2,600}+)(?:\](?![(\[:])|\Z)")
_NOT_A_BANNER = lazy(r"(?i)forwarded|startup context|subagent context|message_id|.*reference only")
# What may come before a banner on its line. Flattening a message leaves only a space after the last one.
_BEFORE = lazy(r"(?:\A|\n|\]|```|\b(?:user|Goal:)|\A-) *\Z")
_CONTINUATION = lazy(
    r"\s{1,4}(?:To send an? \w+ back, (?:[^\n]{0,600}+(?=\n)|[^\n]{0,600}?in the text body\.|[^\n]{0,600})"
    r"|Dropped \d+ \w+ due to cap\.(?:\s{1,2}Summary:)?|---(?!\S)(?!\s{1,2}[A-Z][a-z]+(?: [a-z]+)? #\d))"
)
# The parts of a message that the gateway has numbered or labelled.
_PART = lazy(
    r"---\s{1,2}[A-Z][a-z]+(?: [a-z]+)? #\d{1,3}(?: \([^)\n]{1,80}\))?:?(?!\S)"
    r"|^[A-Z][a-z]+ed #\d{1,3}\r?$|(?<!\S)(?:User text|Transcript):(?!\S)"
    r"|^Description:\r?\n(?:[^\r\n]++(?:\r?\n|\Z))*+"
)
_TAGGED = lazy(
    r"(?<!`)<media:[a-z]{1,16}>(?: \(\d+ [a-z]+\))?"
    r"""|<file name="[^"\n]{1,300}" mime="[^"\n]{1,100}">[\s\S]*?(?:</file>|\Z)"""
    r"|(?:^|(?<=^user ))<((?:system|message|sender|chat|channel|inbound)"
    r"[-_](?:reminder|notice|meta(?:data)?|info))>[\s\S]{0,4000}?</\1>"
)
_GAP = lazy(r"\n\r?\n")
_LONGEST_BLOCK = 12_000


def envelopes(text: str) -> Iterator[Span]:
    if "<" in text:
        yield from (match.span() for match in _TAGGED.regex.finditer(text))
    position, first = 0, None
    while bracket := _BRACKET.regex.search(text, position):
        position = bracket.end()
        if end := _block_end(text, bracket) or (_is_banner(text, bracket) and _banner_end(text, bracket)):
            first, position = first or end, end
            yield bracket.start(), end
    if first:
        yield from (match.span() for match in _PART.regex.finditer(text, first))


def _block_end(text: str, bracket: re.Match[str]) -> int:
    """Of `[Replying to …] … [/Replying]`, or of `[Quoted message begins] … [Quoted message ends]`."""
    title = bracket[1].removesuffix(" begins")
    if _NOT_A_BANNER.regex.match(title) or not (title[0].isupper() and _ABOUT_THE_MESSAGE.regex.match(title)):
        return 0
    closing = f"[/{title.split()[0].rstrip(':')}" if title == bracket[1] else f"[{title} ends"
    start = text.find(closing, bracket.end(), bracket.end() + _LONGEST_BLOCK)
    return text.find("]", start, start + 100) + 1 if start >= 0 else 0


def _is_banner(text: str, bracket: re.Match[str]) -> bool:
    title, (start, end) = bracket[1], bracket.span()
    if _NOT_A_BANNER.regex.match(title) or not (bracket[0].endswith("]") or was_cut(text)):
        return False
    if _NAMES_MEDIA.regex.search(title):
        return True
    # The underscore keeps the start of the slice from passing for the start of the text.
    if not _BEFORE.regex.search(text[:start] if start < 16 else f"_{text[start - 16 : start]}"):
        return False
    if " " not in title:
        # In lower case it is a section of an INI file, or a channel's tag.
        return title.istitle() and bool(_ONE_WORD.regex.fullmatch(title)) and "=" not in text[end : end + 40]
    shapes = (_ABOUT_THE_MESSAGE, _DELIVERY, _FIELDS, _LEFT_OUT)
    return bool(_OF_THE_GATEWAY.regex.search(title)) or any(shape.regex.match(title) for shape in shapes)


def _banner_end(text: str, bracket: re.Match[str]) -> int:
    """With the earlier messages that it announces, or the gateway's advice after it."""
    end = bracket.end()
    if _OTHERS_WORDS.regex.search(bracket[1]):
        if own := _OWN_WORDS.regex.search(text, end, end + _LONGEST_BLOCK):
            return own.end()
        if gap := _GAP.regex.search(text, end + 2, end + _LONGEST_BLOCK):
            return gap.end()
        return len(text) if was_cut(text) else end
    return more.end() if (more := _CONTINUATION.regex.match(text, end)) else end
