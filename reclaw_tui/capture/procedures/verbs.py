"""What operators do: which verbs mean much the same, and which undo one another."""

from collections.abc import Iterable, Sequence

# Verbs that mean much the same to an operator. A verb can be in several families.
_FAMILIES = (
    "deploy ship release publish push roll launch promote cut upload land",
    "restart reboot bounce reload recycle cycle kick",
    "renew rotate refresh replace reissue regenerate roll",
    "fix repair debug resolve troubleshoot sort handle investigate mend unblock",
    "patch upgrade update bump",
    "update refresh publish",
    "clear flush purge clean empty free prune drain delete remove wipe drop vacuum compact trim",
    "add create make set setup provision register onboard generate issue install enable invite spin",
    "add create give grant",
    "open raise file submit send create",
    "restore recover revert rollback undo reverse",
    "backup snapshot dump archive export back",
    "stop disable shut kill pause revoke block close decommission offboard tear",
    "migrate move switch failover fail transfer swap promote",
    "test check verify validate audit review inspect scan lint",
    "build compile package render",
    "implement write code wire hook refactor",
    "merge rebase",
    "add grow",
    "scale resize grow shrink expand extend increase reduce decrease",
    "sync copy mirror import load pull fetch download",
    "configure change edit tune rename reset",
    "index reindex",
)
_SIMILAR = [frozenset(family.split()) for family in _FAMILIES]
# They start a task without saying of which kind.
_VAGUE = frozenset(
    ("run", "do", "get", "put", "start", "begin", "bring", "take", "apply", "execute", "prepare", "turn")
)

# The two ways along one road. A request for one never gets the procedure for the other.
_OPPOSITES = (
    ("start enable resume launch", "stop disable shut kill pause"),
    ("add create install grant open", "remove delete drop revoke close"),
    ("grow expand extend increase", "shrink reduce decrease"),
    ("export upload push", "import download pull"),
    ("encrypt", "decrypt"),
    ("attach", "detach"),
    ("allow", "block deny"),
    ("promote", "demote"),
    ("upgrade", "downgrade"),
    ("failover fail", "failback"),
)
_REVERSING = """restore recover revert rollback undo reverse downgrade failback cancel abort stop disable shut
    kill pause revoke decommission offboard tear delete remove drop destroy"""
_REVERSES = frozenset(_REVERSING.split())
# A particle makes another verb of these, wherever it stands: "roll the migration back".
_PHRASAL = {
    "back": {
        "roll": "rollback",
        "bring": "restore",
        "put": "restore",
        "fail": "failback",
        "switch": "revert",
    },
    "out": {"back": "rollback", "get": "ship", "put": "ship", "scale": "grow"},
    "up": {"back": "backup", "scale": "grow", "bring": "start"},
    "down": {"scale": "shrink", "take": "stop", "bring": "stop", "spin": "stop", "turn": "stop"},
    "off": {"turn": "disable", "switch": "disable", "take": "remove"},
    "on": {"turn": "enable"},
}
_DEEDS_AS_NOUNS = ("backup", "snapshot", "rollback", "restore", "restart", "deploy", "release", "failover")
_WAYS = [(frozenset(ahead.split()), frozenset(back.split())) for ahead, back in _OPPOSITES]
_VERBS = _VAGUE.union(_REVERSES, *_SIMILAR, *(way for ways in _WAYS for way in ways))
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
        if phrasal := _PHRASAL.get(word, {}).get(verb):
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
