"""The word lists behind comparing two texts. Words are in lower case; most lists are of English only."""

from reclaw_tui.text.word_lists import WordLists
from reclaw_tui.text.words import stem

_LISTS = WordLists("comparing")


def _stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, _LISTS[name]))


# Words that can go, or stand for one another, without any change of meaning.

FILLER = _LISTS["filler"]
WEAK = _LISTS["weak"]
CLASSIFIERS = _LISTS["classifiers"]
# Words that two texts need not share to be about the same thing.
SLIGHT = CLASSIFIERS | _stems("happening")
SAME = _LISTS.firsts("same")
CONTRACTED = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall"}

# Words that say nothing of the subject.

COPULAS = _LISTS["copulas"]
PREPOSITIONS = _LISTS["prepositions"]
FUNCTION_WORDS = _LISTS["function-words"]

# They can be rare in a small store, and still tell little.
EVERYDAY = frozenset(
    stem(word)
    for name in ("common", "vague", "asking", "grammar", "stop")
    for word in WordLists("search")[name]
)

# Yes and no.

NEGATIONS = _LISTS["negations"]
WARNING = _stems("warning")
AFFIRMATIONS = _LISTS["affirmations"]
DENIALS = {stem(word): stem(first) for word, first in _LISTS.firsts("opposites").items() if word != first}
NEGATED_BY_UN = _stems("negated-by-un")
ALTERNATIVES = _LISTS.firsts("alternatives")
REVERSIBLE = _LISTS["reversible"]

# Amounts and dates.

UNITS = {
    **{
        unit: ("time", seconds)
        for unit, seconds in (
            *(("ms", 0.001), ("s", 1), ("min", 60), ("h", 3600), ("d", 86400)),
            *(("week", 604800), ("month", 2592000), ("year", 31536000)),
        )
    },
    **{f"{prefix}{unit}": ("size", 0) for prefix in "kmgt" for unit in ("b", "ib", "bit", "i", "")},
    **dict.fromkeys(("M", "mbps", "gbps"), ("size", 0)),
    **dict.fromkeys(("%", "usd", "eur", "gbp", "euros", "dollars", "x"), ("number", 0)),
    **dict.fromkeys(("am", "pm"), ("clock", 0)),
}
NUMERALS = frozenset("零一二两三四五六七八九十百千万")
DATES = _LISTS["dates"]

# Words that pick out one subject among its siblings.

ENVIRONMENTS = _LISTS["environments"]
LABELS = _stems("labels")

# Words that say where in a sentence its answer stands.

CHOOSING = _stems("choosing")
PLACING = _stems("placing")
PUTTING = _stems("putting")
PEOPLE = _stems("people")
OWNING = _LISTS["owning"]
ROLES = _LISTS["roles"]
PAST = _LISTS["past"]
_OTHER_VERBS = _stems("other-verbs")
VERBS = CHOOSING | PLACING | PUTTING | _OTHER_VERBS

# Words of a title that name what is asked about the subject. The vague ones add nothing at all.

VAGUE = _stems("vague")
ATTRIBUTES = _stems("attributes")
QUESTIONS = {stem(word): stem(first) for word, first in _LISTS.firsts("questions").items()}
# Words of a title that ask nothing.
GENERAL = (VAGUE - QUESTIONS.keys()) | _stems("general")
IMPLIED = _stems("implied")
DAYS = frozenset((SAME["day"], stem("date")))
SEQUENCING = _LISTS["sequencing"]
CHANGING = _stems("changing")
LEAVING = _LISTS["leaving"]
MANY_VALUED = _stems("many-valued")
