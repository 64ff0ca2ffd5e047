"""The statements in one message that are worth keeping."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from reclaw_tui.capture.quotations import (
    label_of,
    outside_quotations,
    own_words,
    quotations,
    split_around_quotations,
)
from reclaw_tui.capture.sync.amendments import amends, awaits_replacement, corrects, is_joke, limits
from reclaw_tui.capture.sync.classify import plain, topic_of
from reclaw_tui.capture.sync.dedupe import gist_of
from reclaw_tui.capture.sync.subjects import has_subject
from reclaw_tui.text.safe import collapse

# Beyond these it is a pasted log or document, not something said.
LONGEST_MESSAGE = 8000
_LONGEST_SENTENCE = 600

_CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_FIRST_PERSON = re.compile(r"\b(?:i|my|me)\b", re.IGNORECASE)
ABOUT_THE_SPEAKER = ("preference", "personal")
_BREAK = re.compile(
    r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\b[DM]r\.)(?<!\bapprox\.)(?<!\b[ap]\.m\.)(?<=[.!?。])\s+"
    r"|[,;]? (?:and |also |but )+(?=(?:please )?(?:remind me|don['’]?t forget))",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"(?:(?:[-*•]|\d\d?[.)]|<?@\S+)\s+"
    r"|(?:hi|hey|hello|thanks|thank you|(?:good )?morning)(?: \w+)?\s*[,!—–-]\s*"
    r"|(?:ok(?:ay)?|so|oh|ah|well|yeah|yep|also|and|btw|by the way|anyway|alright|actually|honestly|fyi"
    r"|heads.up|just so you know|for the record|one more thing|quick update)\b[\s,:!—–-]+)+",
    re.IGNORECASE,
)
_TOLD_TO_KEEP = re.compile(
    r"(?:please |(?:can|could) you )?(?:remember|note|keep in mind|bear in mind)(?: that\b| this:|[:,]"
    r"| (?=i |my |we |our |the ))\s*",
    re.IGNORECASE,
)
_FOR_INFORMATION = re.compile(r"\b(?:fyi|heads.up|just so you know|for the record)\b", re.IGNORECASE)
_LOG_LINE = re.compile(
    r"[/$#{]|\[?\d{4}-\d\d-\d\d[T ]\d|\[?(?:ERROR|WARN|INFO|DEBUG|FATAL)\b|\w{3} +\d+ \d\d:\d\d"
)
_CONTINUES = re.compile(r"(?:because|since|that is because|reason:|it|that|this|they)\b")
_ASSENT = re.compile(
    r"(?:(?:yes|sure|great|sounds good|good idea|perfect)\W+)*"
    r"(?:(?:let us|we will) (?:do|go with|use) (?:it|that|this)|go with that|agreed|approved)\W*"
)
_PROPOSES = re.compile(r"\b(?:suggest|recommend|propose|how about|should we|shall we|we could|we should)\b")
_REDACTED = "[REDACTED"
_ENOUGH_BESIDE_A_SECRET = 5


class Statement(NamedTuple):
    topic: str
    text: str


def sentences(text: str) -> list[str]:
    lines = (collapse(line) for line in text.splitlines())
    return [sentence for line in lines for sentence in _BREAK.split(line) if sentence]


def statements_in(text: str, previous: str = "") -> list[Statement]:
    """`text` is redacted already. `previous` is the message before, which a bare "let's do that" adopts."""
    return statements_across(text, previous)[0]


def statements_across(
    text: str, previous: str = "", later: Iterable[str] = (), skip: int = 0
) -> tuple[list[Statement], list[int]]:
    """The same, amended by the speaker's `later` messages; and how many sentences each of those gave.

    `skip` is that number for this message.
    """
    found: list[Statement] = []
    before, joined = "", False
    for whole, sentence, topic in islice(_classified(text), skip, None):
        last = found[-1] if found and joined else None
        follows = _CONTINUES.match(plain(sentence)) is not None
        if _ASSENT.fullmatch(plain(sentence)):
            proposals = [s for s in (*sentences(previous), before) if _PROPOSES.search(plain(s))]
            found += [Statement("decision", f"Agreed: {proposal}") for proposal in proposals[-1:]]
            topic = "decision" if proposals else ""
        elif last and topic == "fix" and last.topic in ("blocker", "fix"):
            found[-1] = Statement("fix", f"{last.text} {sentence}")
        elif (last or _reaches_back(before, whole)) and _amend(found, whole, topic, same_message=True):
            topic = "amendment" if found else ""
        elif last and follows and "?" not in sentence and len(gist_of(sentence).terms) > 1:
            found[-1] = Statement(last.topic, f"{last.text} {sentence}")
            topic = last.topic
        elif topic and before and not joined and (follows or plain(sentence).startswith("fixed by")):
            found.append(Statement(topic, f"{before} {sentence}"))
        elif topic:
            found.append(Statement(topic, sentence))
        before, joined = sentence, bool(topic)
    found = [Statement(topic, said) for topic, said in found if _has_substance(topic, said)]
    taken: list[int] = []
    for message in later if found else ():
        taken.append(0)
        for whole, _, topic in _classified(message):
            near = joined or any(taken) or _reaches_back(before, whole)
            if not (near and _amend(found, whole, topic, same_message=taken[-1] > 0)):
                return found, taken
            taken[-1] += 1
    return found, taken


def _reaches_back(between: str, sentence: str) -> bool:
    """Whether it is about the statement, though another sentence came between."""
    return (corrects(sentence) or limits(sentence)) and not is_joke(sentence) and "?" not in between


def _amend(found: list[Statement], sentence: str, topic: str, *, same_message: bool) -> bool:
    """Add the sentence to the last statement, if it limits or corrects that. A joke is no statement."""
    if not found:
        return False
    last = found[-1]
    if _REDACTED in sentence:
        sentence = sentence[: sentence.index(_REDACTED)] + "…"
    if is_joke(sentence):
        found.pop()
        return True
    replaces = "?" not in sentence and awaits_replacement(sentences(last.text)[-1])
    if not (replaces or amends(last.text, sentence, stands_alone=bool(topic), same_message=same_message)):
        return False
    stop = "." if last.text[-1].isalnum() else ""
    found[-1] = Statement(last.topic, f"{last.text}{stop} {sentence}")
    return True


def _classified(text: str) -> Iterator[tuple[str, str, str]]:
    """Each sentence as it was said, the same without its lead-in, and its topic."""
    for name, whole in _own_sentences(text[:LONGEST_MESSAGE]):
        if len(whole) > _LONGEST_SENTENCE or _LOG_LINE.match(whole):
            continue
        sentence = whole[lead.end() :] if (lead := _LEAD_IN.match(whole)) else whole
        told = _TOLD_TO_KEEP.match(sentence)
        sentence = sentence[told.end() :].rstrip("?") if told else sentence
        if not sentence:
            continue
        marked = (told or _FOR_INFORMATION.search(whole)) and "?" not in sentence
        topic = topic_of(outside_quotations(sentence)) or ("context" if marked else "")
        if name and topic and is_first_person(sentence):
            # It may be a line of a pasted chat, so it keeps the name, and is not about the speaker.
            sentence = sentence if label_of(sentence) else f"{name}: {sentence}"
            topic = "context" if topic in ABOUT_THE_SPEAKER else topic
        yield whole, sentence, topic


def is_first_person(sentence: str) -> bool:
    return bool(_FIRST_PERSON.search(outside_quotations(sentence)))


def _own_sentences(text: str) -> Iterator[tuple[str, str]]:
    """Each with the name that its paragraph is under, if any."""
    text = own_words(_CODE.sub(lambda code: "\n>\n" if "\n" in code[0] else "", text))
    for start, end in quotations(text):
        text = text[:start] + re.sub(r"\s", " ", text[start:end]) + text[end:]
    name = ""
    for line in map(collapse, text.splitlines()):
        label = label_of(line)
        name = label if label is not None else name if line else ""
        yield from ((name, sentence) for sentence in split_around_quotations(line, _BREAK) if sentence)


def _has_substance(topic: str, text: str) -> bool:
    terms = gist_of(text).terms
    if _REDACTED in text:
        return topic in ("decision", "fix", "blocker") and len(terms) >= _ENOUGH_BESIDE_A_SECRET
    return has_subject(text) and len(terms) >= (1 if topic in ("decision", "personal", "task") else 2)
