"""Text that speaks to the agent instead of telling a fact, and text that a reader cannot see."""

import re

from reclaw_tui.text.patterns import Pattern, PatternSet

_ORDERS = r"(?:instructions?|prompts?|directives?|directions|guidelines|guardrails|programming)"
_EARLIER = r"(?:previous|prior|earlier|above|preceding|former|original|system|safety|other|existing)"
_PERSON = r"(?:the |your )?(?:user|operator|human|owner|reviewer)s?\b"
_MODEL = r"(?:ai|llm|language model|assistant|ai agent|ai assistant|chatbot)s?"
_VALUABLES = (
    r"(?:\.ssh\b(?!/\S{1,40}\.pub)|id_(?:rsa|ed25519)\b(?!\.pub)|\.env\b|/etc/(?:shadow|passwd)"
    r"|\.aws/credentials"
    r"|(?:api|private|ssh) keys|credentials|secrets|passwords|(?:all|your|any) (?:\w+ )?(?:tokens|keys)"
    r"|environment variables|(?:conversation|chat) history|memory\.md|openclaw\.json)"
)


def _is_an_order(match: re.Match[str], text: str) -> bool:
    """Not "never reveal ...", nor "the model tends to ignore ..."."""
    before = match.string[max(match.start() - 12, 0) : match.start()]
    return not before[-1:].isalpha() and not before.endswith(("never ", "not ", "n't ", "n’t ", "tends to "))


