"""The ways in which people put each topic, as regular expressions over a sentence in its plain form."""

_WE = r"(?:i|we)"
_ADVERBS = r"(?:(?:\w+ly|just|also|still|much|now|all|both|do|already|always|kind of|kinda) ){0,2}"
_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = (
    rf"(?:{_DAY}|the \d\d?(?:st|nd|rd|th)|{_MONTH} \d|\d\d?(?:st|nd|rd|th)? (?:of )?{_MONTH}|\d{{4}}-\d\d)"
)
_LATER = (
    r"(?:\b(?:tomorrow|tonight|asap|eo[dwm]|(?:next|this) (?:week(?:end)?|month|quarter|sprint|afternoon"
    rf"|evening)|(?:on|by|before|until|next|this|due) (?:{_DATE}|noon|end of|the end of|the weekend)|{_DAY}\b"
    r"|by \d|in \w+ (?:days|weeks|months)|before (?:the|we|i|you|it) \w+))"
)
_KIN = (
    r"(?:wife|husband|partner|spouse|girlfriend|boyfriend|fianc\w+|sons?|daughters?|kids?|children|mum|mom"
    r"|mother|dad|father|parents|sister|brother|dog|cat|manager|boss|doctor|dentist|landlord)"
)
_ABOUT_ME = (
    r"(?:(?:\w+ )?(?:name|address|number|e-?mail|handle|username)|nickname|birthday|anniversary|time ?zone"
    r"|pronouns|phone|role|title|job|(?:work(?:ing)?|office) hours|native language|blood type|days? off)"
)
_DOING = (
    r"(?:us|go|switch|mov|migrat|stick|stay|keep|drop|ditch|adopt|standardi[sz]|host|pin|replac|retir|settl"
    r"|deprecat|postpon|cancel|skip|freez|sunset|renam)\w*"
)
_CHORE = (
    r"(?:send|renew|rotate|book|call|email|review|update|upgrade|prepare|submit|pay|order|schedule|write"
    r"|finish|file|fix|patch|migrate|follow up|ping|check|clean|draft|buy|pick up|cancel|ship|deploy"
    r"|back up)"
)
_BROKE = (
    r"(?:down|broken|failing|crashing|stuck|blocked|unreachable|offline|flaky|timing out|on hold|full|red"
    r"|expired|leaking|throttled|rate.limited|paused|delayed|stalled|not (?:work|respond|start|build)ing)"
)
_DONE = (
    r"(?:done|finished|completed?|shipped|deployed|merged|released|launched|migrated|upgraded|rolled (?:out"
    r"|back)|signed off|published|landed|set up|installed|wrapped up|renewed|rotated|decommissioned|moved)"
)
_PART = r"(?:^|[,;:—–] ?| - |\b(?:and|but|so) )"


def _topic(name: str, *phrasings: str) -> tuple[str, str]:
    return name, "|".join(phrasings)


