"""Strategies that spoil valid samples, in the ways that other programs, editors and crashes do."""

import codecs
import json
import math

from hypothesis import given, settings
from hypothesis import strategies as st

PIECES = (
    *"\0\t\n\r \x0b\x0c\x1a\x1c\x7f\x85\xa0\u2028\u200b\u202e\ufeff\ud83d\udc80İßǅﬁ²٣①漢。😀\u0301",
    *"\"'`\\/.,:;=-+*#$%&|?!@~_()[]{}<>",
    *("\r\n", "\n\n", "\x1b[31m", "[/bold]", "---\n", "```", "- ", "1. ", "## Step 1\n", "=== Summary ==="),
    *("../", "${HOME}", "{0}", "%s", "\\u", "<!--", "-->", "//", "/*", "null", "NaN", "1e999", "-1", "0"),
    *("9" * 30, "a" * 300, "user: ", "[Attributes: ", "status: ", "password=", "[reclaw Reference Only]"),
)
TIMES = (
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "9998-12-31T23:59:59Z", "1969-12-31"),
    *("1970-01-01T00:00:00Z", "2026-02-30T00:00:00Z", "2026-W01-1", "2026-12-01T24:00:00", "0001-01-01"),
)
NUMBERS = (0, -1, 1, 2**31, 2**63, -(2**63) - 1, 10**400, 1.9e14, 1e308, -0.0, 5e-324, math.inf, math.nan)
_HEADER_KEYS = """id category created updated expiresAt status confidence tags lineage derived_from
    derived_via structuredAttributes sources supersededBy supersededAt blockedBy reinforcement_count
    forgottenReason lastValidatedAt last_reinforced_at archivedAt entityRef source"""

pieces = st.sampled_from(PIECES)
odd_text = st.lists(pieces, max_size=4).map("".join) | st.sampled_from(TIMES) | st.text(max_size=6)
odd_value = st.recursive(
    odd_text | st.sampled_from((*NUMBERS, None, True, False, {"hex": "00"}, {"hex": 1})),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(odd_text, inner, max_size=2),
    max_leaves=3,
) | st.sampled_from((90, 120)).map(lambda depth: json.loads("[" * depth + "]" * depth))


def run_examples(count, check):
    """`check` is given a `draw`. The profile scales the count; the first example is always the plainest."""

    @settings(max_examples=1 + math.ceil(count * settings.default.max_examples / 100))
    @given(st.data())
    def each(data):
        check(data.draw)

    each()


def some(values, count):
    return st.lists(st.sampled_from(values), min_size=count, max_size=count)


def as_bytes(text):
    return text.encode(errors="replace")


@st.composite
def _spliced(draw, sample, insertions):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(sample)))
        end = start + draw(st.sampled_from((0, 1, 2, 8, 40, len(sample))))
        repeats = draw(st.sampled_from((1, 0, 0, 3)))
        sample = sample[:start] + draw(insertions) + sample[start:end] * repeats + sample[end:]
    return sample


def spoiled_text(text):
    return _spliced(text, pieces | st.just(""))


def spoiled_bytes(data):
    text = data.decode(errors="replace")
    saved = st.sampled_from((codecs.BOM_UTF8 + data, text.encode("utf-16"), data.replace(b"\n", b"\r\n")))
    insertions = pieces.map(lambda piece: piece.encode(errors="surrogatepass")) | st.binary(max_size=2)
    return _spliced(data, insertions) | saved | saved.flatmap(lambda other: _spliced(other, insertions))


def _places(value, path=()):
    parts = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [place for key, part in parts for place in _places(part, (*path, key))] + [path]


@st.composite
def spoiled_value(draw, value):
    """With a few of its parts, at any depth, replaced, changed or dropped."""
    holder = [json.loads(json.dumps(value))]
    for *path, key in draw(st.lists(st.sampled_from(_places(value, (0,))), min_size=1, max_size=3)):
        parent = holder
        try:
            for step in path:
                parent = parent[step]
            old = parent[key]
        except (LookupError, TypeError):
            # An earlier change took it.
            continue
        if not isinstance(parent, dict | list):
            continue
        if path and draw(st.integers(0, 9)) == 9:
            del parent[key]
        else:
            new = draw(spoiled_text(old) | odd_value if isinstance(old, str) else odd_value)
            parent[key] = json.loads(json.dumps(new))
    return holder[0]


def spoiled_json(value):
    """Mostly its structure, since spoiled bytes seldom get past the JSON parser."""
    structure = spoiled_value(value).map(lambda spoiled: json.dumps(spoiled).encode())
    return st.integers(0, 4).flatmap(
        lambda n: spoiled_bytes(json.dumps(value).encode()) if n == 4 else structure
    )


@st.composite
def spoiled_lines(draw, values):
    lines = [json.dumps(value).encode() for value in values]
    for number in draw(st.lists(st.integers(0, len(lines) - 1), min_size=1, max_size=3)):
        lines[number] = draw(spoiled_json(values[number]))
    return b"\n".join(lines) + b"\n"


def spoiled_header(content):
    """A Remnic file, with an odd value under a key that we read."""
    values = odd_text | odd_value.map(json.dumps) | st.just("\n  - a\n  - b")
    lines = st.builds("\n{}: {}\n---\n".format, st.sampled_from(_HEADER_KEYS.split()), values)
    return lines.map(lambda line: content.replace(b"\n---\n", as_bytes(line), 1)) | spoiled_bytes(content)


def odd_cell(old):
    """What SQLite lets any column hold."""
    texts = spoiled_text(old) | odd_text if isinstance(old, str) else odd_text
    others = st.sampled_from((None, -1, 2**63 - 1, math.inf, 0.5)) | st.binary(max_size=3)
    return texts.map(lambda text: as_bytes(text).decode()) | odd_value.map(json.dumps) | others
