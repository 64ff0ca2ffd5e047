"""What operators do: which verbs mean much the same, and which undo one another."""

from collections.abc import Iterable, Sequence

from reclaw_tui.text.word_lists import WordLists

_LISTS = WordLists("procedures")
_SIMILAR = list(map(frozenset, _LISTS.groups("families")))
_VAGUE = _LISTS["vague"]

_REVERSES = _LISTS["reversing"]
_PHRASAL = {(verb, particle): meaning for verb, particle, meaning in _LISTS.groups("phrasal")}
_DEEDS_AS_NOUNS = _LISTS["deeds"]
_ONE_WAY = list(map(frozenset, _LISTS.groups("opposites")))
_WAYS = list(zip(_ONE_WAY[::2], _ONE_WAY[1::2], strict=True))
_VERBS = _VAGUE.union(_REVERSES, *_SIMILAR, *_ONE_WAY)
_NOUNS = {"deployment": "deploy", "rotation": "rotate", "renewal": "renew", "cleanup": "clean"}


def verb_of(word: str) -> str:
    """The known verb that a word is, or is the doing or redoing of; else nothing."""
    for form in (word, word.removeprefix("re").lstrip("-")):
        root = form.removesuffix("ing")
        forms = (form, root, root + "e", root[:-1]) if root != form else (form,)
        if verb := next((verb for verb in forms if verb in _VERBS), ""):
            return verb
    return ""


def past_of(word: str) -> str:
    """The known verb that a word is the past of; else nothing."""
    return verb_of(word.removesuffix("ed") + "ing") if word.endswith("ed") else ""


def meant(verb: str, rest: Sequence[str]) -> str:
    """A verb as the words after it complete it: "turn it off", "take a backup", "get it renewed"."""
    for word in rest[:8]:
        if word in ("and", "then", "before", "after", "when", "if", "so"):
            break
        if phrasal := _PHRASAL.get((verb, word)):
            return phrasal
    if verb == "get" and (done := next(filter(None, map(past_of, rest[1:6])), "")):
        return done
    if verb in ("do", "take", "make", "run", "start", "perform"):
        nouns = (word for word in rest[:4] if word in _NOUNS or word in _DEEDS_AS_NOUNS)
        return next((_NOUNS.get(noun, noun) for noun in nouns), verb)
    return verb


def families(verbs: Iterable[str]) -> set[int]:
    return {number for verb in verbs for number, family in enumerate(_SIMILAR) if verb in family}


def opposed(one: str, other: str) -> bool:
    if not one or not other:
        return False
    if one in (f"un{other}", f"de{other}") or other in (f"un{one}", f"de{one}"):
        return True
    if any({one, other} & ahead and {one, other} & back for ahead, back in _WAYS):
        return True
    return _reverses(one) != _reverses(other) and not families([one]) & families([other])


def _reverses(verb: str) -> bool:
    return verb in _REVERSES or (verb.startswith("un") and verb != "unblock")