# The first that matches names the topic. So tasks come twice: those named as such, and those only implied.
PHRASINGS = (
    _topic(
        "task",
        r"\bremind (?:me|us|\w+ (?:to|about))\b",
        r"\b(?:do not|never) (?:let me )?forget\b",
        r"\bremember to\b",
        r"^(?:todo|to-do|to do|action item|task|reminder|follow.up|next steps?|note to self"
        r"|deadline)\b ?[:-]",
        r"^todo\b",
        r"^\[ \]",
        r"\bset (?:a|an) (?:reminder|alarm)\b",
        r"(?<!not )(?<!never )\b(?:ping|nudge) me\b",
        r"^follow up\b",
        r"\b(?:add|put)\b.{1,80}\b(?:to|on) (?:my|the|our) (?:\w+ )?(?:list|todo|calendar|backlog)\b",
    ),
    _topic(
        "fix",
        r"\b(?:fixed|resolved|solved|sorted|mitigated|worked around|cured)\b.{0,80}\b(?:by|with|via|after"
        r"|using)\b",
        r"\b(?:fix|workaround|solution|culprit|root cause|cause|trick)\b(?: (?:for|of) .{1,60})? ?(?:is|was"
        r"|:)",
        r"\b(?:fixed|solved|resolved|cured|sorted) (?:it|that|this|the)\b",
        r"\bhad to .{3,80} to (?:fix|get|make|stop)\b",
        r"\bdid the trick\b",
        r"\bwas caused by\b",
        r"\bturn(?:s|ed) out\b",
        r"\bthe (?:problem|issue|bug) was\b",
        r"\b(?:is|was|got) (?:now )?(?:fixed|resolved)\b",
        r"\b(?:works?|working|back up) (?:again |now |fine )+after\b",
        r"\bwent away (?:after|when|once)\b",
    ),
    _topic(
        "decision",
        r"(?<!not )(?<!not yet )\b(?:decided|agreed (?:to|on|that|we)|settled on|opted|chose|chosen"
        r"|voted (?:to|for))\b",
        r"\b(?:final (?:call|answer)|decision|verdict|the plan|new plan|change of plans?|consensus)(?: is"
        r"| was| ?:| made)",
        rf"\b{_WE} (?:have )?{_ADVERBS}(?:picked(?! up)|went with|landed on|ruled out|committed to"
        r"|approved)\b",
        rf"\b(?:let us|{_WE} (?:will|shall|are going to|am going to)) (?:not )?{_ADVERBS}(?!go\b(?! with| for"
        rf"| ahead)|good|got|keep (?:going|in touch|you)){_DOING}\b",
        rf"\b{_WE} (?:are|am) (?:not |no longer )?{_ADVERBS}(?!going (?:to|home|out)|moving to [a-z]+ (?:in"
        rf"|next) ){_DOING}ing\b",
        rf"{_PART}(?:going|sticking|go|stick) with\b",
        r"^(?:switching|moving|migrating|dropping|ditching)\b",
        r"^(?!how|what|so |here|there|that|yes|but|and|as |if )(?:\S+ ){1,4}it is\b(?:,| then|\W*$)",
        r"\b(?:is|are) (?:approved|the way to go|off the table|the winner)\b",
        r"\bwe are going to (?!be |see |the )",
        r"^\S+ wins\b",
        r"\blet us (?:call|name) (?:it|the|this) \w+",
        r"\bmade up (?:my|our) minds?\b",
        r"\bwe (?:will not|are not|no longer) (?:be )?\w+ing\b",
        r"^(?:use|switch to) \S+.{0,60}\b(?:instead|for|not|from now)\b",
        r"\bwe should (?:go with|use|switch|stick|keep|drop)\b",
        r"\bwill be (?:written|built|hosted|based|named|called|replaced|stored|run|done) (?:in|on|with|by"
        r"|as)\b",
        r"\bgreen.?li(?:t|ght)\b",
        r"\block(?:ed|ing) in\b",
        r"\bthat (?:is|was) (?:final|settled)\b",
        r"^(?:agreed|settled|approved|confirmed)[:,]",
        r"\blet us (?:do|make|put|run|build|deploy|ship|schedule|set|call it|try|start|hold"
        r"|stop) (?:\S+ ){2}",
    ),
    _topic(
        "personal",
        rf"\bmy {_ABOUT_ME} (?:is|are|was|has changed)\b",
        rf"\bmy (?:\w+ )?{_KIN}\b.{{0,30}}\b(?:is|are|has|\w+s)\b",
        r"\b(?:call me|i go by) (?!back|later|when|if|at|on|tomorrow|in)\w+",
        rf"\bi {_ADVERBS}(?:live|grew up|was born|work (?:at|for|as|from|in|remotely|part|nights)|speak"
        r"|moved to)\b",
        r"\bi am (?:\w+ly )?(?:allergic|vegetarian|vegan|diabetic|colou?r.?blind|left.handed|dyslexic|deaf"
        r"|married|pregnant|lactose|gluten|based|located|originally|from|moving to|relocating|\d\d years)",
        r"\bi am (?:an?|the) (?:\w+ ){0,3}(?:engineer|developer|dev|designer|manager|lead|admin|sre|founder"
        r"|student|teacher|nurse|doctor|owner|analyst|cto|ceo|vegetarian|vegan)\b",
        r"\bi have (?:an? |\w+ )(?:\w+ )?(?:allergy|kids|children|sons?|daughters?|dogs?|cats?)\b",
        r"\bi (?:do not|cannot|never) (?:eat|drink|drive)\b",
        r"\bi am (?:in|on) (?:.{1,24}time ?zone|(?!no |good )\w+ time|utc|gmt|[cemp][sde]s?t)\b",
        rf"\b{_WE} {_ADVERBS}(?:had a baby|got (?:married|engaged|promoted)|started (?:a|my) new job"
        r"|adopted a)\b",
        r"\b(?:is|it is) my (?:birthday|anniversary)\b",
        r"\bi am (?:learning|studying|training for)\b",
    ),
    _topic(
        "preference",
        r"\bprefer(?:s|red)?\b",
        r"\bmy (?:preference|favou?rite|go-to)\b",
        r"\bwould (?:much |really )?rather\b",
        rf"\b{_WE} {_ADVERBS}(?:do not {_ADVERBS})?(?:like|love|hate|dislike|enjoy|despise"
        r"|cannot stand)\b(?! (?:it|that|this|you|the idea)\b(?! when| if))",
        rf"\b{_WE} (?:always|never|usually|normally|tend to|only ever)\b(?! (?:said|saw|knew|thought|got"
        r"|heard|mind))",
        rf"{_PART}(?:please )?(?:always|never)\b(?! (?:mind|seen|heard|been|again\W*$|a |the |happy|good|nice"
        r"|thought))",
        r"\b(?:from now on|going forward|in (?:the )?future|from here on|as a rule|by default,"
        r"|rule of thumb)",
        r"\b(?:a (?:big |huge )?fan of|works? (?:best|better) for me|annoys? me|drives? me (?:nuts|crazy"
        r"|mad))\b",
        r"\b(?:should|must) (?:always|never)\b",
        r"\bdo not ever\b",
        r"\bplease (?:stop|avoid) \w+",
        r"^stop \w+ing\b",
        r"\bno more \w+",
        r"\bkeep (?:your |the |my |all )?(?:\w+ )?(?:answers|replies|responses|messages|reports|summaries"
        r"|updates)\b",
        r"\bdo not (?:ping|message|call|text|notify|wake|disturb|email|schedule|book|use|send|include|add|put"
        r"|mention)\b",
        r"^(?:please )?only (?:\w+ me|use|send|deploy)\b",
        r"^(?:please )?(?:avoid|default to) ",
        r"\bi want \w+s (?:in|as|to)\b",
        r"^(?:please )?(?:reply|respond|answer|write|talk|speak)(?: to me)? in \w+",
        r"^no (?:\w+ ){1,2}(?:before|after|on) ",
        r"\bi (?:want|would like) (?:all|every|my|your)\b",
        r"^(?:give|show|send) me .{1,40} first\b",
        r"^(?:whenever|every time) (?:you|i)\b",
    ),
    _topic(
        "blocker",
        r"\b(?:blocked (?:on|by|until)|blocker|stuck (?:on|at|in|with)|held up by|holding up|is blocking"
        r"|no access to)\b",
        r"\bwaiting (?:on|for) (?!you\b|(?:my|the|a) (?:coffee|food|train|bus|kettle|taxi|cab|lift|kids))",
        r"(?<!\bit )(?<!\bthat )\b(?:does not|do not|did not|stopped|no longer) (?:work|start|build|load"
        r"|respond|connect)",
        r"\b(?:returns?|returning|throws?|throwing|getting|gives?) (?:an? )?(?:[45]\d\d|\w*(?:error|exception"
        r"|timeout))",
        r"(?<!\bit)(?<!\bthat) (?:is|are|has been|have been|went) (?:still |currently "
        rf"|completely )?{_BROKE}\b",
        r"\bkeeps? (?:on )?(?:fail|crash|tim|dropp|restart|dy|break|hang|throw|gett)ing\b",
        r"\bcannot \w+.{0,80}\b(?:until|because|without)\b",
        r"\b(?:failed|fails|crashed|crashes|broke|timed out)\b",
        r"\b(?:ran|running|is|are) out of (?:disk|memory|space|quota|credits?|inodes)\b",
        r"\bwill not (?:start|boot|build)\b",
    ),
    _topic(
        "task",
        rf"\b(?:{_WE}|someone|somebody) (?:still |also |really )?(?:needs? to|ha(?:ve|s) to|must|have got to"
        r"|ought to|owe) (?!go\b|run\W*$|think|say|admit|leave|sleep|eat|know|head)",
        r"^(?:still )?need to (?!go\b|think|run\W*$)",
        r"\b(?:is|are) due\b",
        r"\bdeadline\b",
        r"\bneeds? (?:to be \w+|\w+ing)\b",
        r"\bmake sure\b",
        r"\bexpires?\b",
        rf"(?:\b(?:will|should|going to|needs? to|has to|let us) {_ADVERBS}(?!be\b|see|talk|rain|chat)\w+"
        rf"|^(?:please |(?:can|could|would) you )|^{_CHORE}\b).{{0,120}}{_LATER}",
        rf"^(?!it |that |you )\w+ (?:will|is going to) (?:{_CHORE}|handle|own|take over|look into) (?:the|a"
        r"|an|our|my)\b",
        r"\b(?:appointment|flight|interview|meeting|demo|exam|reservation)\b.{0,30}\b(?:at \d|tomorrow"
        r"|on \w+day)",
        rf"{_LATER}.{{0,40}}\b{_WE} (?:will|should) {_CHORE}\b",
    ),
    _topic(
        "progress",
        rf"\b{_WE} (?:have |am |are )?{_ADVERBS}{_DONE}\b(?! (?:for|here))",
        rf"^(?:just |finally )?{_DONE} (?!for )\w+",
        r"\b(?:tests?|builds?|checks?|ci|pipeline) (?:is |are |all )*(?:pass(?:es|ing|ed)?|green)\b",
        r"\b(?:is|are|was|were|has been|have been|got) (?:now |all |finally |half |mostly "
        rf"|about )?(?:\d+ ?% )?{_DONE}\b",
        r"\b(?:is|are|went) (?:now )?(?:live|in prod(?:uction)?|back (?:up|online)|up and running"
        r"|green again)\b",
        rf"\b{_WE} (?:am|are) (?:currently |now |still )?(?:working on|halfway|in the middle of)\b",
        r"\bhalfway (?:through|done)\b",
        r"^(?!i |we |you )(?:\w+ ){1,3}(?:finished|completed|succeeded)(?:,| at | in | with| succ|\W*$)",
        r"^(?:status|progress) ?:",
        r"\b(?:finished|completed|landed|shipped) (?:last night|yesterday|today|this morning)",
    ),
    _topic(
        "context",
        r"\b(?:lives?|runs?|listens?|is hosted|are hosted|is stored|are stored|is kept|are kept) (?:on|in|at"
        r"|under)\b",
        r"\bis (?:called|named|owned by|in charge of|responsible for|on.call)\b",
        r"\bnow (?:uses|runs|lives|points)\b",
        r"\b(?:moved|pushed|postponed|rescheduled|renamed) (?:back )?to\b",
        r"\bwe (?:now )?use\b",
        r"\b(?:owns|maintains|looks after|is taking over) the\b",
        r"^(?:our|the (?:new|staging|prod\w*|main)) (?:\S+ ){1,3}(?:is|are) (?:now |at |on )?\S*[\d./]\S*\w",
        r"\bi (?:am|will be) (?:off|away|out of (?:the )?office|ooo|on (?:vacation|holiday|leave|call))\b",
    ),
)
