"""Valid samples, spoiled in the ways that other programs, editors and crashes spoil them.

A choice that is listed twice is drawn twice as often, and a failure shrinks toward the first.
"""

import codecs
import json
import math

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
_SPLICES = {
    "insert": lambda before, part, after, piece: before + piece + part + after,
    "replace": lambda before, part, after, piece: before + piece + after,
    "delete": lambda before, part, after, piece: before + after,
    "double": lambda before, part, after, piece: before + part * 2 + after,
    "repeat": lambda before, part, after, piece: before + part * 30 + after,
    "move": lambda before, part, after, piece: part + before + after,
    "lose the end": lambda before, part, after, piece: before,
    "lose the start": lambda before, part, after, piece: after,
}
_ENCODINGS = {
    "utf-8": lambda data: data,
    "marked": lambda data: codecs.BOM_UTF8 + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "utf-16": lambda data: data.decode(errors="replace").encode("utf-16"),
}


def as_bytes(text):
    return text.encode(errors="replace")


def _encoded(value):
    return json.dumps(value).encode()


def _nested(value, key, depth):
    for _ in range(depth):
        value = [value] if key is None else {key: value}
    return value


def mostly(usual, rare):
    """Four times in five, where `|` would draw each as often."""
    return st.sampled_from((usual,) * 4 + (rare,)).flatmap(lambda strategy: strategy)


def some_of(values, count):
    return st.lists(st.sampled_from(values), min_size=count, max_size=count, unique=True)


_pieces = st.sampled_from(PIECES)
_byte_pieces = mostly(
    _pieces.map(lambda piece: piece.encode(errors="surrogatepass")), st.binary(min_size=2, max_size=2)
)
_counts = st.sampled_from((1, 1, 1, 2, 3, 6))
_splices = st.sampled_from(("insert",) * 7 + ("replace",) * 3 + ("delete",) * 2 + tuple(_SPLICES))
_widths = st.sampled_from((0, 1, 2, 8, 40))
_encodings = st.sampled_from(("utf-8",) * 16 + tuple(_ENCODINGS))
_changes = st.sampled_from(("descend",) * 16 + ("replace", "replace", "drop", "drop", "add"))

odd_texts = mostly(st.lists(_pieces, max_size=4).map("".join), st.sampled_from(TIMES))
_constants = st.sampled_from((None, True, False, [], {}, [[]], [None], [{}], {"hex": "00"}, {"hex": 1}))
_flat_values = odd_texts | st.sampled_from(NUMBERS) | _constants
odd_values = mostly(
    _flat_values,
    st.builds(
        _nested, _flat_values, st.sampled_from((None, "a", "\ud83d", "")), st.sampled_from((1, 1, 2, 90, 120))
    ),
)


@st.composite
def _spliced(draw, sample, pieces):
    for _ in range(draw(_counts)):
        start = draw(st.integers(0, len(sample)))
        end = start + draw(_widths)
        sample = _SPLICES[draw(_splices)](sample[:start], sample[start:end], sample[end:], draw(pieces))
    return sample


def spoiled_text(text):
    return _spliced(text, _pieces)


@st.composite
def spoiled_bytes(draw, data, head=b""):
    """Spliced, in another encoding, or both. `head` goes before it, in the same encoding but whole."""
    encode = _ENCODINGS[draw(_encodings)]
    whole, spared = encode(head + data), len(encode(head)) if head else 0
    if whole != head + data and draw(st.booleans()):
        return whole
    return whole[:spared] + draw(_spliced(whole[spared:], _byte_pieces))


def _changed(draw, value, top=False):
    if isinstance(value, str) and draw(st.booleans()):
        return draw(spoiled_text(value))
    if not (isinstance(value, dict | list) and value):
        return draw(odd_values)
    # Nearly every parser stops at once at a whole document of the wrong type, so that is rarer.
    if (change := draw(_changes)) == "replace" and (not top or draw(_changes) == "replace"):
        return draw(odd_values)
    value = value.copy()
    keys = list(value if isinstance(value, dict) else range(len(value)))
    branches = [key for key in keys if isinstance(value[key], dict | list) and value[key]]
    key = draw(st.sampled_from(keys + branches * 3))
    if change == "drop":
        del value[key]
    elif change == "add" and isinstance(value, dict):
        value[draw(odd_texts)] = value[key]
    elif change == "add":
        value.append(value[key])
    else:
        value[key] = _changed(draw, value[key])
    return value


@st.composite
def spoiled_value(draw, value):
    """With a few of its parts, at any depth, replaced, changed, dropped or added."""
    for _ in range(draw(st.sampled_from((1, 1, 2, 4)))):
        value = _changed(draw, value, top=True)
    return value


def spoiled_json(value):
    """Mostly its structure, since spoiled bytes seldom get past the JSON parser."""
    return mostly(spoiled_value(value).map(_encoded), spoiled_bytes(_encoded(value)))


@st.composite
def spoiled_lines(draw, values):
    lines = [_encoded(value) for value in values]
    for number in draw(st.lists(st.integers(0, len(lines) - 1), min_size=1, max_size=3, unique=True)):
        lines[number] = draw(spoiled_json(values[number]))
    return b"\n".join(lines) + b"\n"


_header_lines = st.builds(
    "\n{}: {}\n---\n".format,
    st.sampled_from(_HEADER_KEYS.split()),
    odd_texts | odd_values.map(json.dumps) | st.sampled_from(TIMES) | st.just("\n  - a\n  - b"),
).map(as_bytes)


def spoiled_header(content):
    """A Remnic file, with spoiled bytes or an odd value under a key that we read."""
    return _header_lines.map(lambda line: content.replace(b"\n---\n", line, 1)) | spoiled_bytes(content)


def _storable(text):
    return as_bytes(text).decode()


_odd_cells = st.one_of(
    odd_texts.map(_storable),
    odd_values.map(json.dumps),
    st.binary(min_size=3, max_size=3),
    *map(st.just, (None, -1, 2**63 - 1, math.inf, 0.5)),
)


@st.composite
def spoiled_cell(draw, old):
    """What SQLite lets any column hold."""
    if isinstance(old, str) and draw(st.booleans()):
        return _storable(draw(spoiled_text(old)))
    return draw(_odd_cells)


def one_spoiled(spoil, samples):
    """One of the samples, through one of the strategies above."""
    return st.sampled_from(samples).flatmap(spoil)
