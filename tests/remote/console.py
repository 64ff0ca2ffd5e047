"""Starting the console through ssh."""

import shlex
import subprocess
import sys

from tests.support.sshd import HOST, require, require_terminals
from tests.support.terminal import RECLAW

PLAIN = {"TERM": "linux", "LANG": "C", "NO_COLOR": "1"}


def over_ssh(sshd, script):
    require_terminals()
    return [*sshd.ssh, "-t", HOST, script]


def console(env=PLAIN, program=RECLAW):
    """A line for the host's shell. The process leaves its id in ~/pid."""
    variables = [f"{name}={value}" for name, value in env.items()]
    return shlex.join([require("env"), *variables, "sh", "-c", 'echo $$ >pid; exec "$@"', "sh", *program])


def python(code):
    return (sys.executable, "-c", code)


def pid_in(home):
    return int((home / "pid").read_text())


def has_ended(pid):
    """A zombie has: nobody may be left to collect it."""
    listing = subprocess.run([require("ps"), "-o", "stat=", "-p", str(pid)], capture_output=True, check=False)
    return listing.stdout.strip()[:1] in (b"", b"Z")
