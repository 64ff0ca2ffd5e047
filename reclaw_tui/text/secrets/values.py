"""Whether what stands where a secret could stand is one, or a placeholder, a path or a word."""

import re

from reclaw_tui.text.patterns import lazy
from reclaw_tui.text.word_lists import WordLists, text_of

_PLACEHOLDER = lazy(
    r"""(?x)
    \\?\$(?:[{(].*|[A-Z_][A-Z0-9_]*(?:[/.:-].*)?|[a-z_]+|\d|env:.*) | [<{].* | \[[\w ,.'"-]*\]?
    | %[\w(]+[%)]?s? | `.* | !\w+
    | .*(?:\[REDACTED|\*\*\*|•••|\$\{|\{\{|<[\w -]+>).* | [\W_]+ | .{0,12}(?:\.\.\.|…)
    | (?i: (?:.{0,16}[-_])?x{3,}[-_x]* | (?:your|insert|enter|replace)[-_a-z]* | [-_a-z]*[-_]here
         | (?:(?:my|the|new|old|some|db|root|api|access|bot|example)[-_]?)*
           (?:pass(?:word|wd|phrase)?|pwd?|secret|token|key|value) )
    | (?:[a-z]{2,6}[-_]){1,2} | (?:[A-Z]+_)+(?:PASS(?:WORD)?|SECRET|TOKEN|KEY|PW|PWD|PAT)
    """,
)
_REFERENCE = lazy(
    r"""(?x)
    (?:~|\.{1,2}|@)/.* | /[a-z._-][a-z0-9._-]*(?:/[\w.@-]*)* | /(?:Users|Library|Volumes)/.* | [A-Z]:\\.*
    | [a-z0-9+]+://.*
    | (?:env|file|vault|arn|ref|secret|keychain):.* | [a-z_.-]+(?:/[a-z0-9_.-]+)+/?
    | [\w.-]+\.(?:txt|json|ya?ml|env|pem|key|pub|crt|conf|cfg|ini|toml|gpg|md|sh|py|kdbx)
    | [A-Za-z_][\w.]*(?:\(|\[["']).*
    | (?:os|process|self|env|config|settings|var|vars|secrets|args|data)\.[\w.]+
    | [/~$][\w/.${}-]*(?::[/~$][\w/.${}-]*)+
    | --?[a-z][a-z-]* | \d{1,4}(?:\.\d+)*[a-z]{0,3} | \d+(?:ms|[smhd]) | \d{4}-\d\d-\d\d\S*
    | [\w.-]+@[a-z-]+\.[a-z.]+
    """,
)
_LISTS = WordLists("text")
_NOT_VALUES = _LISTS["not-values"]
_NOT_PASSWORDS = _LISTS["not-passwords"]
_GRAMMAR = frozenset(text_of("function_words.txt").split()) | WordLists("search")["grammar"]
# What prose says about a secret, though it has digits in it.
_TERM = lazy(
    r"""(?xi)
    (?:base\d\d|sha-?\d+|md5|aes-?\d+|argon2\w*|pbkdf2|utf-?8|[her]s\d{3}|ed25519|x\.?509|rsa-?\d+
       |oauth2|[2m]fa|1password|scram-sha-\d+|k8s|s3|ec2|v\d[\d.]*|pkcs\#?\d+
       |\d+-(?:char\w*|bits?|bytes?|digits?|days?|hours?))(?:-[a-z]+)*
    | [a-z]+(?:-[a-z]+)*-\d{1,2}(?:'s)? | (?-i:[A-Z]{2,8}-\d+)
    """,
)
_ADDRESS = lazy(r"0x[0-9a-fA-F]{40}|(?:bc|tb|ltc|cosmos|addr|npub)1[02-9ac-hj-np-z]{25,100}")
_BASE58 = lazy(r"[1-9A-HJ-NP-Za-km-z]{32,48}|[48][1-9A-HJ-NP-Za-km-z]{94}|G[A-Z2-7]{55}")
_ADDRESS_NAME = lazy(r"(?i)wallet|(?<![a-z])(?:addr(?:ess)?|mint|contract|treasury|spl)(?![a-z])")
_PRIVATE_NAME = lazy(r"(?i)priv|secret|seed|pass|auth|access|api|(?<!pub)(?<!public.)key")
_INNER_SYMBOL = re.compile(r"[!@#$%^&*+?~]\w|\w[@#$%^&*+]")
_LONGEST_LOOK = 200
_SHORTEST_SEED = 12


def is_wallet_address(value: str, before: str) -> bool:
    """An address is public. One in base58 looks like any token, so the words `before` must call it one."""
    if _ADDRESS.regex.fullmatch(value):
        return True
    named = _ADDRESS_NAME.regex.search(before) and not _PRIVATE_NAME.regex.search(before)
    return bool(named and _BASE58.regex.fullmatch(value))


def is_literal(value: str) -> bool:
    """Where only a secret can stand: anything but a placeholder, a reference or a switch."""
    value = value[:_LONGEST_LOOK]
    return (
        len(value) >= 3
        and value.lower() not in _NOT_VALUES
        and not _PLACEHOLDER.regex.fullmatch(value)
        and not _REFERENCE.regex.fullmatch(value)
    )


def is_unlike_a_word(value: str) -> bool:
    """Where an ordinary word can stand too."""
    value = value[:_LONGEST_LOOK]
    mixed = any(map(str.isdigit, value)) or bool(_INNER_SYMBOL.search(value)) or is_random(value)
    return len(value) >= 6 and mixed and is_literal(value) and not _TERM.regex.fullmatch(value)


def could_be_a_password(word: str) -> bool:
    """For a word that ends its line: not one that tells the state of a password, or where it is kept."""
    lower = word.lower()
    return (
        len(word) >= 4
        and is_literal(word)
        and lower not in _NOT_PASSWORDS
        and not lower.endswith(("ed", "ing", "ly", "sensitive"))
        and not _TERM.regex.fullmatch(word)
    )


def is_string_of_words(value: str) -> bool:
    """Words with no grammar between them, unlike "kept in the safe". A long list may hold a few by chance."""
    words = [word for word in value.lower().replace(",", "").split() if word.isalpha()] or ["the"]
    grammar = sum(word in _GRAMMAR for word in words)
    if len(words) >= _SHORTEST_SEED:
        return grammar * 6 <= len(words)
    return not (grammar or words[0] in _NOT_PASSWORDS | _NOT_VALUES or words[0].endswith(("ed", "ly")))


def is_random(value: str) -> bool:
    """Long, and changing between the cases and digits more often than names do. Hashes have one case."""
    value = value[:_LONGEST_LOOK]
    if len(value) < 20 or value.islower() or value.isupper():
        return False
    runs = len(re.findall(r"[A-Z][a-z]*|[a-z]+|\d+", value))
    return runs * 3 > len(value) and is_literal(value)
