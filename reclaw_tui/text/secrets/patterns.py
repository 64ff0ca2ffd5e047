"""The shapes of secrets, and of the places where people put them. A pattern's last group is the value."""

import re
from collections.abc import Callable

from reclaw_tui.text.patterns import Pattern, PatternSet, Search, lazy
from reclaw_tui.text.secrets.lists import HINTS, listed_passwords
from reclaw_tui.text.secrets.values import (
    could_be_a_password,
    is_literal,
    is_random,
    is_string_of_words,
    is_unlike_a_word,
)

# Quoted (in JSON inside a string too), or up to a space, less the punctuation of the sentence around it.
_QUOTED = r"""\\?"([^"\n]{1,512}?)\\?"|'([^'\n]{1,512})'|`([^`\s]{1,512})`|“([^”\n]{1,512})”"""
_BARE = (
    r"""["']?((?:[^\s"'`,;&.)}\\]++|[,;&](?![\w-]{1,40}=)(?=[^\s"'`,;&.)}])"""
    r"""|[.)}\\]{1,8}+(?=[^\s"'`,;&]))++)"""
)
# The plugin cuts long texts short, and the closing quote with them.
_CUT = r"""(?:"([^"\n]{1,512}?)|'([^'\n]{1,512}?))(?=\.\.\.(?:\n|$))"""
_VALUE = rf"(?:{_QUOTED}|{_CUT}|{_BARE})"
_ASSIGNS = r"""(?:\\?["']\]?|\*\*|`)?[ \t]{0,16}(?:=>|:=|=(?!=)|[:：](?!:))(?:\*\*(?= ))?[ \t]{0,16}"""
_TELLS = (
    r"(?: (?:for|of|on|to) [^\n,;:]{1,48}?)?(?:\*\*)?"
    r"(?: (?:is|was|are|(?:is |was )?(?:set|changed|reset) to)(?: now)?:? | ?[:=—–](?:\*\*)? ?"
    r"| (?:from \S{3,12} )?to )"
)
_WORD = r"(?!and\b)[^\W\d_]{2,16}(?:['’][a-z]{1,2})?"
_DIGITS = r"\d{3,10}(?:[ -]\d{3,6}){0,7}|\d\d?(?: \d\d?){1,7}|\d\d?(?:-\d\d?){2,7}"
_PASSWORD = r"(?:pass(?:word|wd|phrase|code|wort)?|pwd?|psk|пароль|密码)"
_TOKEN = (
    r"(?:secret|token|credentials?|(?:api|access|secret|private|auth|account|license|licence|master"
    r"|encryption|signing|shared|client|app|admin)[-_ ]?key(?:[-_](?:base|data))?|_auth)"
)
_SAME_COMMAND = r"(?:[^\n|;&]{0,200}? )?"
_RANDOM_ON_PURPOSE = re.compile(r"PUB|SHA|HASH|SUM|DIGEST|FINGERPRINT|COMMIT|(?:^|_)(?:U?U?ID|REV|TAG|REF)$")
_ABOUT_A_SECRET = re.compile(
    r"_(?:FILE|PATH|DIR|URL|URI|NAME|ID|ARN|TTL|TYPE|MODE|LEN|LENGTH|SIZE|LIMIT|AGE|DAYS|TIMEOUT|EXPIRY"
    r"|HEADER"
    r"|COMMAND|CMD|STORE|BACKEND|ENDPOINT|POLICY|METHOD|ENV|VAR|PREFIX|USER|HOST|VERSION|ALGORITHM)$|PUB"
)

_FILE = lazy(r"""(?:^|[\s=("'`])[~.]{0,2}/\S*$|\w\.pw$""")
_SETTING = lazy(r"(?:[a-z]+(?:[_.-][a-z]+)+|[A-Z]+(?:_[A-Z]+)+)=[^=]|[a-z]+=\d+[a-z]{0,2}$")
_NO_CREDENTIAL = lazy(
    r"\b(?:public|pub|ssh|host|gpg|pgp|primary|foreign|cache|sort|partition|idempotency|object|s3) ?keys?\b"
    r"|\b(?:id|commit|sha\d*|hash|digest|fingerprint|checksum|revision|build|ticket|request|trace)\W+$"
    # Before a noun, "the key" only means that it matters.
    r"|\b(?:the|a|one) key (?!(?:for|of|to|from|on|in|at|is|was|that|which|i|we|you|value|\w+ed)\b)[a-z]+ \W$"
    r"|\]\($|\b(?:rotated|fixed|removed|added|changed) in\W+$"
)
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_ARGUMENT = r"""(?:"[^"\n]{1,256}"|'[^'\n]{1,256}'|[^\s|;&<>-][^\s|;&]{0,256}+) +"""
_OPTIONS = r"(?:-[Cr] \d+ +|-\w+ +){0,8}"

