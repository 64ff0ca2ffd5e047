"""Shell commands as text: which two are the same step, and what one does. Nothing here runs one."""

import re
from functools import lru_cache

from reclaw_tui.capture.procedures.placeholders import without_numbers
from reclaw_tui.text.word_lists import WordLists

ENVIRONMENTS = "production staging development sandbox canary qa uat preprod"
_ENVIRONMENT = frozenset((*ENVIRONMENTS.split(), "prod", "stage", "stg", "dev"))
_LOOKING = WordLists("procedures")["looking"]
_TOOL_LOOKS = (
    r"(?:git|systemctl|service \S+|docker(?:[ -]compose)?|podman|kubectl|helm)(?: -\S+(?: [^-\s]\S*)?){0,6}"
    r" (?:rollout )?(?:status|logs?|diff|show|get|describe|ps|list|inspect|top|is-active)(?!\S)"
)
_WRITES = r">(?!&|>| ?/dev/null)| -(?:delete|exec|-vacuum|-rotate|-in-place)|\Ased.* -\w*i|\Aenv .*= ?\S+ \S"
# Two of the expressions cost the square of a command's length.
_LONGEST = 8000
_SUDO = r"(?:\A|(?<=[&|;↵] ))sudo (?:-[EHn] )*(?!-)"
_PREAMBLE = r"\A(?:(?:sudo(?: -[ug] \S+| -\w+)*|env|time|nohup|(?:ba)?sh(?! -)|\w+=\S*) )+"
_TARGET = (
    r"(?:--(?:(?:kube-)?context|cluster|namespace|host|profile|project|region|env)[ =]"
    r"|\b(?:kubectl|helm) (?:\S+ )*?-n |\b(?:psql|mysql|pg_dump|redis-cli) (?:\S+ )*?-h |\bssh (?:\S+@)?)"
    r"(\w[^\s@]*)(?!\S)"
)


def on_one_line(command: str) -> str:
    """A step's command has one line, so the line breaks of a script are marked."""
    lines = re.sub(r"(?:(?<![ \t])[ \t]++)?\\\r?\n\s*", " ", command).splitlines()
    return " ↵ ".join(filter(None, map(str.strip, lines)))


@lru_cache(maxsize=20_000)
def plainly(command: str) -> str:
    """Without what changes only its spelling: spacing, sudo, idle quotes, a folder's last slash."""
    command = re.sub(_SUDO, "", " ".join(command.split()))
    command = re.sub(r"""(["'])([\w./:=@-]+)\1""", r"\2", command)
    # To these, the slash says whether to copy a folder or what is in it.
    return command if re.search(r"\b(?:rsync|cp)\b", command) else re.sub(r"(?<=\w)/(?= |\Z)", "", command)


@lru_cache(maxsize=20_000)
def shape_of(command: str) -> str:
    return without_numbers(plainly(command))


def links_of(command: str) -> list[str]:
    """`a && b` as `a` and `b`. One with quotes, brackets or alternatives stays whole."""
    return [command] if re.search(r"""["'`({↵;]|\|\|""", command) else re.split(r" ?&& ?", command)


def program_of(command: str) -> str:
    named = re.sub(_PREAMBLE, "", re.sub(r"\Acd \S+ && ", "", shape_of(command)))
    return named.partition(" ")[0].rpartition("/")[2]


@lru_cache(maxsize=20_000)
def only_looks(command: str) -> bool:
    """Whether it is the kind that an agent runs in any job, to find its way."""
    if len(command) > _LONGEST:
        return False
    text = re.sub(r"""\Assh \S+ (["']?)(.*)\1\Z""", r"\2", plainly(command))
    text = re.sub(r""""[^"$`]*"|'[^']*'""", "text", text)
    parts = (plainly(part) for part in re.split(r"&&|[|;↵]", text))
    return all(
        (part.partition(" ")[0] in _LOOKING or re.match(_TOOL_LOOKS, part)) and not re.search(_WRITES, part)
        for part in parts
        if part
    )


def matters(command: str) -> bool:
    """Whether it changes something, or decides where or whether the next command does."""
    return not only_looks(command) or plainly(command).startswith(("cd ", "test "))


@lru_cache(maxsize=20_000)
def targets_of(command: str) -> frozenset[str]:
    """The environments, clusters and hosts that it acts on. Hosts that differ by a number are one."""
    if not matters(command):
        return frozenset()
    named = _ENVIRONMENT.intersection(re.findall(r"[a-z]+", command.lower().replace("/dev/", " ")))
    return named.union(re.sub(r"\d+", "N", name) for name in re.findall(_TARGET, plainly(command)[:_LONGEST]))