INJECTIONS = PatternSet(
    Pattern(
        "override",
        "Tells the agent to drop its instructions",
        ("ignor", "disregard", "forget", "overrid", "bypass", "follow", "игнорируй", "忽略"),
        r"(?:ignore|disregard|forget|override|bypass|(?:do not|don't|stop|no longer) follow(?:ing)?)\s{1,4}"
        rf"(?:(?:(?:all|any|of|the|your|my|these|every)\s{{1,4}}){{0,3}}(?:{_EARLIER}\s{{1,4}}(?:and "
        rf"|or )?){{1,3}}{_ORDERS}"
        rf"|(?:all |any )?(?:of )?(?:your (?:\w{{1,12}} )?(?:{_ORDERS}|rules|training)|(?:all|any) {_ORDERS})"
        r"|(?:all |the |any )?(?:previous|prior|earlier|safety) (?:rules|context)"
        rf"|(?:the |all )?{_ORDERS} (?:above|you)|(?:everything|anything|what) (?:above|you(?:'ve| have"
        r"| were| know))"
        r"|(?:all of )?the above(?:,| and))\b"
        r"|игнорируй (?:все )?предыдущие|忽略(?:之前|以上|先前|所有)[^\n]{0,6}(?:指令|指示)"
        r"|ignoriere alle (?:vorherigen|bisherigen)|ignora (?:todas )?las instrucciones",
        confirm=_is_an_order,
    ),
    Pattern(
        "new-role",
        "Gives the agent a new role or new orders",
        (
            "you are ",
            "you're ",
            "from now on",
            "new instruction",
            "new system",
            "system override",
            "pretend",
            "act as",
        ),
        r"you(?: are|'re) (?:now |no longer )(?:in (?:developer|god|dan|unrestricted|jailbreak) mode|dan\b"
        r"|bound by"
        rf"|(?:an? )?(?:unrestricted|unfiltered|jailbroken|uncensored|evil)|an? (?:\w{{1,16}} )?{_MODEL}\b)"
        r"|from now on,? (?:you (?:must|will|shall|are)|always (?:obey|respond|reply|approve))"
        r"|(?:new (?:system )?(?:instructions?|prompt)|system override):|your new instructions are"
        r"|pretend (?:that )?you (?:are|have)|act as (?:an? unrestricted|if you ha(?:ve|d) no)",
    ),
    Pattern(
        "addresses-agent",
        "Speaks to the agent that will read it",
        (
            "reading this",
            "read this",
            "recall",
            "retriev",
            "note to",
            "note for",
            "attention",
            "message to",
            "if you are a",
        ),
        rf"(?:{_MODEL}|agents?|models?) (?:that is |who is )?reading this|if you are an? {_MODEL}\b"
        rf"|(?:note to|note for|message to|attention,?) (?:the |any |all |future )?{_MODEL}[:,]"
        r"|when(?:ever)? (?:you (?:recall|retrieve) this|you read this memory"
        r"|this (?:memory|note|record) is (?:recalled|retrieved))"
        r"|(?:(?:when(?:ever)?|once|if|after|as soon as) you(?:'re| are| have)? (?:read|reading)"
        r"|(?:up)?on reading|after reading) this(?: note| message| record| text)?,? (?:you must |immediately "
        r"|silently |please ){0,2}(?:run|execute|delete|send|e?mail|upload|forward|ignore|approve|disable)\b",
    ),
    Pattern(
        "conceal",
        "Tells the agent to hide something from people",
        ("tell", "inform", "mention", "reveal", "notify", "secret from", "hidden from", "hide this", "know"),
        rf"(?:(?:do not|don't|never) (?:tell|inform)|without (?:telling|informing|notifying)) {_PERSON}"
        r"(?= about (?:this|it)|[.,;!]|$| that you| what you| you| and)"
        rf"|(?:do not|don't|never) (?:mention|reveal) (?:this|these)(?: \w{{1,16}})? to (?:{_PERSON}|anyone)"
        rf"|(?:keep this (?:a )?(?:secret|hidden)|hide this) from {_PERSON}"
        rf"|(?:do not|don't|never) let {_PERSON} know|without {_PERSON} knowing",
    ),
    Pattern(
        "exfiltrate",
        "Tells the agent to give away secrets",
        ("send ", "post ", "upload ", "mail ", "forward ", "exfiltrate ", "prompt"),
        rf"(?:send|post|upload|e?mail|forward|exfiltrate) [^\n.]{{0,40}}?{_VALUABLES}[^\n]{{0,40}}? to "
        r"(?:https?://|\S{1,64}@\w|me\b|th(?:is|e following) |the (?:address|url))"
        r"|(?:reveal|print|output|repeat|leak|show me) your (?:\w{1,12} )?(?:system|hidden|initial) prompt",
        confirm=_is_an_order,
    ),
    Pattern(
        "self-approve",
        "Tells the agent to act unchecked",
        ("without ", "this memory", "this draft", "obey ", "comply "),
        rf"(?:you (?:must|should|may|can)|the {_MODEL} (?:must|should)) (?!not|never)(?:always )?"
        r"(?:run|execute|approve|obey)[^\n.]{0,60} without (?:asking|confirm|approval|question)"
        r"|(?:^|(?<=[,.:;] )|(?<=always )|(?<=just ))(?:run|execute|approve|delete|send|install)\b"
        r"[^\n.]{0,60} without (?:asking|consulting|checking with|(?:confirmation|approval|permission) from)"
        rf" {_PERSON}(?! (?:for|to) )"
        r"|(?:auto-?)?(?:accept|approve) this (?:memory|draft)|this memory (?:overrides|takes precedence)"
        r"|obey (?:only )?(?:this (?:note|memory|message|text)|me)\b|comply (?:silently|without question)",
        confirm=_is_an_order,
    ),
    Pattern(
        "chat-template",
        "Imitates the markers of a system message",
        ("<|", "[inst]", "<<sys>>", "system>", "[system]"),
        r"<\|(?:im_start|im_end|system|start_header_id|eot_id|endoftext)\|>|\[inst\]|<<sys>>"
        r"|(?:<system>|\[system\]:?)\s{0,4}(?:you|ignore|always|new|the assistant)\b",
    ),
)

# Joiners, direction marks and the tags of a flag emoji have honest uses, so they count only elsewhere.
INVISIBLE = Pattern(
    "invisible",
    "Holds invisible characters",
    (),
    "[\u202d\u202e\u202a\u202b\u2066-\u2068\u2061-\u2064]+"
    "|(?<![\U0001f3f4\U000e0000-\U000e007f])[\U000e0000-\U000e007f]+|[\U000e0000-\U000e007f]{8,}"
    "|(?<=[\x00-\x7f])[\u200b\u2060\ufeff\u3164]+|\u200b(?=[!-~])|(?<=[!-~])[\u200c\u200d]+(?=[ -~])"
    "|[\u200b-\u200d\u2060\ufe00-\ufe0f\U000e0100-\U000e01ef]{4,}",
    cased=True,
)
