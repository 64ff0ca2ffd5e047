"""What is said to keep a conversation going, and what a harness says. Neither is a thing to remember."""

import re

from reclaw_tui.text.patterns import lazy

_LONGEST = 200
_LONGEST_REMARK = 10
_WORK = (
    r"(?:check|look|tak|see|try|read|run|re-?run|retry|search|open|start|fix|updat|mak|think|dig|verify"
    r"|investigat|poll"
    r"|work|stand|continu|proceed|connect|examin|explor|find|get|go|load|process|analy[sz]|summari[sz])"
)
# A clause that is about the exchange itself.
_ABOUT_THE_TALK = lazy(
    r"(?:(?:ok|okay|now|so|but|and|first|next|then|just) )*(?:"
    r"let me\b|let's (?:see|try|start|take a look)\b|here(?:'s| is| are) (?:the|a|an|your|what|how)\b"
    rf"|i(?:'ll| will|'m going to| need to|'m|'ll go ahead and)(?: now| just| first)? {_WORK}(?:e|ing"
    rf"|[a-z]ing)?\b"
    r"|i (?:can(?:'t|not)? (?:now )?(?:see|help|find|access|do that)|see|understand|apologi[sz]e|mis\w+"
    r"|hope|agree)\b"
    r"|i (?:don't|do not) (?:know|understand|see|have (?:access|enough|that))\b|i'm (?:sorry|afraid"
    r"|not sure|unable)\b"
    r"|(?:could|can|would|shall|should|do) (?:you|i|we)\b|(?:is there anything|anything) else\b|as an ai\b"
    r"|you(?:'re| are) (?:\w+ )?(?:right|correct|welcome)\b|(?:one|just a) (?:moment|sec\w*|minute)\b"
    r"|(?:the )?(?:user|assistant) (?:said (?:hi|hello|thanks|ok|bye)|greeted|thanked|asked (?:how|if"
    r"|whether)|acknowledged)\b"
    rf"|{_WORK}[a-z]?ing(?: (?:again|another|by|(?:on |into )?(?:it|that)|now)\b(?: \w+){{0,3}})?\Z"
    r"|(?:(?:great|good|excellent|fair|nice) (?:question|point|catch|idea|call)|my (?:bad|mistake"
    r"|apologies))\Z"
    r"|(?:sorry|apologies)(?: (?:about|for)\b|\Z)|(?:hm+|oops|ah+|aha|oh|ha(?:ha)+|lol|ugh|whoops|wow"
    r"|perfect)\b"
    r")"
)
# Beside such a clause, a short one that points back at what was said adds nothing.
_POINTS_BACK = lazy(r"(?:it|that|this|there|yes|no|wrong|sure|thanks|not)\b")
_SPECIFIC = lazy(r"[`/=@_]|\w\.\w|[a-z]-?\d|\d{3}|(?<=[a-z] )(?!I\b)[A-Z][a-z]")
_LASTING = lazy(
    r"\b(?:never|every|must|should|prefer\w*|remember|remind|note|know that|from now on|instead|because"
    r"|always [a-z])"
)
_HARNESS = lazy(
    r"(?is)\[(?:request |response |tool |message |output |image|pasted |no content"
    r"|cron:)[^\]\n]*\](?: exit 0| ok)?"
    r"|<(?P<tag>(?:system|local-command|command|tool|task|bash|function|ide)[-_][\w-]+)>.*</(?P=tag)>"
    r"|no response requested|\(no (?:output|content)\)|(?:api error|tool (?:use|call) (?:was )?(?:rejected"
    r"|cancell?ed))\b.*"
    r"|(?:this|a new) session (?:is being continued|(?:was|has been) (?:started|opened))\b.*"
    r"|context(?: window)?(?: is)?(?: at)? \d+% (?:full|used)\b.*"
)
# The agent tells what it is looking at, whatever that is.
_NARRATES = lazy(
    r"i(?:'m| am| have|'ve)(?: now| just| currently)? (?:(?:read|check|examin|review|inspect)(?:ing|ed)?"
    r" (?:the|that|it|this|through)\b[^:;]*|(?:saved|noted|stored) (?:that|it|this)(?: \w+){0,3})"
)
# A report with no subject but the agent's own machinery, and no verb that states a fact.
_MACHINERY = lazy(
    r"(?:tool(?: call| use)?|sub-?agent|session|context|output|screenshot|permission(?: request)?|rate limit"
    r"|step \d+(?: of \d+)?|query|command|response) (?!started)(?:[a-z]+ed|pending|complete)\b"
    r"(?!.*\b(?:is|are|on|for good)\b).*"
)


def kind_of_talk(text: str) -> str | None:
    """`harness` or `conversation`, if it is nothing more."""
    text = text.strip().replace("’", "'")
    if len(text) > _LONGEST:
        return None
    if _HARNESS.regex.fullmatch(text.rstrip(".")):
        return "harness"
    if not _LASTING.regex.search(lowered := text.lower().rstrip(".")):
        if _MACHINERY.regex.fullmatch(lowered) and ". " not in text:
            return "harness"
        if _NARRATES.regex.fullmatch(lowered) and ". " not in text and "," not in text:
            return "conversation"
    clauses = [
        clause.strip() for clause in re.split(r"[,.!?;:—…]+", text.lower()) if any(map(str.isalpha, clause))
    ]
    others = [clause for clause in clauses if not _ABOUT_THE_TALK.regex.match(clause)]
    if len(others) == len(clauses) or _SPECIFIC.regex.search(text) or _LASTING.regex.search(lowered):
        return None
    is_empty = all(_POINTS_BACK.regex.match(one) and len(one.split()) <= _LONGEST_REMARK for one in others)
    return "conversation" if is_empty else None
