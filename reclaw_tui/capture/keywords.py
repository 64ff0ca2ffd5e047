"""The words that tell what a note or a sentence is about."""

import re

from reclaw_tui.capture.imperatives import is_run_of_imperatives

# The plugin's lists, in its order: a note gets the same category from either of us,
# unless it is a run of steps or speaks of working days.
_CATEGORY_WORDS = {
    "failure_fix": "fix|fixed|resolved|root cause|error|failed|failure|bug",
    "decision": "decision|decided|we chose|chose to|opted to",
    "blocker": "blocked|blocking|waiting on|can['’]t proceed|cannot proceed|stuck",
    "outcome": "outcome|result|resolved|finished|completed|shipped|working(?! (?:day|hour|week))|success",
    "environment_state": "path|directory|host|hostname|version|os|environment|macos|linux|node|openclaw"
    "|telegram|remote",
}
# Where those lists find nothing, the plugin says `procedure`. That needs steps, a command or an occasion.
_OTHER_SIGNS = {
    "procedure": (
        r"(?im)^\s*(?:\d[.)] |\$ |```|steps?\b|commands?:|to \w+ [^.\n]*[,:]|(?:when|whenever|before"
        r"|after) (?:you|we|\w+ing)\b|how to\b)|\bfirst\b.*\bthen\b"
    ),
    "decision": r"(?i)\b(?:always|never|must|should|prefers?|wants|do not|don['’]t|not allowed)\b|\Ause\b",
}
_DECISION = (
    "decided|decision(?: is| was|:)|(?:we|i) chose|chose to|opted (?:to|for)|agreed (?:to|on|that)|settled on"
    "|(?:we['’]re|we are|we['’]ll|we will|let['’]s) go(?:ing)? with|from now on"
)
_BLOCKER = (
    "blocked|blocker|is blocking|waiting (?:on|for)|(?:can['’]t|cannot|unable to) (?:proceed|continue)|stuck"
)
_UNBLOCKED = "no longer (?:blocked|stuck|waiting)|unblocked|not blocked (?:any ?more|now)|blocker is gone"
_OUTCOME = (
    "fixed|resolved|finished|completed?|shipped|deployed|succeeded|successful(?:ly)?|done|restored"
    "|working(?! (?:on|directory|tree|copy))|works (?:again|now)|now works|back (?:up|online|to normal)"
)
_CAUSE = "root cause|the cause|caused by|because|due to|turned out"
_FIX = "fixed (?:it |this )?(?:by|with)|fixed it|the fix|fix:|(?:re)?solved (?:it )?by|workaround"
_SETBACK = (
    "still (?:broken|down|failing|fails)|(?:broken|down|failing|failed) again"
    "|(?:not|isn['’]t) (?:fixed|resolved|working)|(?:did not|didn['’]t) (?:help|work)"
)
# What makes a statement a denial, a plan or a condition, when it comes shortly before the cue.
_UNSETTLED = (
    r"(?:\b(?:not|never|nothing|no|if|once|when|until|unless|whether|will|should|would|to be)|n['’]t|['’]ll)"
    r"(?: +[\w'’-]+){0,3} +$"
)


def infer_category(text: str) -> str:
    # Steps are a procedure whatever they mention, be it a node or an error.
    if is_run_of_imperatives(text):
        return "procedure"
    found = (name for name, words in _CATEGORY_WORDS.items() if re.search(_whole(words), text))
    others = (name for name, signs in _OTHER_SIGNS.items() if re.search(signs, text))
    return next(found, None) or next(others, "environment_state")


def states_decision(sentence: str) -> bool:
    return _states(_DECISION, sentence)


def states_blocker(sentence: str) -> bool:
    return _states(_BLOCKER, sentence)


def states_unblocking(sentence: str) -> bool:
    return _states(_UNBLOCKED, sentence)


def states_outcome(sentence: str) -> bool:
    return _states(_OUTCOME, sentence)


def states_cause(sentence: str) -> bool:
    return not sentence.endswith("?") and bool(re.search(_whole(_CAUSE), sentence))


def states_fix(sentence: str) -> bool:
    return _states(_FIX, sentence)


def states_setback(sentence: str) -> bool:
    return _states(_SETBACK, sentence)


def _whole(words: str) -> str:
    return rf"(?i)\b(?:{words})(?!\w)"


def _states(words: str, sentence: str) -> bool:
    return not sentence.endswith("?") and any(
        not re.search(_UNSETTLED, sentence[: cue.start()], re.IGNORECASE)
        for cue in re.finditer(_whole(words), sentence)
    )