_Check = Callable[[re.Match[str], str], bool]


def _value(match: re.Match[str], text: str) -> str:
    return text[slice(*match.span(match.lastindex or 0))]


def _is(test: Callable[[str], bool]) -> _Check:
    return lambda match, text: test(_value(match, text))


def _lead(match: re.Match[str]) -> str:
    return match.string[match.start() : match.start(match.lastindex or 0)]


def _is_quoted(match: re.Match[str]) -> bool:
    return _lead(match).endswith(('"', "'", "`", "“"))


def _ends_line(match: re.Match[str]) -> bool:
    return match.string[match.end() : match.end() + 3].lstrip(" .\r")[:1] in ("", "\n")


def _assigned_password(match: re.Match[str], text: str) -> bool:
    value, lead = _value(match, text), _lead(match)
    before = match.string[max(match.start() - 8, 0) : match.start()]
    if lead.startswith("passwd") and before.endswith(("no", "/")):
        return False
    # "bypass", "proxy_pass" and "second pass: ..." end as DB_PASS does.
    if re.match(r"pass\b", lead):
        if before.endswith(("by", "com", "proxy_", "cgi_", "ask")):
            return False
        if "=" not in lead and not before.endswith(("_", '"')):
            return is_unlike_a_word(value)
    if lead.endswith("=") or _is_quoted(match):
        return is_literal(value)
    return is_unlike_a_word(value) or (_ends_line(match) and could_be_a_password(value))


def _assigned_token(match: re.Match[str], text: str) -> bool:
    value, lead = _value(match, text), _lead(match)
    if lead.endswith("=") or (_is_quoted(match) and "`" not in lead and " " not in value):
        return is_literal(value) and not (value.isdigit() and len(value) < 8)
    return is_unlike_a_word(value) or (len(value) >= 16 and value.isalpha() and _ends_line(match))


def _is_next_argument(match: re.Match[str], text: str) -> bool:
    """Whether the value merely follows a file's name, or is a setting of its own."""
    if len(_lead(match).split()) > 1 or ":" in _lead(match):
        return False
    named = match.string[max(match.start() - 200, 0) : match.start()] + _lead(match).rstrip()
    return bool(_FILE.regex.search(named) or _SETTING.regex.match(_value(match, text)))


def _told_password(match: re.Match[str], text: str) -> bool:
    value = _value(match, text)
    if _is_next_argument(match, text):
        return False
    if _is_quoted(match) and " " not in value:
        return could_be_a_password(value)
    phrase = (
        value.count("-") >= 2
        and (_ends_line(match) or text.startswith(",", match.end()))
        and could_be_a_password(value)
    )
    return phrase or is_unlike_a_word(value)


def _is_told(match: re.Match[str]) -> bool:
    """A bare "to" tells a value only after a verb of setting. Otherwise it tells a purpose."""
    said = match.string[max(match.start() - 40, 0) : match.start(match.lastindex or 0)]
    return not said.endswith(" to ") or bool(re.search(r"\b(?:set|reset|changed|updated)\b", said))


def _told_words(match: re.Match[str], text: str) -> bool:
    """Where the sentence goes on, three words are too few to tell."""
    value, goes_on = _value(match, text), text.startswith((",", " and "), match.end())
    return _is_told(match) and is_string_of_words(value) and len(value.split()) > 2 + goes_on


