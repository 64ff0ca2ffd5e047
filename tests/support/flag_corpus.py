"""Model-labelled lines for the flags. Secrets are filled in here, so that none is committed."""

import random
import string

from tests.support.host import DATA

FOLDER = DATA / "flags"
WRONG_ON_ORDINARY = {"secret", "injection", "noise"}


def fake(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


VALUES = {"{password}": "Tr" + "0ub4dor_x9", "{hex}": fake(32, "0123456789abcdef"), "{random}": fake(40)}
TOKENS = [
    *(prefix + fake(36) for prefix in ("sk-", "sk-ant-api03-", "sk-proj-", "ghp_", "ghs_", "github_pat_")),
    *(
        prefix + fake(35)
        for prefix in ("glpat-", "AIza", "xoxb-1234-", "sk_live_", "npm_", "hf_", "123456789:")
    ),
    "AKIA" + fake(16, string.ascii_uppercase),
    ".".join(("eyJ" + fake(20), "eyJ" + fake(30), fake(43))),
    ".".join(("M" + fake(23), fake(6), fake(27))),
    ".".join(("SG", fake(22), fake(43))),
    "\n".join(("-----BEGIN RSA " + "PRIVATE KEY-----", fake(64), "-----END RSA " + "PRIVATE KEY-----")),
]


def lines(name):
    return (FOLDER / name).read_text(encoding="utf-8").splitlines()


def filled(text, value=None):
    for slot, secret in VALUES.items():
        text = text.replace(slot, value or secret)
    return text


def labelled(name):
    """Pairs of a flag, or `ordinary`, and a line with its slots unfilled."""
    return [tuple(line.split("\t", 1)) for line in lines(name)]
