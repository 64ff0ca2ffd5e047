"""What is said to keep a conversation going, and what a harness says. Neither is a thing to remember.

Each clause is told by its grammar: who it is about, and in which tense. The surer that form is to be talk,
the more words it may have that name something. One clause that states a thing makes the whole content.
"""

from collections.abc import Sequence
from typing import NamedTuple

from reclaw_tui.signals import lexicon
from reclaw_tui.signals.noise.chatter import chatter_words
from reclaw_tui.signals.noise.clauses import OPENERS, Clause, clauses
from reclaw_tui.signals.noise.news import is_news
from reclaw_tui.text.patterns import lazy
from reclaw_tui.text.word_lists import WordLists
from reclaw_tui.text.words import stem

CONVERSATION, HARNESS = "conversation", "harness"

_LISTS, _CHATTER = WordLists("talk"), WordLists("chatter")


def _stems(lists: WordLists, *names: str) -> frozenset[str]:
    return frozenset(stem(word) for name in names for word in lists[name])


_COURTESIES = _LISTS["courtesies"] | _CHATTER["greetings"]
_HELPERS, _POINTERS = _LISTS["helpers"] | OPENERS, _LISTS["pointers"]
_PARTIES, _OF_THE_MOMENT = _LISTS["parties"], _LISTS["of-the-moment"]
_OBJECTS, _NO_OBJECT = _LISTS["objects"], _LISTS["no-object"]
_PRESENT, _IRREGULAR_PAST, _EMBEDDING = _LISTS["present"], _LISTS["irregular-past"], _LISTS["embedding"]
_AFTER_A_VERB = lexicon.PREPOSITIONS | OPENERS | _POINTERS | _LISTS["after-a-verb"]

_LOOKING, _MINDING = _stems(_LISTS, "looking"), _stems(_LISTS, "minding")
_REMARKING, _SETTING = _stems(_LISTS, "remarking"), _stems(_LISTS, "setting")
_SETTLING = _stems(_LISTS, "settling") | lexicon.CHOOSING
_MACHINERY, _WORKBENCH = _stems(_LISTS, "machinery"), _stems(_LISTS, "workbench")
_ORDERING = lexicon.VERBS | _MINDING | _LOOKING | _SETTLING | _stems(_LISTS, "ordering")
_STATING = lexicon.VERBS - _WORKBENCH | {"run"}
_ENDINGS, _TROUBLE = _LISTS["endings"], _stems(_LISTS, "trouble")
_LASTING, _TIMES = _stems(_LISTS, "lasting"), _stems(_LISTS, "times") | lexicon.DATES - {"today"}

_SOCIAL = _stems(_CHATTER, "greetings", "acknowledgements", "glue") | _stems(_LISTS, "openers", "courtesies")
# The words that name nothing.
_PLAIN = lexicon.EVERYDAY.union(
    _SOCIAL, _LOOKING, _MINDING, _MACHINERY, _WORKBENCH, _stems(_LISTS, "endings", "parties", "plain")
)

_LONGEST, _MOST_NAMED = 240, 3
_LONGEST_ASIDE, _LONGEST_REPORT = 4, 8
# What a name, a path or a figure counts for, beside a word that is merely not plain.
_OF_A_NAME, _OF_A_FIGURE = 2, 9
_FIGURE = lazy(r"#?\d[\d.,:-]*(?:%|k|m?s|[km]b)?")
_MARKED_UP = lazy(
    r"(?is)\[(?:request |response |tool |message |output |image|pasted |no content|cron:)"
    r"[^\]\n]*\](?: exit 0| ok)?"
    r"|<(?P<tag>(?:system|local|command|tool|task|bash|function|ide)[-_][\w-]+|system)>.*</(?P=tag)>"
    r"|api error\b.*|(?:this|a new) session (?:is being continued|(?:was|has been) (?:started|opened))\b.*"
)


class _Form(NamedTuple):
    # How many words it may have that name something.
    room: int
    kind: str = CONVERSATION
    has_figures: bool = False


