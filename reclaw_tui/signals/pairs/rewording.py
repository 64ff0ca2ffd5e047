"""Whether one text says nothing that another does not.

Duplicates are rejected in bulk, so there is no measure of likeness here: only changes that are known
to be harmless are let through, and the details are never stemmed ("https" is not "http").
"""

from reclaw_tui.signals import lexicon
from reclaw_tui.signals.pairs.claims import Claim
from reclaw_tui.signals.pairs.tokens import STOP, Sort, Token, exact

_LONGEST_MOVED = 40
_FRONTED = lexicon.PREPOSITIONS - {"of", "to", "as"} | {"before", "after", "when", "if"}
_LINKS = frozenset(("of", "for", "on", "in", "at"))
_PREAMBLES = (
    *(("we", "decided", "to"), ("we", "decided"), ("we", "chose", "to"), ("note",), ("remember",)),
    *(("reminder",), ("we",)),
)


def repeats(first: Claim, second: Claim) -> bool:
    """Whether the two are about one subject and their details say the same."""
    files = sorted((first.attachments, second.attachments), key=len)
    if first.commands != second.commands or not files[0] <= files[1]:
        return False
    ours, theirs = _words(first.tokens), _words(second.tokens)
    return (_reworded(ours, theirs) or _reworded(theirs, ours)) and _titles_agree(first, second)


def adds_nothing(first: Claim, second: Claim) -> bool:
    """Of two claims that repeat each other, whether the first has no command, file or title of its own."""
    known = {*_words(second.title_tokens), *_words(second.tokens)}
    return (
        first.commands in ((), second.commands)
        and first.attachments <= second.attachments
        and all(token.stem in lexicon.VAGUE for token in _title(first) if token.word not in known)
    )


def is_excerpt(first: Claim, second: Claim) -> bool:
    """Whether the second opens with all the sentences of the first, and then goes on."""
    ours, theirs = _sentences(first.tokens), _sentences(second.tokens)
    return (
        0 < len(ours) < len(theirs)
        and theirs[: len(ours)] == ours
        and _titles_agree(first, second)
        and adds_nothing(first, second)
    )


def _words(found: list[Token]) -> list[str]:
    words = {token.text: token.word for token in found}
    return [words[text] for text in exact(found)]


def _sentences(found: list[Token]) -> list[list[str]]:
    ends = [index + 1 for index, token in enumerate(found) if token is STOP]
    sentences = (_words(found[start:end]) for start, end in zip([0, *ends], ends, strict=False))
    return list(filter(None, sentences))


def _title(claim: Claim) -> list[Token]:
    kept = set(exact(claim.title_tokens)) - lexicon.WEAK - _LINKS
    return [token for token in claim.title_tokens if token.text in kept]


def _titles_agree(first: Claim, second: Claim) -> bool:
    ours, theirs = _title(first), _title(second)
    if len(ours) == len(theirs) and all(map(_same_word, ours, theirs)):
        return True
    stems, other_stems = ([token.stem for token in title] for title in (ours, theirs))
    if sorted(stems) == sorted(other_stems):
        # "Retention of logs" is "Log retention", but "A to B" is not "B to A".
        links = [sum(token.word in _LINKS for token in claim.title_tokens) for claim in (first, second)]
        cuts = range(1, min(len(stems), _LONGEST_MOVED))
        return links[0] != links[1] and any(stems[cut:] + stems[:cut] == other_stems for cut in cuts)
    details = set(_words(first.tokens))
    shared = {token.word for token in ours} & {token.word for token in theirs}
    own = [[token for token in title if token.word not in shared] for title in (ours, theirs)]
    extra = own[0] + own[1]
    if not extra or any(token.sort is Sort.NEGATION for token in extra):
        return False
    if own[0] and own[1]:
        return len(details) > 3 and all(token.stem in lexicon.VAGUE for token in extra)
    news = [token for token in extra if token.word not in details]
    if not (ours and theirs):
        return all(token.sort is Sort.WORD for token in news)
    return all(token.stem in lexicon.VAGUE or token.stem in lexicon.ATTRIBUTES for token in news)


def _same_word(first: Token, second: Token) -> bool:
    progressive = first.word.endswith("ing") or second.word.endswith("ing")
    return first.word == second.word or (progressive and first.stem == second.stem)


def _plain(words: list[str]) -> list[str]:
    for preamble in _PREAMBLES:
        if tuple(words[: len(preamble)]) == preamble:
            words = words[len(preamble) :]
            break
    last = len(words) - 1
    return [
        word
        for index, word in enumerate(words)
        # At the end, or after a number, these are no longer weak: "restart it now", "9 am".
        if word not in lexicon.WEAK or index == last or (word == "am" and words[index - 1][-1].isdigit())
    ]


def _reworded(words: list[str], other: list[str]) -> bool:
    ours, theirs = _plain(words), _plain(other)
    if not ours or ours == theirs:
        return bool(ours)
    if len(ours) > _LONGEST_MOVED or not 0 <= len(ours) - len(theirs) <= 1:
        return False
    if len(ours) > len(theirs):
        return _is_passive(ours, theirs) or any(
            word in lexicon.CLASSIFIERS and ours[:index] + ours[index + 1 :] == theirs
            for index, word in enumerate(ours[2:], 2)
            # "On port 80" and "in the imperative mood", but not "the backup directory is full".
            if (ours[index - 2] == "in" if index == len(theirs) else ours[index + 1][0].isdigit())
        )
    if words.count("is") == 1:
        cut = words.index("is")
        if other == [*words[cut + 1 :], "is", *words[:cut]]:
            return True
    one_clause = not {"and", "or", "but", "then", "not", "only"} & {*words, *other}
    return (
        one_clause
        and ours[0] in _FRONTED
        and theirs[0] not in _FRONTED
        and any(ours[cut:] + ours[:cut] == theirs for cut in range(2, len(ours) - 1))
    )


def _is_passive(ours: list[str], theirs: list[str]) -> bool:
    """As "the export is owned by Dana" is to "Dana owns the export"."""
    cut = ours.index("by") if "by" in ours else 0
    return cut > 1 and [*ours[cut + 1 :], ours[cut - 1], *ours[: cut - 1]] == theirs
