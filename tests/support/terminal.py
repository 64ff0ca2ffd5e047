"""The real program on a real pty, with an emulator to read its screen."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time

import pyte

RECLAW = (sys.executable, "-m", "reclaw_tui")
# Generous, since it only bounds a failure. Speed is for the benchmarks.
_PATIENCE = 60
_MODES = {7: "no wrap", 25: "no cursor", 1000: "mouse", 1049: "alternate screen", 2004: "bracketed paste"}
_USUALLY_ON = (7, 25)


def wait_until(holds, describe=str):
    deadline = time.monotonic() + _PATIENCE
    while not holds():
        assert time.monotonic() < deadline, describe()
        time.sleep(0.03)


class Terminal:
    def __init__(self, *arguments, command=RECLAW, size=(120, 40), env=None, cwd=None):
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.raw = b""
        self._descriptor, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        self.process = subprocess.Popen(
            [*command, *map(str, arguments)],
            stdin=child,
            stdout=child,
            stderr=child,
            cwd=cwd,
            env={**os.environ, "TERM": "xterm-256color", **(env or {})},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(child)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    @property
    def text(self):
        # The emulator's own `display` measures every cell, which takes far longer.
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return "\n".join("".join([row[x].data for x in range(self.screen.columns)]) for row in rows)

    @property
    def modes(self):
        """Those that the program has left otherwise than a shell expects them."""
        last = {}
        for numbers, state in re.findall(rb"\x1b\[\?([\d;]+)([hl])", self.raw):
            last.update(dict.fromkeys(map(int, numbers.split(b";")), state == b"h"))
        changed = {_MODES.get(number, number) for number, on in last.items() if on != (number in _USUALLY_ON)}
        keyboard = re.findall(rb"\x1b\[([<>])\d*u", self.raw)
        return changed | ({"keyboard protocol"} if keyboard.count(b">") > keyboard.count(b"<") else set())

    def send(self, keys):
        """In one write, as a stalled link delivers them."""
        os.write(self._descriptor, keys.encode())

    def read(self, timeout=0.05, emulate=True):
        """Take in what arrives within the timeout. Returns it, or None once the program has left."""
        if not select.select([self._descriptor], [], [], timeout)[0]:
            return b""
        try:
            data = os.read(self._descriptor, 1 << 16)
        except OSError:
            return None
        self.raw += data
        self._stream.feed(data if emulate else b"")
        return data or None

    def wait_for(self, wanted, present=True):
        deadline = time.monotonic() + _PATIENCE
        while (wanted in self.text) != present:
            assert self.read() is not None and time.monotonic() < deadline, (
                f"Waiting for {wanted!r}:\n{self.text}"
            )

    def wait_for_exit(self):
        deadline = time.monotonic() + _PATIENCE
        while self.read() is not None:
            assert time.monotonic() < deadline, self.text
        return self.process.wait(_PATIENCE)

    def hang_up(self):
        if self._descriptor >= 0:
            os.close(self._descriptor)
            self._descriptor = -1