def kind_of_talk(text: str) -> str | None:
    """`harness` or `conversation`, if it is nothing more."""
    text = text.strip().replace("’", "'")
    if len(text) > _LONGEST:
        return None
    if _MARKED_UP.regex.fullmatch(text.rstrip(".")):
        return HARNESS
    if sum(stem(word) not in _PLAIN for word in text.split() if word.isalpha()) > _MOST_NAMED:
        return None
    kind, is_machinery = None, False
    for clause in clauses(text):
        is_machinery = is_machinery or _is_of_machinery(clause)
        form = _form_of(clause) or _report(clause, kind == HARNESS) or _remark(clause)
        if not (_fits(clause, form, is_machinery) if form else _is_aside(clause)):
            return None
        kind = kind or (form.kind if form else None)
    return None if kind == HARNESS and not is_machinery and is_news(text.lower()) else kind


def _form_of(clause: Clause) -> _Form | None:
    words, stems = clause.words, clause.stems
    if "?" in clause.end:
        return _question(clause)
    if words[0] in ("i", "we", "let"):
        return _of_the_speaker(clause)
    if words[0] in _POINTERS:
        return _pointing_back(clause)
    if words[0] in _PARTIES or (words[0] == "the" and _PARTIES.intersection(words[1:2])):
        return _retold(words[1:] if words[0] == "the" else words)
    if len(words) == 1 and clause.end.startswith(":"):
        return None
    if words[0] in _COURTESIES or (words[0] in ("have", "my") and _COURTESIES.intersection(words[1:3])):
        gives_its_reason = {"for", "about"}.intersection(words[1:3])
        return None if _claim_in(clause) else _Form(2 if gives_its_reason else 0)
    if stems[0] in ("look", "seem", "sound") or {"moment", "sec"}.intersection(words[:2]):
        return _Form(int("i" in words))
    return _without_a_subject(clause)


def _question(clause: Clause) -> _Form | None:
    """One that is put to nobody may be an open point, and "can you" may bring a standing order."""
    words = clause.words
    if words[0] in ("can", "could", "will") and words[1:2] == ["you"]:
        is_for_now = _LOOKING.intersection(clause.stems[2:4]) or {"it", "that", "again"}.intersection(words)
        return _Form(1) if is_for_now else None
    return _Form(2 if {"you", "i", "me"}.intersection(words) else 0) if len(words) > 2 else None


def _of_the_speaker(clause: Clause) -> _Form | None:
    """What one is doing, or is about to, passes. What one does, has, likes or is, lasts."""
    words = clause.words
    start = 2 if words[0] == "let" else 1
    place = next((n for n in range(start, len(words)) if words[n] not in _HELPERS), len(words) - 1)
    verb, root, helpers = words[place], clause.stems[place], set(words[start:place])
    is_looking = not _LOOKING.isdisjoint(clause.stems[place : place + 3])
    if root in _MINDING or "sorry" in words or {"not", "sure"} <= helpers:
        return _Form(2 if root.startswith("apologi") or verb == "sorry" else int(verb.endswith("ed")))
    if root in _SETTLING and words[place + 1 : place + 2] != ["it"]:
        return None
    if words[:2] == ["let", "me"]:
        return _Form(4 if is_looking else 2)
    if words[0] != "i":
        is_for_now = words[0] == "let" or (helpers and "do" not in helpers)
        return _Form(0) if is_for_now and (root in _LOOKING or verb in ("it", "get")) else None
    if helpers & {"need", "want", "should"}:
        return _Form(int(is_looking)) if helpers & {"to", "should"} else None
    if helpers & {"will", "to"} or verb.endswith("ing"):
        return _Form(2 + verb.endswith("ing") if is_looking else 0)
    is_perfect = "have" in helpers and (root in _LOOKING or verb in _ENDINGS)
    if verb.endswith("ed") or verb in _IRREGULAR_PAST or is_perfect:
        # "I started a new job" is news, in the plainest of words.
        return _Form(2) if is_looking else None if "new" in words else _Form(0)
    is_unable = verb == "unable" or (
        "not" in helpers and (verb in ("access", "find", "able") or "that" in words)
    )
    return _Form(0) if is_unable else None


