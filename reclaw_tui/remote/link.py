"""One conversation with a host. It takes one run of ssh, so a password is asked for once."""

import json
import shlex
import subprocess
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.remote import bootstrap
from reclaw_tui.remote.host.channel import MARK, framed
from reclaw_tui.storage.disk.files import cause_of

# After the operator's options, where these win over only the config file.
_OPTIONS = ("-T", "-oRemoteCommand=none", "-oClearAllForwardings=yes", "-oServerAliveInterval=20")
_PARTING_SECONDS = 10


@dataclass(frozen=True)
class Target:
    host: str
    ssh_options: Sequence[str] = ()
    folder: str | None = None
    python: str | None = None

    def command_line(self, program: str) -> str:
        """What to type to run a program there. Both the shell here and the one there take off quotes."""
        word = shlex.quote(program)
        easier = word != program and not set(word) & set('"$`\\!')
        ssh = shlex.join(("ssh", "-t", *self.ssh_options, self.host))
        return f'{ssh} "{word}"' if easier else f"{ssh} {shlex.quote(word)}"


class Link:
    def __init__(self, target: Target, tell: Callable[[str], None]) -> None:
        """`tell` is given what ssh and the host say on stderr, as it comes: it may ask for a key's touch."""
        self._target, self._tell = target, tell
        self._last_said = ""
        self._started = False
        # A bare `sh` means the same to every login shell. The rest goes through its stdin.
        command = ["ssh", *target.ssh_options, *_OPTIONS, "--", target.host, "sh"]
        pipe = subprocess.PIPE
        try:
            self._ssh = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
        except OSError as error:
            raise ReclawError(f"Cannot run ssh: {cause_of(error)}. Install the OpenSSH client.") from None
        assert self._ssh.stdin and self._ssh.stdout
        self._input, self._output = self._ssh.stdin, self._ssh.stdout
        self._relay = threading.Thread(target=self._relay_errors, daemon=True)
        self._relay.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._hang_up()
        self._output.close()

    def start(self, job: str, **request: object) -> Any:
        """Returns the job's first answer."""
        self._exchange(bootstrap.script(self._target.python, self._target.folder))
        self._started = True
        self.send(bootstrap.program())
        return self.ask(job=job, folder=self._target.folder, **request)

    def ask(self, **message: object) -> Any:
        return self.send(json.dumps(message).encode())

    def send(self, content: bytes) -> Any:
        return self._exchange(framed(content))

    def _exchange(self, content: bytes) -> Any:
        # If the host has given up, its answer says why.
        with suppress(BrokenPipeError):
            self._input.write(content)
            self._input.flush()
        host, chatter = self._target.host, ""
        for line in (raw.decode(errors="replace").strip() for raw in self._output):
            match line.split(" ", 2):
                case [mark, "ok", value] if mark == MARK:
                    with suppress(ValueError):
                        return json.loads(value)
                case [mark, "error", value] if mark == MARK:
                    with suppress(ValueError):
                        raise ReclawError(f"On {host}: {json.loads(value)}")
                case [mark, "no-python", cause] if mark == MARK:
                    raise ReclawError(
                        f"{host} needs Python 3.11 or later, and {cause}. Name one with --python."
                    )
                case _:
                    chatter = line or chatter
        self._hang_up()
        cause = self._last_said or chatter or f"ssh ended with status {self._ssh.returncode}"
        if self._started:
            raise ReclawError(f"The connection to {host} ended early; run the command again. ({cause})")
        raise ReclawError(f"Cannot get a shell on {host}: {cause}")

    def _relay_errors(self) -> None:
        assert self._ssh.stderr
        # Unbuffered, since a shared connection's master keeps the pipe open beyond our exit.
        with open(self._ssh.stderr.fileno(), "rb", buffering=0, closefd=False) as errors:
            for line in errors:
                if said := line.decode(errors="replace").strip():
                    self._last_said = said
                    self._tell(said)
        self._ssh.stderr.close()

    def _hang_up(self) -> None:
        """The end of its input tells the host to clear away what is unfinished."""
        with suppress(BrokenPipeError):
            self._input.close()
        try:
            self._ssh.wait(_PARTING_SECONDS)
        except subprocess.TimeoutExpired:
            self._ssh.kill()
            self._ssh.wait()
        self._relay.join(1)
