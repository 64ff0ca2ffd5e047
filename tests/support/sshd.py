"""A real sshd on loopback, with keys of its own. Its sessions get a scratch home folder."""

import grp
import os
import pwd
import shlex
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.terminal import wait_until

HOST = "test-host"


def require(program):
    found = shutil.which(program, path=os.pathsep.join((os.environ["PATH"], "/usr/sbin", "/usr/local/sbin")))
    return found or pytest.skip(f"needs {program}, which is not installed")


def require_terminals():
    """sshd gives each pty to the group tty. Unless it is root's, the system must have done that already."""
    descriptors = os.openpty()
    groups = {os.fstat(descriptors[1]).st_gid, *os.getgroups()}
    for descriptor in descriptors:
        os.close(descriptor)
    if os.geteuid() and any(
        group.gr_name == "tty" and group.gr_gid not in groups for group in grp.getgrall()
    ):
        pytest.skip("needs root, as /dev/pts is not mounted with the group tty")


class Sshd:
    def __init__(self, folder, home):
        self._folder, self.home = folder, home
        self._program, self.config = require("sshd"), folder / "ssh_config"
        # Stands in for the system's folders, so that no test can reach /usr/local/bin.
        self.bin = folder / "bin"
        self.bin.mkdir(parents=True)
        (self.bin / "sh").symlink_to(require("sh"))
        (self.bin / "python3").symlink_to(Path(sys.executable).resolve())
        for key in ("host_key", "user_key"):
            keygen = [require("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", folder / key]
            subprocess.run(keygen, check=True)
        (folder / "known_hosts").write_text(f"{HOST} {(folder / 'host_key.pub').read_text()}")
        self.on_login("")

    def __enter__(self):
        if os.geteuid() == 0 and sys.platform == "linux":
            # Root's sshd insists on this empty folder, which the system's service makes when it starts.
            Path("/run/sshd").mkdir(0o755, exist_ok=True)
        # Another process may take the port between our choosing it and sshd's binding it.
        assert any(self._start() for _ in range(5)), self.log
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()

    @property
    def log(self):
        return (self._folder / "log").read_text()

    @property
    def ssh(self):
        return [require("ssh"), "-F", str(self.config)]

    def on_login(self, script):
        """What the user's shell does before each command."""
        kept = {
            name: os.environ[name] for name in ("RECLAW_NOW", "RECLAW_OPERATOR", "TZ") if name in os.environ
        }
        exported = shlex.join(f"{name}={value}" for name, value in {**kept, "PATH": self.bin}.items())
        (self._folder / "login").write_text(
            f'export {exported}\ncd\n{script}\neval "$SSH_ORIGINAL_COMMAND"\n'
        )

    def run(self, *words, stdin=""):
        command = [*self.ssh, HOST, shlex.join(map(str, words))]
        return subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)

    def _start(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._configure()
        (self._folder / "log").write_text("")
        command = [self._program, "-D", "-f", self._folder / "sshd_config", "-E", self._folder / "log"]
        self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL)
        wait_until(lambda: "Server listening" in self.log or self._process.poll() is not None)
        return self._process.poll() is None

    def _configure(self):
        folder = self._folder
        (folder / "sshd_config").write_text(f"""
ListenAddress 127.0.0.1:{self.port}
HostKey "{folder}/host_key"
AuthorizedKeysFile "{folder}/user_key.pub"
AuthenticationMethods publickey
KexAlgorithms curve25519-sha256
PidFile none
StrictModes no
PermitUserRC no
SetEnv "HOME={self.home}"
ForceCommand exec /bin/sh {shlex.quote(str(folder / "login"))}
""")
        self.config.write_text(f"""
Host {HOST}
HostName 127.0.0.1
Port {self.port}
User {pwd.getpwuid(os.geteuid()).pw_name}
IdentityFile "{folder}/user_key"
IdentitiesOnly yes
IdentityAgent none
HostKeyAlias {HOST}
UserKnownHostsFile "{folder}/known_hosts"
GlobalKnownHostsFile none
BatchMode yes
""")