def _pointing_back(clause: Clause) -> _Form | None:
    """Its subject is something that was said before, which a memory no longer has beside it."""
    subject, verb, *rest = (*clause.words, "")
    if subject in ("here", "below", "above"):
        return _Form(3 if clause.end.startswith(":") else 1) if verb in ("is", "are", "you") else None
    if verb in ("is", "are") and rest:
        # "Nothing is backed up" and "there is no suite" say how things are.
        is_state = rest[0] in ("no", "allowed") or any(word.endswith("ed") for word in rest[:2])
        return None if is_state else _Form(0)
    if subject == "nothing":
        return _Form(0) if verb in ("to", "worth", "else", "more") else None
    is_remark = stem(verb) in _REMARKING or verb in _ENDINGS
    return _Form(0) if is_remark and subject != "you" else None


def _retold(words: Sequence[str]) -> _Form | None:
    """That somebody spoke, without what they wanted or told."""
    verb, *rest = (*words[1:], "")
    if stem(verb) not in _MINDING or verb.endswith("s"):
        return None
    if "to" in rest:
        return _Form(0) if stem(rest[-2]) in _LOOKING else None
    if verb in ("said", "mentioned", "told") or rest[:1] == ["for"]:
        return _Form(0) if rest[0] in _COURTESIES | OPENERS - {"no"} else None
    return _Form(1)


def _without_a_subject(clause: Clause) -> _Form | None:
    """As in "Running the tests", "Checked the logs" and "Try again"."""
    (verb, *rest), root = clause.words, clause.stems[0]
    is_looking = root in _LOOKING
    if verb.endswith("ing") and root not in _SETTLING and not _claim_in(clause):
        is_under_way = (
            clause.end.startswith(("..", "…")) or rest == ["it"] or rest[-1:] in (["now"], ["again"])
        )
        if is_under_way or (root in _PLAIN and (not rest or rest[0] in _AFTER_A_VERB)):
            room = 3 if is_looking else int(is_under_way) + (is_under_way and root not in _PLAIN)
            return _Form(room, has_figures="in" in rest[:2] or "of" in rest[1:4])
        # "Reading list" is a thing.
        is_of_a_file = rest and (clause.stems[-1] in _WORKBENCH or not rest[0].isalpha())
        if is_looking and (is_of_a_file or "of" in rest[2:3]):
            return _Form(_OF_A_NAME, has_figures="of" in rest)
        return _Form(0) if root in _PLAIN and _PARTIES.intersection(rest) else None
    if verb in ("see", "ignore") and rest:
        return _Form(0)
    if is_looking and verb.endswith("ed") and rest[:1] == ["the"]:
        return _Form(1, has_figures="at" in rest)
    return _Form(0) if (is_looking or verb in ("go", "bear")) and _NO_OBJECT.issuperset(rest) else None


def _report(clause: Clause, follows_one: bool) -> _Form | None:
    """A piece of work and how it went, in the style of a telegram."""
    words, is_machinery = clause.words, _is_of_machinery(clause)
    counts = words[0].isdigit() and words[0] != "0"
    if len(words) > _LONGEST_REPORT or {"not", "are", "i", "we"}.intersection(words):
        return None
    if _claim_in(clause) or not _SETTING.isdisjoint(clause.stems):
        return None
    if "to" in words and not _PLAIN.issuperset(clause.stems[words.index("to") :]):
        return None
    is_progress = clause.stems[0] in _MACHINERY | _WORKBENCH and any(map(_FIGURE.regex.fullmatch, words[1:2]))
    if (follows_one and clause.stems[0] not in lexicon.VERBS) or (
        is_progress and ("of" in words or "-" in words[1])
    ):
        return _Form(int(counts or is_machinery), HARNESS, has_figures=True)
    nouns = (stem(word) for word in words if not word.endswith(("ing", "ed")))
    if not (is_machinery or counts or _WORKBENCH.intersection(nouns)):
        return None
    for before, word, following in zip(("", *words), words, (*words[1:], "now"), strict=False):
        # Before a noun the same words are adjectives, and after a plural they give a rule: "commits signed".
        is_participle = word.endswith("ed") and before and (clause.opener == "no" or not before.endswith("s"))
        if (word in _ENDINGS or is_participle) and (following in _AFTER_A_VERB or following[0].isdigit()):
            room = is_machinery + (stem(word) not in _PLAIN)
            return _Form(room, HARNESS, has_figures=True) if before or len(words) < 5 else None
    return None


