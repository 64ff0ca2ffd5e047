"""Dates that are relative to the day of speaking, and the stamp that says which day that was."""

import re
from collections.abc import Iterator
from datetime import date

from reclaw_tui.text.diff import Span
from reclaw_tui.text.patterns import fold, lazy

_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_DAY = rf"(?:{'|'.join(_WEEKDAYS)}) \d{{4}}-\d\d-\d\d"
_STAMP = lazy(rf" \((?:said|captured) {_DAY}(?: to {_DAY})?\)")

_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_SHORT_WEEKDAY = r"(?:mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)"
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|(?:sep|sept|nov|dec)(?:t?ember)?|oct(?:ober)?)"
)
_MONTH_NAMES = "january february march april may june july august september october november december"
MONTH_NUMBERS = {
    name: number for number, full in enumerate(_MONTH_NAMES.split(), 1) for name in (full, full[:3])
}
_PART = r"(?:morning|afternoon|evening|night)"
_PERIOD = r"(?:week(?:end)?|wk|fortnight|month|quarter|year|yr|sprint|semester|season)"
_SEASON = r"(?:spring|summer|autumn|fall|winter|(?:school )?term|q[1-4]?)"
_DIGIT = "one|two|three|four|five|six|seven|eight|nine"
_NUMBER = (
    rf"(?:\d{{1,3}}(?:[-–.]\d{{1,3}})?|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[- ](?:{_DIGIT}))?"
    rf"|(?:thir|four|fif|six|seven|eigh|nine)teen|{_DIGIT}|ten|eleven|twelve"
    r"|(?:half )?an?|several|(?:a )?few|(?:a )?couple(?: of)?)"
)
_SPAN = (
    rf"(?:(?:(?:about|around|roughly|under|over) )?{_NUMBER} (?:(?:more|business|working|calendar) )?"
    rf"(?:day|night|hour|minute|min|hr|{_PERIOD})s?(?: and a half)?|\d{{1,3}}(?:[hdwy]|mo))"
)
_ORDINAL = r"\d\d?(?:st|nd|rd|th)?"
_CERTAIN = (
    r"(?:the )?day (?:after tomorrow|before yesterday)|today|tonight|tonite|tomm?orr?ow|tmrw?|yesterday"
    rf"|(?<!\bthe )(?:next|last) (?:{_PERIOD}|night|{_SEASON}|{MONTH})(?! of\b)"
    rf"|this (?:coming |past )?(?:{_PERIOD}|{_PART}|{_SEASON}|(?!may){MONTH})"
    rf"|(?:this|next|last|coming) (?:{_WEEKDAY}|{_SHORT_WEEKDAY})(?! of\b)"
    rf"|{_SPAN} (?:ago|back|from now)|(?:{_NUMBER} (?:day|{_PERIOD})s? (?:away|left|to go))|the other day"
    r"|the (?:week|month|year) (?:after next|before last)"
)
# In a sentence about what recurs, these name no one day.
_UNLESS_RECURRING = (
    rf"(?<!black )(?<!good ){_WEEKDAY}(?! of (?:the|a) month)"
    rf"|(?:on|by|until|till|before|since|due) {_SHORT_WEEKDAY}|eo[dwmqy]"
    rf"|(?:end|rest|start) of (?:the )?(?:day|{_PERIOD})|(?:over|at|by|for|after|before|until) the weekend"
    rf"|in {_SPAN}|(?:in|for|over|during) the (?:next|last|past|coming) (?:{_SPAN}|{_PERIOD})"
    rf"|(?:month|quarter|year)[ -]end|(?:in|by|until|since) {MONTH}(?!,? \d)"
    r"|(?:on|by|until|till|before|since|due) the \d\d?(?:st|nd|rd|th)(?= *(?:[^\w\s]|$)| (?:at|and|so|to) )"
    # A day of the calendar leaves its year to the time of speaking.
    rf"|(?:on|by|until|till|before|since|due|from|is) (?:the )?"
    rf"(?:{_ORDINAL} (?:of )?{MONTH}|{MONTH} {_ORDINAL})(?!,? \d{{4}}|:\d)"
)
# The commonest words of some other languages. A false match costs little, since the stamp is still true.
_FOREIGN = (
    r"heute|(?<!guten )(?:über)?morgen|(?:vor)?gestern|(?:nächste|letzte|diese)[nr]? (?:woche|monat)"
    r"|hoy|mañana|ayer|anoche|(?:esta|próxima) semana|semana (?:pasada|passada|que viene|que vem)"
    r"|aujourd['’]hui|(?:après-)?demain|(?:avant-)?hier|cette semaine|semaine (?:prochaine|dernière)"
    r"|hoje|amanhã|ontem|oggi|domani|ieri|vandaag|gisteren|сегодня|(?:после)?завтра|(?:поза)?вчера"
)
_UNSPACED = "今天|明天|昨天|后天|今晚|[本这下上]周|今日|明日|昨日|[今来先]週|오늘|내일|어제"
_TIME = r"(?: at (?:\d\d?(?::\d\d)?(?: ?[ap]m)?|noon|midnight)\b| \d\d?(?::\d\d(?: ?[ap]m)?| ?[ap]m)\b)"
_RELATIVE = lazy(
    rf"(?<![\w/.=$@#{{<-])(?:{_CERTAIN}|{_FOREIGN}|(?P<loose>{_UNLESS_RECURRING}))(?![\w/(=@-]|\.\w)"
    rf"(?:['’]s? [^\W\d]+(?![\w/-]|\.\w)|['’]s|(?: {_PART}\b)?{_TIME}?)|{_UNSPACED}"
)
_RECURS = lazy(
    rf"\b(?:every|each|always|never|usually|whenever|(?:dai|night|week|month|year|annual)ly|{_WEEKDAY}s)\b"
    r"|\b(?:birthday|anniversary|born)\b"
    rf"|\b{_WEEKDAY} ?(?:to|through|[-–]) ?{_WEEKDAY}"
)
_DATE_FOLLOWS = lazy(
    rf"[\s,(]{{1,3}}(?:is )?(?:the )?(?:\d{{4}}-\d\d-\d\d"
    rf"|(?:{_ORDINAL} (?:of )?{MONTH}|{MONTH} {_ORDINAL}),? \d{{4}})"
)


def relative_dates(sentence: str) -> Iterator[Span]:
    """Each with its time of day, or the noun that it owns. One whose date is spelt out is not relative."""
    folded = fold(sentence)
    recurs = _RECURS.regex.search(folded)
    for match in _RELATIVE.regex.finditer(folded):
        if not (match["loose"] and recurs) and not _DATE_FOLLOWS.regex.match(folded, match.end()):
            yield match.span()


def stamp(verb: str, first: date, last: date | None = None) -> str:
    """` (said Wed 2026-06-10)`. It gives the day of speaking, since "next Friday" has two readings."""
    days = dict.fromkeys((first, last or first))
    return f" ({verb} {' to '.join(f'{_WEEKDAYS[day.weekday()]} {day.isoformat()}' for day in days)})"


def stamps_in(text: str) -> Iterator[re.Match[str]]:
    return _STAMP.regex.finditer(text)


def without_stamps(text: str) -> str:
    """The words as they were said, for comparing them with others."""
    return _STAMP.regex.sub("", text) if " (said " in text or " (captured " in text else text
