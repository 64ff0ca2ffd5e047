"""Textual's terminal driver, made to outlast a link that drops and a terminal that is not UTF-8."""

import os
import re
import select
import signal
import termios
from codecs import getincrementaldecoder
from contextlib import suppress
from io import TextIOWrapper
from typing import Any, cast

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

# How often a lone Esc is looked for, and with it the request to stop.
_TICK_SECONDS = 0.1
# Textual would take these for the symbols that a Mac types with Option.
_ESC_AND_DIGIT = re.compile(r"\x1b([0-9])")


def _as_alt(found: re.Match[str]) -> str:
    return f"\x1b[{ord(found[1])};3u"


class _Output:
    """Textual's writer dies at the first error, and the app then waits for it for ever."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def write(self, text: str) -> None:
        left = text.encode(errors="replace")
        with suppress(OSError):
            while left:
                select.select([], [self._descriptor], [])
                with suppress(BlockingIOError):
                    left = left[os.write(self._descriptor, left) :]

    def flush(self) -> None:
        """Nothing is held back."""

    def fileno(self) -> int:
        return self._descriptor


class TerminalDriver(LinuxDriver):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        # Textual stops at once, whatever is being written, and by SIGSTOP, from which only a shell returns.
        handlers = {number: signal.getsignal(number) for number in (signal.SIGTSTP, signal.SIGCONT)}
        super().__init__(*arguments, **options)
        for number, handler in handlers.items():
            signal.signal(number, handler)
        self._on_stop = handlers[signal.SIGTSTP]
        self._file = cast(TextIOWrapper, _Output(2))
        # With any handler of its own, the loop wakes for every signal, whichever thread that lands on.
        self._loop.add_signal_handler(signal.SIGURG, lambda: None)

    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        self._on_stop = signal.signal(signal.SIGTSTP, self._ask_to_stop)

    def stop_application_mode(self) -> None:
        # While the terminal is an editor's, we stop and go on with it.
        signal.signal(signal.SIGTSTP, self._on_stop)
        super().stop_application_mode()

    def _ask_to_stop(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._app.call_later, self._app.action_suspend_process)

    def resume_application_mode(self) -> None:
        # After `bg`, this stops us again until `fg`. Textual would go on without the terminal.
        with suppress(termios.error):
            termios.tcdrain(self.fileno)
        super().resume_application_mode()

    def run_input_thread(self) -> None:
        try:
            self._read_keys()
        except Exception as error:
            self._app.call_later(self._app._handle_exception, error)

    def _read_keys(self) -> None:
        """Textual's own loop crashes on a byte that is not UTF-8, and spins once the terminal is gone."""
        parser, decoder = XTermParser(), getincrementaldecoder("utf-8")("replace")
        while not self.exit_event.is_set():
            if select.select([self.fileno], [], [], _TICK_SECONDS)[0]:
                if not (data := self._read()):
                    os.kill(os.getpid(), signal.SIGHUP)
                    return
                # To the parser, an empty text is the end of all input.
                if text := decoder.decode(data):
                    for message in parser.feed(_ESC_AND_DIGIT.sub(_as_alt, text)):
                        self.process_message(message)
            for message in parser.tick():
                self.process_message(message)

    def _read(self) -> bytes:
        try:
            return os.read(self.fileno, 4096)
        except OSError:
            return b""
