"""The parts of a message that are somebody else's words."""

import re
from collections.abc import Iterator

from reclaw_tui.capture.shell import BULLET, code_lines
from reclaw_tui.text.diff import Span
from reclaw_tui.text.patterns import lazy
from reclaw_tui.text.word_lists import WordLists

_QUOTATION = lazy(
    r'"""[^"]{1,4000}+"""|<(?:blockquote|quote)>[^<]{1,4000}+</\w+>|\[quote[^\]\n]{0,80}\][^\[]{1,4000}+\[/quote\]'
    r'|(?<!\w)"(?=\S)[^"]{1,4000}+"|[“„][^“”„]{1,4000}+[”“"]|«[^«»]{1,4000}+»|「[^「」]{1,4000}+」'
    r"|(?<![\w'’])['‘](?=\w\S* )(?:[^'’‘\n]|(?<=\w)['’](?=\w)){1,1000}+['’](?!\w)"
    # One that is never closed.
    r'|(?<=[\w:,] )["“](?=[^\W\d])[^"”]++\Z'
)
_TELLS = (
    r"(?:wr(?:ote|ites)|sa(?:id|ys)|replied|answered|(?:replies|answers|reads)(?=:)|respond(?:ed|s)|told|tells|sent|sends"
    r"|(?:text|e?-?mail|messag|post|comment|ask|explain|mention|shar|forward|tweet|ping|complain|dm['’]?)e?d"
    r"|asks|put it)"
)
_WRITING = (
    r"(?:message|(?:e-?|voice)?mail|text|note|reply|answer|response|letter|dm|post|comment|review|words|bio)"
)
_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?"
_NAME = r"@?[^\W\d_][\w.'’-]*+(?: [^\W\d_a-z][\w.'’-]*+){0,2}"

# All that follows one of these is pasted.
_PASTED = lazy(
    r"(?i:^[-—_=*\[ ]{0,40}+(?:(?:begin|start of) )?(?:forwarded(?: message)?|original message)"
    r"(?: from [^\n]{1,120}?)?"
    r"(?:[-—_=* ]{0,40}\r?$|[:\]])|^Forwarded message |^fwd?(?: from [^\n:]{1,60})?:"
    rf"|^[^\n]{{0,60}}(?:\w['’]s {_WRITING}|{_WRITING} from \w+) (?:is )?(?:below|follows)\W{{0,2}}$"
    r"|^[^\n]{0,30}\b(?:translate|proofread|summari[sz]e|reply to) (?:this|the following)[^\n:]{0,30}:)"
    # The speaker says that they are passing something on.
    r"|(?i:^(?:i['’]m |i am |just )?(?:pasting|pasted|forwarding|copied|copying|quoting)\b"
    r"(?=[^\n]{0,40}\b(?:what|from|this|below|here)\b)(?![^\n]*\b(?:my|to|into)\b)[^\n.!?]{0,80}$)"
    r"|^From: [^\n]{1,200}\n(?:To|Sent|Date|Subject|Cc): |^From: [^\n]{0,100}@"
    rf"|^\[[\d/., -]{{0,14}}{_CLOCK}[\d/., -]{{0,14}}\] <?{_NAME}[:>] |^[\d/.]{{6,10}}, {_CLOCK} - {_NAME}: "
    rf"|^(?=[^a-z]){_NAME}(?:, \[[^\]\n]{{0,24}}{_CLOCK}\]|  +\[?{_CLOCK}\]?| — [^\n]{{0,16}}{_CLOCK})\r?$"
)
# To whom, where and when. Anything else after the verb makes it the speaker's own account.
_CIRCUMSTANCE = (
    r"(?: (?:me|us|this|that|back|over|along|the following|as follows|earlier|yesterday|today|just now"
    r"|(?:this|last) \w+|an? \w+|(?:to|in|on|at|via|about) (?:(?:the|my|our|his|her|their|an?) )?[^\s:]+"
    r"(?::\d\d)?(?: (?:chat|channel|thread|group))?)){0,4}"
)
_FIRST_PERSON = r"\s{1,4}(?:i|my|we|our|hi|hello|dear)\b"
# It ends with the colon, or with the comma before an "I".
_INTRODUCTION = lazy(
    rf"(?i)(?:\b{_TELLS}|\b(?:{_WRITING}|this|this is|got)(?: i got)? from(?: [^\s:]+){{1,4}}?"
    rf"|(?:\w['’]s|\bhis|\bher|\btheir) {_WRITING}(?: (?:was|is))?|\b(?:quot(?:e|ing)|according to)"
    rf"(?: [^\s:]+){{0,3}}?|^from (?!my |now|here)(?:[^\s:]+ )?[^\s:]+(?=:$)){_CIRCUMSTANCE}"
    r"(?::(?=\s|\Z)|,(?= (?:i|my)\b))"
    # However it is worded, a first person that starts after the mention of somebody's words is theirs.
    rf"|(?:\b(?!ask){_TELLS}|(?:\w['’]s|\b(?:his|her|their|this))(?: \w+)? {_WRITING})\b"
    rf"(?:[^\n.!?:\0]{{0,60}}:(?=\s)| [-–—](?= )"
    rf"|(?: (?:me|us|this|back)){{0,2}}(?=\r?\n)|(?: me| us)? this\.)(?={_FIRST_PERSON})"
)
# A letter that the speaker goes on after is one that they pasted.
_LETTER = lazy(
    r"(?i:^(?:hi|hello|hey|dear)\b[^\n]{0,30}\n)[\s\S]{1,4000}?"
    rf"^(?:\w+ ){{0,2}}\w+,\r?\n{_NAME}\r?\n(?=\s*\n(?!P\.?S\b|--)\S)"
)
# The speaker, a program or nobody is the one who tells.
_OWN_TELLING = lazy(
    rf"(?i)(?:\b(?:i|we|you)(?:['’]\w+)?(?: \w+)?|\b(?:that|being|is|are|was|were|be|been|gets?|my|your"
    r"|(?:log|error|output|command|alert|console|dashboard|monitor|build|test|script|job|check)s?))"
    rf" {_TELLS}\b|\b(?:always|never|when(?:ever)?|if|prefer|decided)\b"
)
_GREETING = lazy(r"(?i)\s*(?:hi|hello|hey|dear)\b[^\n]{0,30}\n")
_LABEL = lazy(
    rf"(?:{BULLET})?(?:<(?P<nick>[\w.-]{{1,24}})> "
    rf"|\**(?P<name>(?:(?:[Ff]rom|[Pp]er) (?:the )?)?{_NAME}(?: \([^)\n]{{1,30}}\))?)\**:\**(?:\s|\Z))"
)
_OWN_LABELS = WordLists("capture")["own-labels"]
_STOPS = ("\n", ". ", "! ", "? ")
# Fewer words than this in quotes are a name or a value.
_FEWEST_WORDS = 3


