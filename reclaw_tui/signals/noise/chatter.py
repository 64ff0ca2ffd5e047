"""Sentences that say nothing worth keeping.

Chatter is told by having no word outside a small vocabulary, not by having a word inside it. So one new word,
a "not" or a "failed" included, makes a sentence content.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from reclaw_tui.signals.noise.news import is_news
from reclaw_tui.signals.noise.transient import TRANSIENT, is_transient
from reclaw_tui.text.dates import MONTH
from reclaw_tui.text.patterns import lazy
from reclaw_tui.text.safe import collapse
from reclaw_tui.text.word_lists import WordLists

_LISTS = WordLists("chatter")
_GREETINGS = _LISTS["greetings"]
_ACKNOWLEDGEMENTS = _LISTS["acknowledgements"]
_GLUE = _LISTS["glue"]
_LABELS = _LISTS["labels"]
_HEARTBEATS = _LISTS["heartbeats"]
_SCHEDULED = _LISTS["scheduled"]
_ALL_WELL = _LISTS["all-well"]
_CHECKS = _LISTS["checks"]
_PASSED = _LISTS["passed"]
_RECURRING = _LISTS["recurring"]
_ENDED = _LISTS["ended"]
# Stands for a whole sentence, and is no word.
_TRANSIENT = "<transient>"
_ROUTINE = _LISTS["routine"]

_MATTERS = (
    r"(?:changes?|errors?|issues?|problems?|alerts?|updates?|actions?|tasks?|messages?|e?mails?|output"
    r"|news|items?"
    r"|events?|reply|response|work|warnings?|failures?|anomalies|incidents?|activity|notifications?"
    r"|attention)"
)
# Phrases that say nothing though their words could, each with the word that stands in for it.
_PHRASES = (
    (
        lazy(
            r"\bnothing (?:new |else |urgent )?(?:to (?:report|do|store|add|note|sync|process)"
            r"|(?:that )?(?:needs?|needed"
            r"|requires?|requiring|needing) (?:\w+ )?(?:attention|doing|action)|(?:has )?changed|pending"
            r"|happened|of note)"
            r"|\bnothing (?:new|urgent|else)|\b(?:no|0|zero|without) (?:(?:new|pending|further|urgent"
            rf"|unread|open) ){{0,2}}{_MATTERS}\b"
            rf"(?: (?:or|and) {_MATTERS})?(?: (?:is |are |was |were )?(?:needed|required|found|detected"
            r"|taken|to report|due))?"
            r"|\ball (?:systems )?(?:is )?(?:clear|quiet|good|well|nominal|go)\b|\bstill (?:here|alive"
            r"|running)"
            r"|\b(?:will check|checking) (?:again|back)|\beverything (?:is|looks|seems) (?:fine|good"
            r"|normal|ok)"
            r"|\bstanding by|\bexit(?:ed)?(?: with)?(?: code| status)?[ =:]+0\b|\bgoing back to sleep"
            r"|\b(?:inbox|calendar|queue) (?:is )?(?:empty|clear)\b|\bup and running|\bup to date"
            r"|\bwithin (?:normal |expected )?(?:limits|range|thresholds)|\b200 ok\b"
            r"|\bnothing (?:found|due|scheduled|noteworthy|notable|unusual)"
            r"|\bno (?:upcoming|scheduled) events"
            r"|\bexec (?:completed|finished) \([\w =-]{1,60}(?:, [\w =-]{1,60})?, code 0\)"
        ),
        " ok ",
    ),
    (
        lazy(
            r"\bhow was your (?:day|weekend|night)|\bwhat(?:'s| is) on the agenda"
            r"|\bgood (?:night|day)|\bhow(?: are|'re| r) (?:you|u|things)(?: doing)?|\bhow(?:'s"
            r"| is) it going|\bwhat's up"
            r"|\b(?:how|what) (?:can|may) i (?:help|assist|do)|\b(?:are )?you (?:still )?(?:there|around"
            r"|awake|up|online)\b"
            r"|\b(?:see|talk to|catch) (?:you|ya)(?: later| soon| tomorrow)?|\btalk (?:soon|later"
            r"|tomorrow)|\btake care"
            r"|\bhave a (?:good|great|nice|lovely) (?:day|night|one|weekend|evening)|\bnice to (?:meet"
            r"|see) you"
            r"|\bhope (?:you(?:'re| are)|all is) (?:doing )?well|\bjust checking in|\banyone (?:here|there"
            r"|around)"
            r"|\bwhat (?:would you like|do you want|shall we|are we) (?:to )?(?:do|work on|working on)"
            r"|\bready when you are|\bbe right back|\bgotta (?:go|run)|\bhappy (?:monday|friday)|^night\W*$"
            r"|\bcan you hear me|\bis this (?:thing )?(?:on|working)\b|\bexchanged (?:greetings|pleasantries)"
            r"|\basked (?:how (?:the assistant|it|i) (?:is|was|am)(?: doing)?"
            r"|(?:if|whether) the (?:assistant|agent|bot) (?:is|was) (?:there|online|awake))"
        ),
        " hi ",
    ),
    (
        lazy(
            r"\bsure thing|\b(?:i'm|i am) (?:back|online|here|ready)|\b(?:ready|here) to (?:help|assist|go)"
            r"|\bgot it|\bwill do|\bsounds (?:good|great|fine|like a plan)|\bmakes sense|\bno (?:worries"
            r"|prob\w*|thanks)"
            r"|\blet me (?:check|see|look|take a look)|\blet me know(?: if (?:you need|there(?:'s| is)))?"
            r"|\bon it\b"
            r"|\b(?:one|just a) (?:moment|sec(?:ond)?|minute)|\b(?:happy|glad) (?:to|i could) help"
            r"|\bmy pleasure"
            r"|\b(?:that|it) (?:works|worked|helps|helped)|\bof course|\bnever ?mind|\bcopy that"
            r"|\bappreciate (?:it|that)"
            r"|\b(?:good|nice|great) (?:job|work|stuff|to know)|\bi see\b|\bkeep (?:that|it) in mind"
            r"|\bfair enough|\b(?:working on|looking into|let me look into) (?:it|that|this)\b"
            r"|\b(?:give me a|hold on a|hang on a) (?:moment|sec(?:ond)?|minute)|^(?:hold|hang) on\W*$"
            r"|\bis there anything else(?: i can (?:help|do))?|\bthat(?:'s"
            r"| is) all(?: for (?:now|today))?|\boffered (?:to )?help"
            r"|\b(?:doing|i'm) (?:well|great|fine|good)|\bfor asking|\bfeel free to (?:ask|reach out)"
            r"|\bremember that\W*$|\bcan i help|\bfor (?:letting me know|the (?:update|info|heads[- ]up))"
            r"|^\W*no\W*$"
        ),
        " thanks ",
    ),
)
_NAME = lazy(
    r"\b((?i:hi|hello|hey|thanks|thank you|morning|afternoon|evening|night|bye|cheers|welcome)),? [A-Z][a-z]+"
    r"(?=\s*(?:[,.!?]|$))"
    r"|^[A-Z][a-z]+: (?=(?i:hi|hello|hey|yo|thanks|ok thanks|lol|good morning)\b)"
)
# An underscore is a word character too, so the obvious way to write this takes exponential time.
_JOINED = r"[a-z][^\W_]*+(?:_?-|_)\w++(?:-\w++)*+"
_JOB_NAME = lazy(
    r"""\b(cron(?: ?job| task| run)?|scheduled (?:job|task|run)|job)(?::? (?:["'`(][^"'`)\n]{1,60}["'`)]"""
    rf"|{_JOINED})"
    r"|:? (?:[a-z]+ ){1,2}?(?=(?:completed|finished|ran|succeeded|triggered|started|executed|fired|ok)\b))"
    rf"|\b{_JOINED} (?=cron\b)"
)
# With one of these, what looks like a job's name may be what went wrong.
_TROUBLE = lazy(
    r"\b(?:not|never|no(?! (?:new|changes|errors|output|issues|action))|fail\w*|delet\w+|dropp\w+|only|twice"
    r"|last|must|should|(?:wrong|partial|bare|slow|unexpected|incorrect"
    r"|accidental)(?:ly)?|half|late|hung|stuck"
    r"|crash\w*|killed|abort\w*|timed|timeout|error|denied|corrupt\w*|missed|disabled|paused|oom)\b|n't"
)
_WHEN = lazy(
    r"\b\d{4}-\d\d-\d\d(?:t[\d:.]+z?)?|\b\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?|\b(?:utc|gmt|ce?s?t|[ep][sd]t)\b"
    r"|#\d+"
    r"|\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?(?=,? (?:\d|[a-z]{3,9} \d))"
    rf"|\b{MONTH} \d\d?(?:st|nd|rd|th)?\b(?:,? 20\d\d)?"
    r"|\b[0-9a-f]{8}-[0-9a-f-]{27}\b|\(\d+\)"
)
# What varies from one routine report to the next. A high percentage is news.
_READINGS = lazy(
    r"\b(?:on|from|for) [a-z]+(?:-[a-z]+)?-?\d+\b|\b[a-z]+-\d+(?=:? (?:is )?(?:ok|healthy|passed)\b)"
    r"|(?<![\w.-])(?:[0-6]?\d ?%|\d+(?:[./]\d+)?(?: ?(?:ms|[smhd]|sec\w*"
    r"|min\w*|hours?|days?))?"
    r"\b(?! ?%))|\b(?=[a-f]*\d)[0-9a-f]{6,}\b|\btook\b|\bduration\b"
)
_PERMISSION = lazy(r"\b(?:fine|ok|okay|good|normal) to\b")
_WORD = lazy(r"[^\W_]+(?:[-_'./][^\W_]+)*")
_SOCIAL = _GREETINGS | _ACKNOWLEDGEMENTS | _GLUE | _LABELS
_REPORTING = _SOCIAL | _HEARTBEATS | _SCHEDULED | _ALL_WELL | _ROUTINE
_LONGEST = 400
_SPELLED = " ".join((TRANSIENT.source, _WHEN.source, _READINGS.source, *(one.source for one, _ in _PHRASES)))
_STRANGE_WORDS, _TELLING_START = 3, 4


# A title repeats its details, and a backlog repeats itself.
@lru_cache(maxsize=1024)
def chatter_words(sentence: str) -> frozenset[str] | None:
    """Its words, if it could be chatter; None if it says something whatever stands around it."""
    if len(sentence) > _LONGEST:
        return None
    if _is_plainly_content(sentence):
        return None
    text = _NAME.regex.sub(r"\1", collapse(sentence)).lower().replace("’", "'")
    if is_transient(text):
        return frozenset((_TRANSIENT,))
    written = text
    for phrase, word in _PHRASES:
        text = phrase.regex.sub(word, text)
    if ("job" in text or "cron" in text or "scheduled" in text) and not _TROUBLE.regex.search(text):
        text = _JOB_NAME.regex.sub(r"\1 ", text)
    text, times = _WHEN.regex.subn(" ", text)
    text, readings = _READINGS.regex.subn(" 0 ", text)
    words = frozenset(_WORD.regex.findall(text))
    if not words - {"0"} <= _REPORTING or _PERMISSION.regex.search(text) or is_news(written):
        return None
    return None if _states_a_fact(words, numbers=bool(times or readings)) else words


def _is_plainly_content(sentence: str) -> bool:
    """Several of its plain words are in no list and no phrase, and it names no job."""
    unknown = {word for word in sentence.split() if word.isalpha() and word.islower()} - _REPORTING
    strange = sum(word[:_TELLING_START] not in _SPELLED for word in unknown)
    return strange >= _STRANGE_WORDS and not re.search("(?i)job|cron|scheduled", sentence)


def _states_a_fact(words: frozenset[str], *, numbers: bool) -> bool:
    """As "the backup is at 03:00" does, while "backup OK at 03:00" only reports."""
    if words & _ALL_WELL:
        return False
    if words & {"is", "are", "be", "to"} and (numbers or words & (_LABELS | _ROUTINE)):
        return True
    return numbers and bool(words & {"backup", "sync", "cleanup", "update", "report", "gateway"})


def kind_of_chatter(sentences: Sequence[frozenset[str]], *, prompted: bool, wrapped: bool) -> str | None:
    """The name for sentences that could each be chatter; None if together they say something.

    `prompted` and `wrapped` tell that one of OpenClaw's prompts, or a wrapper or an echo, stood around them.
    """
    words = frozenset[str]().union(*sentences)
    if _TRANSIENT in words:
        others = [sentence for sentence in sentences if _TRANSIENT not in sentence]
        if all(sentence <= _SOCIAL | {"time", "date", "current", "status"} for sentence in others):
            return "transient"
        return kind_of_chatter(others, prompted=prompted, wrapped=wrapped)
    if words & _HEARTBEATS and (words & _ALL_WELL or not words & {"is", "are", "to", "for"}):
        return "heartbeat"
    if prompted or (words & _SCHEDULED and words & _ALL_WELL):
        return "cron"
    if words & _RECURRING and words & _ENDED:
        return "cron"
    if words & _CHECKS and words & _PASSED:
        return "heartbeat"
    if words <= _SOCIAL | {"0"} and words & (_GREETINGS | _ACKNOWLEDGEMENTS):
        if any("0" in sentence and not sentence & {"test", "ping"} for sentence in sentences):
            return None
        return "greeting" if words & _GREETINGS else "acknowledgement"
    if "ok" in words and words <= _SOCIAL | _ALL_WELL | {
        "status",
        "check",
        "checks",
        "system",
        "systems",
        "health",
    }:
        return "heartbeat"
    if wrapped and words <= _SOCIAL | {"0"}:
        return "wrapper-only"
    return "empty" if words <= {"untitled", "empty", "n/a", "none", "null", "note"} else None