def _told_pin(match: re.Match[str], text: str) -> bool:
    """A pin of a circuit has a small number, and India calls a postcode a PIN code."""
    before = match.string[max(match.start() - 40, 0) : match.start()]
    if match[0].startswith("pin code") and re.search(r"address|postal", before):
        return False
    return _is_told(match) and (sum(map(str.isdigit, _value(match, text))) > 3 or match[0].startswith("cv"))


def _variable(match: re.Match[str], text: str) -> bool:
    name, value = _lead(match).partition("=")[0], _value(match, text)
    if _ABOUT_A_SECRET.search(name):
        return False
    if re.search(r"(?:^|_)(?:KEY|SECRET|TOKEN|PASS|PASSWORD|SALT|AUTH|PAT|PIN|COOKIE|CREDS)(?:_|$)", name):
        return is_unlike_a_word(value)
    return is_random(value) and not _RANDOM_ON_PURPOSE.search(name)


def _bracketed(match: re.Match[str], text: str) -> bool:
    value = _value(match, text)
    lead = match.string[max(match.start() - 24, 0) : match.start()] + _lead(match)
    if value[0] == "." or _NO_CREDENTIAL.regex.search(lead) or not is_unlike_a_word(value):
        return False
    if _lead(match).startswith("pass"):
        return len(_lead(match).split()) <= 3 and not re.fullmatch(r"[\d/.:+-]+\w{0,5}|[a-z]+-\d+", value)
    unbroken = max(map(len, re.split(r"[-_./]", value))) >= 16
    return is_random(value) or unbroken or bool(re.fullmatch(_UUID, value) and "api" in lead)


def _is_issued(value: str) -> bool:
    """Not `ghp_xxxx…` in a manual, nor a name that happens to start with `sk-`."""
    return is_literal(value) and not re.fullmatch(r"[a-z]{1,12}(?:[-_][a-z]{1,12}){3,}(?:-\d{1,3})?", value)


def _token(name: str, what: str, hints: str, source: str) -> Pattern:
    return Pattern(
        name, f"Holds {what}", tuple(hints.split()), rf"(?<![\w-])(?:{source})", True, _is(_is_issued)
    )


