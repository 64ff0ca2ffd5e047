"""The plugin appends the whole raw note, flattened to one line, to the details that it derives."""

import re

_DERIVED = re.compile(r"(?:Alternative path: )?(?:Failure symptom|Root cause|Fix): (.+)")
_LABEL = re.compile(r"(?:^|\s)[A-Za-z_ -]{3,20}: ")


def without_repeated_note(details: str) -> str:
    """Drop a flattened note that only repeats the labelled lines above it."""
    kept: list[str] = []
    values: list[str] = []
    for line in details.split("\n"):
        if derived := _DERIVED.fullmatch(line):
            if not _repeats(line, values):
                values.append(derived[1])
                kept.append(line)
                continue
        elif not _repeats(line, values):
            kept.append(line)
        values = []
    return "\n".join(kept)


def _repeats(line: str, values: list[str]) -> bool:
    # The plugin cuts a long note short, so the last values may be missing from it.
    expected = values[:1] if line.endswith("...") else values
    return (
        bool(values) and len(_LABEL.findall(line)) > len(values) and all(value in line for value in expected)
    )


def only_labels(details: str, summary: str) -> bool:
    """Whether the details are the flattened note of a capture that gave nothing but a summary and a"""
    """ category."""
    before, found, after = details.partition(summary) if summary else ("", "", "")
    labels = r"(?:\s*(?:(?:category|type|kind): \w+|(?:summary|title|task):))+\s*"
    return bool(found and re.fullmatch(labels, before + after, re.IGNORECASE))
