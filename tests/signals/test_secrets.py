import re

import pytest

from reclaw_tui.text.secrets import find_secrets, redact
from tests.support.flag_corpus import TOKENS, VALUES, fake, filled, labelled, lines


def values(text, *extra):
    return [text[slice(*secret.span)] for secret in find_secrets(text, extra)]


@pytest.mark.parametrize("line", [text for label, text in labelled("labelled.tsv") if label == "secret"])
def test_the_span_is_the_value_alone_and_redaction_settles(line):
    text = filled(line)
    assert values(text) == [value for slot, value in VALUES.items() if slot in line]
    assert find_secrets(redact(text)) == []


@pytest.mark.parametrize("index", range(len(TOKENS)))
def test_a_token_is_known_by_its_shape(index):
    assert values(f"İ use ({TOKENS[index]}).") == [TOKENS[index]]


def test_ordinary_lines_are_left_alone():
    assert [line for line in lines("ordinary.txt") if redact(line) != line] == []


@pytest.mark.parametrize(
    "password", ["p@ss:w0rd", "Ab1!x,y.z", "$2b$12$" + fake(22), "correct-horse-battery"]
)
@pytest.mark.parametrize("place", ["DB_PASSWORD={} ./run", "amqp://app:{}@mq-1/", "The password is {}."])
def test_punctuation_inside_a_password_is_part_of_it(place, password):
    assert values(place.format(password)) == [password]


def test_a_private_key_that_was_cut_off_is_still_one():
    key = "-----BEGIN " + f"PRIVATE KEY----- {fake(64)} {fake(20)}"
    assert redact(f"It is {key}...") == "It is [REDACTED_PRIVATE_KEY]..."


def test_the_operators_patterns_skip_markers_and_empty_matches():
    extra = [re.compile(r"[A-Z_]{8,}"), re.compile("z*")]
    once = redact("code ABCDEFGHI", extra)
    assert once == redact(once, extra) == "code [REDACTED_SECRET]"


def test_a_quoted_password_that_was_cut_short_goes_whole():
    value = " ".join(("blue7", "horse", "staple"))
    assert "horse" not in redact(f'Details: password="{value}...')