_KEY_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_KEYS = (
    Pattern(
        "private-key",
        "Holds a private key",
        ("private key",),
        # Whole, or cut off after some of its body.
        rf"-----BEGIN {_KEY_LABEL}(?:[^-]*+(?:-(?!----)[^-]*+)*+-----END {_KEY_LABEL}"
        r"|(?:(?:\s|\\n){0,16}+(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info): \S++))++)",
        cased=True,
    ),
)
_TOKENS = (
    _token("api-key", "an API key", "sk-", r"sk-(?:ant-[\w-]{8,}|[\w-]{16,})"),
    _token(
        "github-token",
        "a GitHub token",
        "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
        r"(?:gh[pousr]|github_pat)_\w{16,}",
    ),
    _token("gitlab-token", "a GitLab token", "glpat- glrt- gldt- glptt-", r"gl(?:pat|rt|dt|ptt)-[\w-]{16,}"),
    _token("aws-key", "an AWS access key", "akia asia", r"A[KS]IA[A-Z0-9]{16}\b"),
    _token("google-key", "a Google credential", "aiza ya29. gocspx-", r"(?:AIza|ya29\.|GOCSPX-)[\w-]{24,}"),
    _token("slack-token", "a Slack token", "xox xapp-", r"(?:xox[a-z]|xapp)-[\w-]{10,}"),
    _token("stripe-key", "a Stripe key", "k_live_ k_test_ whsec_", r"(?:[sr]k_(?:live|test)|whsec)_\w{16,}"),
    _token("jwt", "a JSON web token", "eyj", r"eyJ[\w-]{8,}+\.[\w-]{2,}+(?:\.[\w-]++){0,3}"),
    _token(
        "service-token",
        "an access token",
        "npm_ pypi- hf_ sg. _v1_ dckr_pat_ hvs. hvb. tskey- shpat_ glsa_ glc_ gsk_ xai- pplx- lin_api_"
        " ntn_ sntry"
        " dapi age-secret-key- atatt dp.st. sbp_",
        r"(?:npm|hf|do[por]_v1|shpat|gsk|lin_api|ntn|sbp)_[A-Za-z0-9]{30,}|(?:xai|pplx)-[A-Za-z0-9]{30,}"
        r"|(?:pypi-Ag|dckr_pat_|hv[sb]\.|tskey-|gl(?:sa|c)_|sntry[su]_|AGE-SECRET-KEY-|ATATT)[\w=-]{20,}"
        r"|(?:SG\.[\w-]{16,64}|dp\.st\.\w{1,40})\.[\w-]{16,}|dapi[0-9a-f]{32}",
    ),
    Pattern(
        "telegram-token",
        "Holds a Telegram bot token",
        (":",),
        r"\d(?<!\d\d)\d{7,11}:[\w-]{30,48}(?![\w-])",
        True,
        _is(lambda value: not re.fullmatch(r"[\d:a-f-]+", value)),
    ),
    Pattern(
        "discord-token",
        "Holds a Discord bot token",
        (".",),
        r"[MNO](?<![\w-].)[\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}",
        True,
    ),
    Pattern(
        "webhook-url",
        "Holds the secret part of a webhook's address",
        ("hooks.slack.com", "/api/webhooks/"),
        r"(?:hooks\.slack\.com/[a-z]{1,12}/(?:\w{1,24}/){2,3}|/api/webhooks/\d{1,24}/)([\w-]{16,})",
        confirm=_is(is_literal),
    ),
    Pattern(
        "authorization",
        "Holds the credentials of an HTTP request",
        ("bearer", "authorization"),
        r"""(?:bearer|authorization["']?: ?["']?(?:bearer|basic|token|bot"""
        r"""|apikey))[ \t]{1,8}([\w~+/=-]++(?:\.[\w~+/=-]++)*+)""",
        confirm=lambda match, text: (
            is_unlike_a_word(value := _value(match, text))
            or (is_literal(value) and len(value) >= (12 if match[0][0] == "a" else 20))
        ),
    ),
)
_NAMED_TOKENS = (
    Pattern(
        "named-token",
        "Holds the value of a token or key",
        ("secret", "token", "credential", "key", "_auth"),
        rf"{_TOKEN}{_ASSIGNS}{_VALUE}",
        confirm=_assigned_token,
    ),
    Pattern(
        "token-in-prose",
        "Tells a token or key",
        ("secret", "token", "key"),
        rf"{_TOKEN}(?: (?:for|of|on) [^\n.]{{1,40}}?(?= is ))?(?: (?:is|was|to))?(?: now)?:? \(?{_VALUE}",
        confirm=lambda match, text: (
            is_random(value := _value(match, text))
            or (
                len(value) >= 16
                and value.count("-") + value.count("_") < 2
                and is_unlike_a_word(value)
                and not _is_next_argument(match, text)
            )
        ),
    ),
    Pattern(
        "bracketed-key",
        "Gives a key or a password in brackets",
        ("secret", "token", "key", "credential", "password", "api", "bearer"),
        r"(?:(?<![a-z])(?:(?:secret|token|bearer|(?:api)?key|credential|password)s?(?![a-z(\[<{])"
        r"(?:[^\n.()\[\]]|\.(?=\w)){0,48}?|api )[(\[<{（【](?:[a-z ]{1,16}[:=] ?|now |currently )?"
        r"""|[(\[](?:[a-z]{1,12} ){0,3}key:? )["'`]?([\w!@#$%^&*+/=.~-]{6,512}+)["'`]?"""
        r"[)\]>}）】,;](?!\()"
        r"|[(\[]([\w+/=.~-]{16,512}+) is (?:the|my|our|its) (?:api )?(?:key|token|secret)[)\]]",
        confirm=_bracketed,
    ),
    Pattern(
        "prefixed-key",
        "Holds an API key",
        ("_sk_", "_key_", "_api_", "_pat_", "_secret_", "_token_", "_live_"),
        r"(?<![\w-])[a-z]{2,16}_(?:sk|key|api|pat|secret|token|live)_[\w-]{20,}",
        True,
        _is(lambda value: is_random(value.split("_", 2)[2]) and not value.startswith("pk_")),
    ),
    Pattern(
        "signed-url",
        "Holds the signature of a link",
        ("sig=", "signature=", "key="),
        r"[?&](?:sig|key|(?:x-amz-|x-goog-)?signature)=([\w%+/=-]{20,})",
        confirm=_is(is_unlike_a_word),
    ),
    Pattern(
        "variable",
        "Holds a secret in a variable",
        ("=",),
        rf"[A-Z](?<!\w.)[A-Z0-9_]{{1,64}}+={_VALUE}",
        True,
        _variable,
    ),
)
_PASSWORDS = (
    Pattern(
        "url-password",
        "Holds a password inside a URL",
        ("://",),
        # The password may hold "@" and "/". It ends at the last "@", or at one before an evident host.
        r"://(?:[^\s:/]{0,64}:(?!\d{1,5}/)((?:(?!://)\S){1,256}?)|(\w{32,256}))@(?=[\w\[$<{])"
        r"""(?![^\s/"]{0,256}@)(?=localhost|[\w-]{1,64}(?:\.[a-z\d-]{2}|\.\d|:\d)"""
        r"""|(?:(?!://)[^\s@"'=]){0,256}+(?!@))""",
        confirm=lambda match, text: is_literal(value := _value(match, text)) or value == "secret",
    ),
    Pattern(
        "named-password",
        "Holds a password",
        ("pass", "pw", "psk", "пароль", "密码"),
        rf"{_PASSWORD}{_ASSIGNS}{_VALUE}",
        confirm=_assigned_password,
    ),
    Pattern(
        "password-option",
        "Holds a password on a command line",
        ("pass", "-token", "-secret", "-key", "mysql", "maria", "redis-cli", "curl", "login", "mongo"),
        r"(?:--(?:[a-z]{1,12}-)?(?:password|passwd|passphrase|pass|token|api-key) (?![a-z]{1,8} [a-z])(?!-)"
        r"|--(?:client-secret|secret-key) |-(?:store|key)pass |-pass(?:in|out)? pass:"
        rf"|(?:mysql|mariadb)[a-z-]{{0,8}} {_SAME_COMMAND}-p(?![\s-])|sshpass -p ?"
        rf"|redis-cli {_SAME_COMMAND}-a |(?:(?:docker|podman|az|oc|registry) login"
        rf"|mongo[a-z]{{0,8}}) {_SAME_COMMAND}-p (?!\d{{1,5}}\b)"
        rf"""|curl {_SAME_COMMAND}(?:-u|--user)[ =]?["']?[^\s:"']{{1,64}}:){_VALUE}""",
        # MySQL's -P is the port.
        confirm=lambda match, text: (
            is_literal(_value(match, text)) and not text.endswith("-P", 0, match.start(match.lastindex or 0))
        ),
    ),
    Pattern(
        "password-argument",
        "Holds a credential that a command is given",
        ("ldap", "vault login", "cookie:"),
        rf"(?:ldap[a-z]{{3,8}} {_SAME_COMMAND}-w |vault login |cookie: ?[\w.-]{{0,40}}(?:sess|sid"
        rf"|auth)\w{{0,20}}=){_VALUE}",
        confirm=lambda match, text: (
            is_unlike_a_word(value := _value(match, text)) and "=" not in value.rstrip("=")
        ),
    ),
    Pattern(
        "password-position",
        "Holds a password on a command line",
        ("passwd ", "rabbitmqctl", "wpa_passphrase", "smbclient", "ipmitool", "sqlcmd", "zip "),
        # With -n, htpasswd takes no file.
        rf"(?:htpasswd +(?={_OPTIONS}-\w*b)(?:(?={_OPTIONS}-\w*n){_OPTIONS}+"
        rf"|(?!{_OPTIONS}-\w*n){_OPTIONS}+{_ARGUMENT}){_ARGUMENT}"
        rf"|mosquitto_passwd +(?:-c +)?-b +(?:-c +)?{_ARGUMENT}{_ARGUMENT}"
        rf"|(?:rabbitmqctl +(?:add_user|change_password|authenticate_user)|wpa_passphrase) +{_ARGUMENT}"
        rf"|smbclient {_SAME_COMMAND}-U ?[^\s%]{{1,64}}%|\b(?:ipmitool|sqlcmd|zip|unzip) {_SAME_COMMAND}-P )"
        rf"(?![<>|#]|\d>){_VALUE}",
        True,
        lambda match, text: (
            is_unlike_a_word(value := _value(match, text))
            or (is_literal(value) and (_is_quoted(match) or _ends_line(match)))
        ),
    ),
    Pattern(
        "password-statement",
        "Holds a password in a statement",
        ("identified ", "password", "requirepass", "masterauth", "chpasswd"),
        r"(?:identified (?:with \w{1,40} )?by|(?:with|encrypted|login) password) '([^'\n]{1,256})'"
        r"""|(?:requirepass|masterauth) "?([^\s"]{0,128}\d[^\s"]{0,128})"""
        r"""|<password>([^<\s]{1,256})</password>"""
        r"""|echo ["']?\w{1,32}:([^\s"']{1,128})["']? ?\| ?(?:sudo )?chpasswd""",
        confirm=_is(is_literal),
    ),
    Pattern(
        "login-pair",
        "Holds a user name and its password",
        ("login", "cred", "user/pass", "username/pass", "log in", "sign in"),
        r"(?:(?:login|creds|credentials|user(?:name)?/pass(?:word)?)(?: for [^\n:]{1,40}?)?(?::| is| are)"
        rf"|(?:log|sign) ?in (?:with|as)) [\w.@-]{{1,64}}(?: / |/|:){_VALUE}",
        confirm=lambda match, text: (
            is_unlike_a_word(value := _value(match, text))
            or (" / " in match[0] and could_be_a_password(value))
        ),
    ),
    Pattern(
        "password-in-prose",
        "Tells a password",
        ("password", "passphrase", "passcode", "pw "),
        r"(?:pass(?:word|phrase|code)|\bpw)(?:(?: (?:for|of|on|to) [^\n,;]{1,48}?)?"
        r"(?: (?:is|was|(?:(?:is|was|has been) )?(?:set|changed|reset) to|to)(?: now| still)?:?"
        rf"|:))? {_VALUE}",
        confirm=_told_password,
    ),
    Pattern(
        "secret-words",
        "Tells a passphrase or a recovery phrase",
        ("phrase", "password", "mnemonic", "seed", " words"),
        r"(?:pass ?phrase|password|mnemonic|(?:seed|recovery|backup|secret|wallet) (?:phrase|words)"
        r"|wallet seed)"
        rf"""{_TELLS}["'`“]?({_WORD}(?:(?: {_WORD}){{2,31}}|(?:, {_WORD}){{2,31}})"""
        rf"|1[.)] {_WORD}(?:,?\s\d\d?[.)] {_WORD}){{11,31}})"
        r"""(?=["'`”](?![a-z])|[.;]? ?(?:$|\()|[.;,] | and )""",
        confirm=_told_words,
    ),
    Pattern(
        "pin",
        "Tells a PIN",
        ("pin", "puk", "cvv", "cvc", "code", "combination", "recovery key"),
        r"\b(?:(?:pin|puk|cv[vc]|passcode)(?: code| number)?|recovery key"
        rf"""|(?:door|gate|alarm|safe|lock) (?:code|combination)){_TELLS}["'`]?({_DIGITS})"""
        r"(?![\w%]|[.,:/-]\d| [a-z]s\b)"
        r"|(?<![\w.])(\d{4,10}) (?:as|is) (?:the|my|her|his) (?:\w{1,16} )?pin\b",
        confirm=_told_pin,
    ),
    Pattern(
        "password-named-after",
        "Tells a password",
        (" password",),
        r"""(?<!\S)["'`]?([^\s"'`]{6,128}+)["'`]? (?:as|is) (?:the )?(?:\w{1,16} )?password\b(?! (?:file"""
        r"""|store|manager|hash))""",
        confirm=_is(is_unlike_a_word),
    ),
    Search("password-list", "Lists passwords", HINTS, find=listed_passwords),
)

# Where two find one value, the earlier names it.
_BY_KIND = {"private_key": _KEYS, "token": _TOKENS, "password": _PASSWORDS, "secret": _NAMED_TOKENS}
KINDS = {pattern.name: kind for kind, patterns in _BY_KIND.items() for pattern in patterns}
SECRETS = PatternSet(*(pattern for patterns in _BY_KIND.values() for pattern in patterns))
