import re

import pytest

from reclaw_tui.capture.sync.credentials import redact_chat
from reclaw_tui.text.secrets.finding import find_secrets, redact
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


@pytest.mark.parametrize(
    "place",
    [
        "htpasswd -b f bob {}",
        "Run htpasswd -cbB /etc/nginx/users bob '{}' and reload.",
        "htpasswd -B -C 10 -b .htpasswd bob {} && reload",
        "htpasswd -nb bob {} > users",
        "htpasswd -b -n bob {} again",
        "mosquitto_passwd -b users bob {}",
        "rabbitmqctl add_user bob {}",
        "wpa_passphrase 'Home net' {}",
        "smbclient //nas/share -U bob%{}",
        "ipmitool -H bmc-1 -U admin -P {} power status",
        "unzip -P {} a.zip",
        "git config db.password {}",
        "bob's pw {}",
    ],
)
def test_a_password_is_known_by_its_place_in_a_command(place):
    password = "Hunter" + "3xyz"
    assert values(place.format(password)) == [password]
    assert values(place.format("$PASSWORD")) == values(redact(place.format(password))) == []


@pytest.mark.parametrize("password", ["p@ss/w0rd", "pa/ss@w0rd", "long@er/a@b/c1", "p@ss,w0rd", "plain1"])
@pytest.mark.parametrize(
    "rest", ["db/x", "db:5432", "db/x?owner=kim@example.com", "git.example.com/a/b.git@main", "db/x and a@b"]
)
def test_a_password_in_a_url_may_hold_its_separators(password, rest):
    assert redact(f"postgres://u:{password}@{rest}") == f"postgres://u:[REDACTED_PASSWORD]@{rest}"


@pytest.mark.parametrize(
    "line",
    [
        "see /etc/x.pw token_ttl=3600",
        "cp x.pw backup2026",
        "cat /run/secrets/password notes2026",
        "reset the password max_age=90",
        "load /etc/tls.key maxconnections=3600",
        "htpasswd -B users bob2026x",
        "htpasswd -b users bob2026x",
        "htpasswd -b takes the password from its arguments.",
    ],
)
def test_what_only_stands_near_a_password_word_is_kept(line):
    assert redact(line) == line


@pytest.mark.parametrize(
    "place",
    [
        "Set up the search API key ({}) on the new host.",
        "The key for the weather service [{}] works again.",
        "Got a token (`{}`, read-only) from Lee.",
        "API key: <{}>",
        "Set up speech (key {}) today.",
        "Search works now (using key {}, free tier).",
        "Speech is set up ({} is the key).",
        "The weather API ({}) is free.",
        "Rotated the secret (new value: {}).",
    ],
)
@pytest.mark.parametrize("value", [fake(31), VALUES["{hex}"]])
def test_a_key_in_brackets(place, value):
    assert values(place.format(value)) == [value]
    assert values(redact(place.format(value))) == []


def test_a_key_is_known_by_the_form_of_its_prefix():
    key = "acme_" + f"sk_{fake(30)}"
    assert values(f"Registered the account ({key}).") == [key]


@pytest.mark.parametrize(
    "place",
    [
        "Passwords:\n- router: {}\n- NAS admin: {}\n\n- Drain: first",
        "## Wifi passwords\n\n1. `{}`\n2. {} (guests)\n## Hosts\n- otter",
        "**Passwords for the lab:**\n{}\n{}",
        "Her passwords are {} and {}.",
        "Passwords\n- email - {}\n- bank - {}",
        "Here are the passwords.\n- router: {}\n- nas: {}",
        'passwords = ["{}", "{}"]',
        "Passwords she uses: {}, {}",
        "Old passwords: {}, {}. Do not reuse them.",
        "Logins:\n- router: admin / {}\n- nas: root / {}\n- wiki: Okta",
        "| Host | Password | Owner |\n|---|---|---|\n| nas | {} | Lee |\n| router | {} | |",
    ],
)
def test_a_list_of_plain_passwords(place):
    words = ["sun" + "flower", "mar" + "malade7"]
    assert values(place.format(*words)) == words
    assert values(redact(place.format(*words))) == []


@pytest.mark.parametrize(
    "text",
    [
        "Passwords:\n- stored in Vault\n- rotation: quarterly\n- router: Bitwarden",
        "Passwords are long, random and unique.",
        "We talked about passwords\n- backups\n- monitoring",
        "Credentials:\n- github\n- url: vault.example.com",
        "The password (at least 12 characters) is in Vault.",
        f"Added the public key ({fake(43)}) to the host.",
        f"The token bug was fixed in ({VALUES['{hex}']}).",
        f"The key change ({VALUES['{hex}']}) is on main.",
        "The API key (see docs/keys.md) is in the vault (OPENAI_API_KEY).",
    ],
)
def test_talk_about_keys_and_passwords_is_kept(text):
    assert redact(text) == text


HEX_ADDRESS, BASE58 = "0x" + fake(40, "0123456789abcdefABCDEF"), fake(44, "123456789ABCDEFGHJKabcdefghijk")


@pytest.mark.parametrize(
    "text",
    [
        f"Token: {HEX_ADDRESS}",
        f"The USDC token is {HEX_ADDRESS} on Base.",
        f"Bought the token ({HEX_ADDRESS}).",
        f"PAYOUT={HEX_ADDRESS}",
        f"SOL_WALLET={BASE58}",
        f"Mint of the token: {BASE58}",
    ],
)
def test_a_wallets_address_is_public(text):
    assert redact(text) == redact_chat(text) == text


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("Wallet private key: {}", "0x" + fake(64, "0123456789abcdef")),
        ("WALLET_SECRET={}", BASE58),
        ("token: {}", BASE58),
        ("Wallet API token: {}", BASE58),
        ("password: {}", HEX_ADDRESS),
    ],
)
def test_what_opens_a_wallet_is_not(place, value):
    assert values(place.format(value)) == [value]
