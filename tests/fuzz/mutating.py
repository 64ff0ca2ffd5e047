"""Valid samples, spoiled in the ways that other programs, editors and crashes spoil them."""

import codecs
import json
import math
import os
import random
import traceback

# Read now, since the tests run without the RECLAW_ variables.
SCALE = float(os.environ.get("RECLAW_FUZZ_SCALE", "1"))
SEED = os.environ.get("RECLAW_FUZZ_SEED", "0")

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


def cases(count):
    return (random.Random(f"{SEED}:{number}") for number in range(math.ceil(count * SCALE)))


def fuzz(count, check):
    """Call `check` with a seeded generator each time, and raise the first failure of each place."""
    failures = {}
    for number, rng in enumerate(cases(count)):
        try:
            check(rng)
        except Exception as error:
            error.add_note(f"Case {number} of seed {SEED}.")
            place = traceback.extract_tb(error.__traceback__)[-1]
            failures.setdefault((type(error), place.filename, place.lineno), error)
    if failures:
        raise ExceptionGroup("Fuzzing failed", list(failures.values()))


def _spliced(rng, sample, piece):
    for _ in range(rng.choice((1, 1, 1, 2, 3, 6))):
        start = rng.randint(0, len(sample))
        end = min(len(sample), start + rng.choice((0, 1, 2, 8, 40)))
        before, part, after = sample[:start], sample[start:end], sample[end:]
        sample = rng.choices(
            (
                before + piece() + part + after,
                before + piece() + after,
                before + after,
                before + part * rng.choice((2, 3, 30)) + after,
                part + before + after,
                before,
                after,
            ),
            (8, 4, 3, 2, 1, 1, 1),
        )[0]
    return sample


def odd_text(rng):
    return "".join(rng.choices(PIECES, k=rng.randint(0, 4))) if rng.random() < 0.8 else rng.choice(TIMES)


def mutated_text(rng, text):
    return _spliced(rng, text, lambda: rng.choice(PIECES))


def as_bytes(text):
    return text.encode(errors="replace")


def mutated_bytes(rng, data):
    def piece():
        return rng.choice(PIECES).encode(errors="surrogatepass") if rng.random() < 0.8 else rng.randbytes(2)

    if rng.random() < 0.15:
        text = data.decode(errors="replace")
        data = rng.choice((codecs.BOM_UTF8 + data, text.encode("utf-16"), data.replace(b"\n", b"\r\n")))
        if rng.random() < 0.5:
            return data
    return _spliced(rng, data, piece)


def odd_value(rng):
    kind = rng.randrange(8)
    if kind < 3:
        return odd_text(rng)
    if kind < 5:
        return rng.choice(NUMBERS)
    if kind < 7:
        return rng.choice((None, True, False, [], {}, [[]], [None], [{}], {"hex": "00"}, {"hex": 1}))
    value = odd_value(rng)
    for _ in range(rng.choice((1, 1, 1, 2, 90, 120))):
        value = [value] if rng.random() < 0.5 else {rng.choice(("a", "\ud83d", "")): value}
    return value


def mutated_value(rng, value):
    """With a few of its parts, at any depth, replaced, changed, dropped or added."""
    for _ in range(rng.choice((1, 1, 2, 4))):
        value = _with_one_change(rng, value)
    return value


def _with_one_change(rng, value, top=True):
    if isinstance(value, str) and rng.random() < 0.5:
        return mutated_text(rng, value)
    if not (isinstance(value, dict | list) and value and rng.random() < (0.99 if top else 0.85)):
        return odd_value(rng)
    value, chance = value.copy(), rng.random()
    places = list(value.items() if isinstance(value, dict) else enumerate(value))
    weights = [4 if isinstance(part, dict | list) and part else 1 for _, part in places]
    key, part = rng.choices(places, weights)[0]
    if chance < 0.08:
        del value[key]
    elif chance < 0.12 and isinstance(value, dict):
        value[odd_text(rng)] = part
    elif chance < 0.12:
        value.append(part)
    else:
        value[key] = _with_one_change(rng, part, top=False)
    return value


def mutated_json(rng, value):
    """Mostly its structure, since spoiled bytes seldom get past the JSON parser."""
    if rng.random() < 0.2:
        return mutated_bytes(rng, json.dumps(value).encode())
    return json.dumps(mutated_value(rng, value)).encode()


def mutated_lines(rng, values):
    lines = [json.dumps(value).encode() for value in values]
    for number in rng.sample(range(len(lines)), min(len(lines), rng.choice((1, 1, 3)))):
        lines[number] = mutated_json(rng, values[number])
    return b"\n".join(lines) + b"\n"


def mutated_header(rng, content):
    """A Remnic file, with an odd value under a key that we read."""
    if rng.random() < 0.4:
        return mutated_bytes(rng, content)
    keys = """id category created updated expiresAt status confidence tags lineage derived_from derived_via
        structuredAttributes sources supersededBy supersededAt blockedBy reinforcement_count forgottenReason
        lastValidatedAt last_reinforced_at archivedAt entityRef source"""
    value = rng.choice((odd_text(rng), json.dumps(odd_value(rng)), rng.choice(TIMES), "\n  - a\n  - b"))
    return content.replace(b"\n---\n", as_bytes(f"\n{rng.choice(keys.split())}: {value}\n---\n"), 1)


def odd_cell(rng, old):
    """What SQLite lets any column hold."""
    if isinstance(old, str) and rng.random() < 0.4:
        return as_bytes(mutated_text(rng, old)).decode()
    text = as_bytes(odd_text(rng)).decode()
    return rng.choice(
        (text, json.dumps(odd_value(rng)), rng.randbytes(3), None, -1, 2**63 - 1, math.inf, 0.5)
    )
