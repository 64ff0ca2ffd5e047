import base64
import hashlib
import json
from urllib.parse import quote

import pytest

from reclaw_tui.signals.rules import Rules
from reclaw_tui.storage.erasing.cleaner import Cleaner
from reclaw_tui.storage.erasing.eraser import Eraser, Known


def noise(seed, length):
    return base64.b32encode(hashlib.shake_128(seed.encode()).digest(length)).decode().lower()[:length]


TOKEN = "ghp_" + noise("ours", 36)
AWKWARD = 'p"a\\ß/' + noise("awkward", 6) + "😀!"


def cleaner(value, lead="://billing:"):
    return Cleaner(Eraser([Known("password", value, lead)], Rules()))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"use {TOKEN}.", "use [REDACTED]."),
        (f"use {TOKEN.upper()} now", "use [REDACTED] now"),
        (f"x{TOKEN}", "x[REDACTED]"),
        (f"use {TOKEN[:9]}...", "use [REDACTED]..."),
        (f"use {TOKEN[:30]}…", "use [REDACTED]…"),
        (f"use {TOKEN[:14]}", "use [REDACTED]"),
        (f"...{TOKEN[-20:]} works", "...[REDACTED] works"),
        (f"use {TOKEN.replace('_', ' ')} now", "use [REDACTED] now"),
        ("tokens start with ghp_...", None),
        (f"another: {TOKEN[:12]}{noise('theirs', 28)}", None),
    ],
)
def test_copies_and_fragments_of_a_token(text, expected):
    erase = cleaner(TOKEN).text
    assert erase(text) == (expected or text)
    assert erase(erase(text)) == erase(text)


@pytest.mark.parametrize(
    ("value", "text", "expected"),
    [
        ("postgres", "postgres://billing:postgres@db/postgres", "postgres://billing:[REDACTED]@db/postgres"),
        ("admin", "Ask the admin, then amqp://bob:admin@mq", "Ask the admin, then amqp://bob:[REDACTED]@mq"),
        ("admin", "postgres://billing:adm...", "postgres://billing:[REDACTED]..."),
        ("admin", "The administrator is admin...", None),
        ("5432", "Port 5432 is open", None),
        ("hunter2", "It is Hunter2, not hunter22", "It is [REDACTED], not hunter22"),
        ("Postgres2024!", "Postgres... is slow; Postgres", None),
        ("prod-db-1-x9Tq", "Restart prod-db-1", None),
    ],
)
def test_ordinary_text_survives(value, text, expected):
    assert cleaner(value).text(text) == (expected or text)


@pytest.mark.parametrize("depth", [1, 2, 3])
@pytest.mark.parametrize("ascii_only", [True, False])
def test_json_inside_json_still_parses(depth, ascii_only):
    def wrapped(text):
        for _ in range(depth):
            text = json.dumps({"details": text, "n": 1.50}, ensure_ascii=ascii_only)
        return text.encode()

    assert cleaner(AWKWARD).file(wrapped(f"a {AWKWARD} b")) == wrapped("a [REDACTED] b")
    assert cleaner(AWKWARD).file(wrapped(f"a {AWKWARD} b")[:-1]) == wrapped("a [REDACTED] b")[:-1]


def test_a_password_in_a_url_is_found_by_its_escapes():
    assert cleaner(AWKWARD).text(f"?p={quote(AWKWARD)}&q") == "?p=[REDACTED]&q"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_file_keeps_its_encoding_and_line_ends(encoding):
    text = '{\r\n\t"a" : "é %s"\r\n}'
    assert cleaner(TOKEN).file((text % TOKEN).encode(encoding)) == (text % "[REDACTED]").encode(encoding)


def test_keys_and_ids_are_never_changed():
    content = b'{"id": "ab12cd34", "ab12cd34": 1, "note": "ab12cd34"}'
    assert json.loads(cleaner("ab12cd34").file(content)) == {
        "id": "ab12cd34",
        "ab12cd34": 1,
        "note": "[REDACTED]",
    }


def test_a_private_key_goes_in_every_shape():
    lines = [noise(str(number), 64) for number in range(25)]
    edge = "-----{} RSA " + "PRIVATE KEY-----"
    key = "\n".join((edge.format("BEGIN"), *lines, edge.format("END")))
    erase = cleaner(key).text
    for text in (key, " ".join(key.split()), key.replace("\n", "\r\n"), key[:150] + "...", lines[7]):
        assert erase(f"a {text} b").replace("...", "") == "a [REDACTED] b"


def test_what_a_redaction_left_of_it_goes_too():
    erase = cleaner("k7&plum orchard 9").text
    assert erase("p=[REDACTED_PASSWORD]&plum orchard 9 then") == "p=[REDACTED] then"
    assert erase("p=[REDACTED_PASSWORD]&plum or...") == "p=[REDACTED]..."
    assert erase("p=[REDACTED_PASSWORD] or ask") == "p=[REDACTED_PASSWORD] or ask"
