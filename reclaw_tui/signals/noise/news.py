"""Trouble, and standing facts, that are told in the very words of a routine report."""

from reclaw_tui.text.patterns import lazy

_TROUBLE = (
    # An exit code or a status other than success.
    r"\b(?:exit(?:ed)?|code|status|rc|returned|result|http)(?: with)?[ =:(]+(?!20[04]\b)-?[1-9]\d{0,2}"
    r"(?![\d:/-]|\.\d| ?(?:ms|s|%)\b)",
    r"(?<![\w#.:-])(?:40[0-9]|429|50[0-4])\W*$(?<!\))",
    # Work that was not done, or does not end.
    r"\bskipped\b(?![^.]{0,40}\b(?:nothing|no (?:new|pending|changes|tasks|work"
    r"|items)|quiet hours|is empty)\b)",
    r"\b(?:skipped|pending|running|idle|quiet|unchanged|no (?:output|activity))(?: since| for \d| after \d)",
    r"\b(?:job|cron|task|backup|sync)\b.{0,60}\bstill (?:running|pending)",
    r"\b[1-9]\d* (?:\w+ ){0,2}pending|\bpending:? [1-9]",
    r"\b(?:took|in|after|duration:?) \d+(?:\.\d+)? ?(?:h|hours?|d|days?)\b",
    r"\blast (?:\w+ ){1,3}(?:on |at )?\d{4}-|\bbut\b(?! (?:no|nothing|thanks)\b)|\bbut no output",
    # Silence where an answer was due.
    r"\b(?:no|without) (?:response|reply)\b(?! (?:is |was )?(?:needed|required)|\W*$)",
    r"\b(?:heartbeat|check|ping|probe)\b.{0,40}\b(?:no response|0 ok)\W*$",
    r"\bbackup\b.{0,60}\b(?:(?:0|zero) (?:files|items|records|entries)|empty)",
    # Only some of all.
    r"(?<![\w/.-])(\d+)(?:/| of )(?!\1\b)\d+(?![\w/])",
    r"\bonly (?:on|from|for|at|in)\b|(?<![\w.:-])(?<!code )(?<!exit )0 (?:\w+ )?(?:passed|healthy|succeeded)",
    # High readings.
    r"\bload(?: average| avg)?(?: is| at| of)?[ =:]+(?:[4-9]|[1-9]\d+)\b(?! ?%)",
    r"\b(?:disk|cpu|memory|mem|ram|usage|queue)(?: is| at)?[ =:]+(?:[7-9]\d|\d{3,})\b",
    r"\b(?:latency|response time)(?: is| of)?[ =:]+(?:\d{4,}|\d+(?:\.\d+)? ?s)",
    "[❌❗⚠⛔✗✘🔴🚨🔥🛑]",
)
_STANDING = (
    r"^\w+, (?:please )?(?:check|run|monitor|poll|ping) (?:the|my|me)\b|\b(?:fine|ok|normal) without (?!err)",
    r"^(?:\w+, )?(?:please )?(?:check|run|monitor|poll|sync|update|report)"
    r" .{0,80}\b(?:dai|night|week|hour)ly\W*$",
    r"\b(?:is|are|be) (?:\w+ly )?(?:done|sent|checked|triggered|started|executed|fired|rotated|synced)"
    r" (?:\w+ly|at|on|from|to|in)\b",
    r"(?<![\w:-])\d[\d.%]*(?: ?[a-z]+)? (?:is|are) (?:normal|fine|ok|expected|usual)\b",
    r"\bis (?:normal|expected|usual) for\b|^heartbeat:? (?:now |at )?\d+ ?(?:[smh]|sec\w*|min\w*|hours?)\W*$",
)
_NEWS = lazy("|".join((*_TROUBLE, *_STANDING)))


def is_news(lowered: str) -> bool:
    return bool(_NEWS.regex.search(lowered))