def own_words(text: str) -> str:
    """Without code blocks, `>` lines, and what is forwarded or introduced as another's."""
    # In Slack and Discord, this mark quotes all that follows. Before code, it is Python's prompt.
    lines = re.split(r"(?m)^>>> (?=[A-Z][\w'’]*,? \w)", text, maxsplit=1)[0].split("\n")
    code = code_lines(lines)
    # A block ends what was introduced, so it leaves a mark until that has been cut.
    text = "\n".join(">" if n in code or line.lstrip()[:1] == ">" else line for n, line in enumerate(lines))
    if pasted := _PASTED.regex.search(text):
        text = text[: pasted.start()]
    text = _LETTER.regex.sub("", text)
    kept, position, masked = [], 0, _blanked(text)
    for found in _INTRODUCTION.regex.finditer(masked):
        if found.start() < position:
            continue
        start = max(position, *(masked.rfind(stop, position, found.start()) + 1 for stop in _STOPS))
        end = _end_of_report(masked, found.end())
        if end > found.end() and not _OWN_TELLING.regex.search(masked, start, found.end()):
            kept.append(text[position:start])
            position = end
    return re.sub(r"(?m)^>$", "", "".join((*kept, text[position:])))


def _end_of_report(masked: str, start: int) -> int:
    """Words with no marks around them run to the end of the paragraph; a letter, to that of the message."""
    rest = masked[start:]
    if rest.lstrip()[:1] in ("", ">", "\0") or rest.lstrip().startswith(("http", "/")):
        return start
    if not rest.partition("\n")[0].strip() or _GREETING.regex.match(rest):
        return len(masked)
    return start + gap.start() if (gap := re.search(r"\n\s*\n", rest)) else len(masked)


def quotations(text: str) -> Iterator[Span]:
    """Of the words in quotation marks, with the marks."""
    for match in _QUOTATION.regex.finditer(text):
        if len(match[0].split()) >= _FEWEST_WORDS or match[0][0] == "「":
            yield match.span()


def _blanked(text: str) -> str:
    parts, position = [], 0
    for start, end in quotations(text):
        parts += [text[position:start], "\0" * (end - start)]
        position = end
    return "".join((*parts, text[position:]))


def outside_quotations(sentence: str) -> str:
    """For judging what the speaker says, with one word in the place of each quotation."""
    return re.sub("\0+", "Something", _blanked(sentence))


def split_around_quotations(text: str, boundary: re.Pattern[str]) -> list[str]:
    """As `boundary.split`, but a quotation stays whole, and with the words that say whose it is."""
    masked = _blanked(text)
    # A full stop just inside the closing mark ends the sentence, if a capital follows.
    for end in re.finditer(r"\0(?=\s+[A-Z])", masked):
        if text[end.start() - 1] in ".!?":
            masked = f"{masked[: end.start()]}.{masked[end.end() :]}"
    cuts = [0, *(edge for gap in boundary.finditer(masked) for edge in gap.span()), len(text)]
    return [text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def label_of(line: str) -> str | None:
    """The name before a line of pasted chat. Blank for a label that is no name, and None without one."""
    if not (label := _LABEL.regex.match(line)):
        return None
    name = label["nick"] or label["name"]
    return "" if name.casefold() in _OWN_LABELS else name
