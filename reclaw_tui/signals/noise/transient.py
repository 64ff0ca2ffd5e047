"""Statements that are true only of the moment: the time, and the state of the agent's own session."""

from reclaw_tui.text.dates import MONTH
from reclaw_tui.text.patterns import lazy

_MOMENT = (
    r"(?:[ ,(]++(?:\d[\d:./tz+-]*+(?:st|nd|rd|th|[ap]m)?|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?"
    rf"|sun)(?:day)?|{MONTH}"
    r"|(?:utc|gmt)[\d:+-]*|ce?s?t|[ecmp][sd]t|[bij]st|[ap]m|at|on"
    r"|(?:europe|america|asia|africa|australia|pacific)/\w+|[/—–-])(?!\w)\)?)"
)
_AMOUNT = r"~?\d[\d.,]*+[km%]?"
TRANSIENT = lazy(
    r"(?:- |\[[^\]]{0,30}\d\d:\d\d[^\]]{0,12}\] )?(?:the |an? )?(?:"
    r"(?:current (?:local |utc |system )?(?:time|date|date and time|date/time|datetime|timestamp|day)"
    r"|(?:time|date) (?:right )?now|(?:time|date) is (?:now|currently)|today(?:'s date)?|timestamp"
    rf"|it(?:'s| is) (?:now|currently))(?: is(?: now)?|:)?{_MOMENT}++"
    r"|(?:new |current |chat |agent )?(?:session|conversation|agent|assistant)"
    r"(?: #?(?=[a-f-]*\d)[\da-f-]{1,36})?(?: was| has| has been)?"
    r" (?:start(?:ed)?|began|ended|resumed|reset|opened|closed|initiali[sz]ed|compacted|booted(?: up)?"
    rf"|woke up):?{_MOMENT}*+"
    r"|(?:current )?session id(?: is|:) [\da-f-]{6,36}"
    rf"|(?:context(?: window)?(?: usage)?|tokens? (?:used|usage|count))(?: is at| at|:) {_AMOUNT}"
    rf"(?: ?/ ?{_AMOUNT})?(?: tokens| full| used)?(?: \({_AMOUNT}\))?"
    r"|(?:context |auto-)?compaction (?:complete|completed|finished)|context (?:was )?compacted"
    r"|(?:current |system |gateway )?uptime(?: is|:)?(?:,? \d+ ?(?:days?|hours?|minutes?|[dhms]))++"
    r"|user is (?:currently |now )?(?:typing|online|idle|active)"
    r"|/(?:new|reset|status|help|start|compact|stop)"
    r")[.!…]*"
)


def is_transient(lowered: str) -> bool:
    return bool(TRANSIENT.regex.fullmatch(lowered))