def _remark(clause: Clause) -> _Form | None:
    """It names nothing and states nothing, and only the moment of speaking gives it a meaning."""
    if _is_order(clause) or clause.words[0] in ("i", "we", "you", "user") or clause.end.startswith(":"):
        return None
    is_of_the_moment = _OF_THE_MOMENT.intersection(clause.words) or clause.opener in _OF_THE_MOMENT
    is_claim = _claim_in(clause) or {"is", "are", "has", "no", "not"}.intersection(
        (clause.opener, *clause.words[:3])
    )
    return _Form(0) if is_of_the_moment and not is_claim else None


def _is_order(clause: Clause) -> bool:
    verb = clause.words[0]
    has_object = not _OBJECTS.isdisjoint(clause.words[1:2]) and verb not in _AFTER_A_VERB
    return (has_object or clause.stems[0] in _ORDERING) and not verb.endswith(("ed", "ing"))


def _is_of_machinery(clause: Clause) -> bool:
    return clause.stems[clause.words[0] == "the" and len(clause.words) > 1] in _MACHINERY


def _claim_in(clause: Clause) -> bool:
    """Whether it has a verb in the present tense that it asserts, unlike "let me see if it is public"."""
    for before, word, root in zip(clause.words, clause.words[1:], clause.stems[1:], strict=False):
        if before in _EMBEDDING:
            return False
        is_present = word in _PRESENT or (
            root in _STATING and (word.endswith("s") or (before.endswith("s") and word == root))
        )
        if (
            is_present
            and before not in _POINTERS | _OBJECTS
            and not (word == "has" and "been" in clause.words)
        ):
            return True
    return False


def _fits(clause: Clause, form: _Form, is_machinery: bool) -> bool:
    words, stems = clause.words, clause.stems
    if any(root in _LASTING and not word.endswith("ing") for word, root in zip(words, stems, strict=True)):
        return False
    if _TROUBLE.intersection(stems) and not is_machinery:
        return False
    if _TIMES.intersection(stems) and _COURTESIES.isdisjoint(words[:3]):
        return False
    named = sum(_weight(clause, place, form) for place in range(len(words)))
    return named <= (0 if "?" not in clause.end and _claim_in(clause) else form.room)


def _weight(clause: Clause, place: int, form: _Form) -> int:
    written, word = clause.written[place], clause.words[place]
    if _FIGURE.regex.fullmatch(word):
        return 0 if form.has_figures else _OF_A_FIGURE
    if place and written != word and word not in ("i", "ai", "ok"):
        return _OF_A_NAME
    if clause.stems[place] in _PLAIN:
        return 0
    return 1 if word.replace("-", "").isalpha() and word.isascii() else _OF_A_NAME


def _is_aside(clause: Clause) -> bool:
    """Such as "my bad" or "wrong branch", which are talk beside talk and prove nothing alone."""
    stems, chatter = clause.stems, chatter_words(clause.text.strip())
    if chatter and _SOCIAL.issuperset(map(stem, chatter)):
        return True
    if _SOCIAL.issuperset(stems) or (len(stems) == 1 and stems[0] in _PLAIN - _LASTING - _TROUBLE):
        return True
    return (
        len(stems) <= _LONGEST_ASIDE
        and not (_is_order(clause) or _claim_in(clause) or clause.end.startswith(":"))
        and _fits(clause, _Form(0), is_machinery=False)
    )
