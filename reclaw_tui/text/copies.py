"""Where one field repeats another, and how the copy follows an edit."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

_STOPS = ".!?。！？"
_CUT_MARKS = ("…", "...")
# Capture cuts a summary at 180 characters, and the plugin leaves no mark there.
_CUT_AT = 179
# A copy is a whole sentence, line, list item or labelled value. A title that a sentence mentions is none.
_STARTS = re.compile(rf"(?:\A|\n|[{_STOPS}:;])[\s*\"'`>#•-]*\Z")
_ENDS = re.compile(r"[*\"'`]*(?:[ \t]*(?:\Z|[\r\n])|[.!?;]+(?!\w)|[。！？]| \(| [A-Z][A-Za-z_ -]{2,20}: )")
_LOOKED_BACK = 40
_MOST_WORDS = 2000


def _core(text: str) -> str:
    return text.strip().rstrip(_STOPS + "…").rstrip()


def is_cut(text: str) -> bool:
    return text.endswith(_CUT_MARKS) or len(text) >= _CUT_AT


def copies_in(text: str, original: str) -> list[tuple[int, int]]:
    """The spans that repeat it, whatever their letter case and spacing, without the final stop."""
    words = _core(original).split()
    if not 0 < len(words) <= _MOST_WORDS:
        return []
    return [
        match.span()
        for match in re.finditer(r"\s+".join(map(re.escape, words)), text, re.IGNORECASE)
        if _STARTS.search(text[max(0, match.start() - _LOOKED_BACK) : match.start()])
        and (is_cut(original) or _ENDS.match(text, match.end()))
    ]


def with_copies_replaced(text: str, old: str, new: str) -> str:
    # The new wording may hold the old, and may have been typed there already.
    done = (
        copies_in(text, new)
        if _core(old).casefold() in _core(new).casefold() != _core(old).casefold()
        else []
    )
    for start, end in reversed(copies_in(text, old)):
        if not any(first <= start and end <= last for first, last in done):
            text = text[:start] + _core(new) + text[end:]
    return text


def copy_as_edited(before: str, after: str, original: str) -> str:
    """What an edit of a text made of the copy in it. Blank if there was none, or it is intact or gone."""
    spans = copies_in(before, original)
    if not spans or len(copies_in(after, original)) >= len(spans):
        return ""
    old, new = (list(re.finditer(r"\w+|\S", text))[:_MOST_WORDS] for text in (before, after))
    matcher = SequenceMatcher(None, [word[0] for word in old], [word[0] for word in new], autojunk=False)
    for start, end in spans:
        inside = [index for index, word in enumerate(old) if start <= word.start() < end]
        if not inside:
            continue
        first, last = inside[0], inside[-1] + 1
        kept = [
            index
            for tag, i, i_end, j, j_end in matcher.get_opcodes()
            if i <= last and first <= i_end
            for index in (
                range(j + max(first - i, 0), j + min(last, i_end) - i) if tag == "equal" else range(j, j_end)
            )
        ]
        edited = after[new[kept[0]].start() : new[kept[-1]].end()] if kept else ""
        if edited and not copies_in(edited, original):
            stop = original.strip()[len(_core(original)) :]
            return _core(edited) + stop
    return ""


def rewordings(before: Sequence[str], after: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The items of a list that an edit reworded, each with its new wording."""
    added = [item for item in after if item not in before]
    removed = [item for item in before if item not in after]
    if len(added) == len(removed):
        yield from zip(removed, added, strict=True)
        return
    likeness = {(old, new): SequenceMatcher(None, old, new).ratio() for old in removed for new in added}
    for old, new in sorted(likeness, key=lambda pair: -likeness[pair]):
        if likeness[old, new] > 0.6 and old in removed and new in added:
            removed.remove(old)
            added.remove(new)
            yield old, new
