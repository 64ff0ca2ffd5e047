"""The tags and headings under which memory plugins put what they recall. Each plugin names its own."""

import re

from reclaw_tui.text.patterns import lazy
from reclaw_tui.text.sentences import was_cut

_RECALLED = r"(?i:(?:relevant|recalled|retrieved|related|injected) (?:[\w-]+ )?memor(?:y|ies)|memory context)"
OPENING = (
    r"""<[A-Za-z][\w:.-]{2,60}(?: [\w-]{1,40}=(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w.]{1,40})){0,8} ?>"""
    r"|\[(?i:(?:[\w-]{1,30}[ _]){0,2}(?:memor(?:y|ies)|recall(?:ed)?)(?:[ _][\w-]{1,30}){0,2})\]"
    r"|<!-- ?(?i:[\w: -]{0,40}?(?:memor|recall)[\w: -]{0,40})-->"
    rf"|(?:(?:\#{{1,3}}|={{2,8}}|-{{2,8}}) |\*\*|^){_RECALLED}"
    r"(?: \([^)\n]{1,40}\))?[:*= -]{0,10}(?=\r?\n)"
)

# Such a name is enough. A bare <memory> may be a virtual machine's, and needs a look inside.
_CERTAIN = lazy(r"memories|recall|memory[ _-]?context|(?:relevant|retrieved|injected|user)[ _-]memory")
_LIKELY = lazy(
    r"memory|remember|[_:-]context|context[_-]|knowledge|retriev|facts|\bmem\d|[_-]mem\b"
    r"|(?:past|previous|earlier|prior)[_-](?:conversation|session|chat)"
)
_PROSE = lazy(r"[^\W\d]+,? [^\W\d]+,? [^\W\d]+|[^\x00-\u2e7f]{4}")
_ITEMS = lazy(r"(?:^|\s)(?:[-*•]|\d{1,2}\.) \S")
_SPEAKS_OF_RECALL = lazy(
    r"(?i)\bmemories\b|\brecalled\b|long-term memory|\b(?:previous|past|earlier) (?:conversation|session)s\b"
    r"|\b(?:score|similarity|relevance)[:=] ?\d|\[0\.\d+\]|\b(?:remember|know) about (?:the|this) user\b"
)
_LISTED = lazy(r"(?:\s{1,4}^ {0,4}(?:[-*•]|\d{1,2}\.) [^\n]*+)++")
_END_MARK = lazy(r"(?i)\s{1,4}^(?:={2,8}|-{2,8}|<!--)(?:[^\n]{0,60}(?:\bend\b|/)[^\n]{0,60}|[=-]*)$")
# A person cannot see what a plugin has added, so a block that they point at is their own.
_POINTS_BACK = lazy(r"(?i)\b(?:these|those|them|above)\b|\b(?:this|that|it)(?:[.?!:,]|$| (?:for|to|in|up)\b)")
_LONGEST, _LONGEST_CUT, _PREAMBLE = 12_000, 480, 200


def end_of_block(text: str, opening: re.Match[str]) -> int | None:
    """None if what opens here is not recalled memory."""
    start = opening.end()
    if opening[0][0] not in "<[" or opening[0].startswith("<!--"):
        return _end_of_list(text, start)
    tagged = opening[0][0] == "<"
    name = opening[0][1:-1].split()[0] if tagged else opening[0][1:-1]
    closing, name = f"</{name}>" if tagged else f"[/{name}]", name.lower()
    certain = bool(_CERTAIN.regex.search(name))
    if (end := text.find(closing, start, start + _LONGEST)) < 0:
        cut = was_cut(text) and len(text) - start < _LONGEST_CUT
        if cut and tagged and (certain or _is_recalled(name, text[start:], leads=False)):
            return len(text)
        if tagged:
            return start if certain else None
        return _end_of_list(text, start) if certain or re.search(r"long.term", name) else None
    after = end + len(closing)
    # A plugin puts its block first, and the person's words come after a gap.
    leads = text[: opening.start()].strip() in ("", "user") if opening.start() < 16 else False
    leads = leads and bool(re.match(r"\s*\n\s*[^\s<]", text[after : after + 16]))
    leads = leads and not _POINTS_BACK.regex.search(text[after : after + _PREAMBLE])
    return after if certain or _is_recalled(name, text[start:end], leads=leads) else None


def _end_of_list(text: str, start: int) -> int | None:
    """Of the list under a heading, with the line that closes it, if there is one."""
    if not (items := _LISTED.regex.match(text, start)):
        return None
    return (_END_MARK.regex.match(text, items.end()) or items).end()


def _is_recalled(name: str, body: str, *, leads: bool) -> bool:
    """By a name of memory around prose; or, whatever the name, by a list that is put before the message."""
    if not _PROSE.regex.search(re.sub(r"<[^<>]{1,300}>", "|", body)):
        return False
    if _LIKELY.regex.search(name):
        return True
    if not _ITEMS.regex.search(body):
        return False
    own = re.search(r"instruction|task|todo|step|rule|requirement|item|question|example|\bmy[_-]", name)
    return bool(_SPEAKS_OF_RECALL.regex.search(body, 0, _PREAMBLE)) or (
        leads and not own and not name.isalpha()
    )
