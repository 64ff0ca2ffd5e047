"""Asking the operator's model one question: through a command, or at an OpenAI-compatible URL."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, suppress
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.storage.disk.json_files import objects_at, parse_json, text_at
from reclaw_tui.storage.loopback import is_loopback
from reclaw_tui.storage.settings import Settings
from reclaw_tui.text.safe import shorten
from reclaw_tui.text.secrets.finding import redact

KEY_VARIABLE = "RECLAW_PROOFREAD_KEY"
# With these, its request has no tool, and it leaves no transcript and no memory. A marked test checks that.
CLAUDE_CODE = (
    *("claude", "-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence"),
    *("--system-prompt", "You proofread stored text, and answer in JSON."),
)
# Claude Code would otherwise read, and send, any file that stored text names with an @.
_VARIABLES = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}
_PATIENCE, _TICK, _LONGEST_ANSWER = 20 * 60, 0.3, 4 << 20
_TOO_LONG = re.compile(
    r"(?i)context.{0,20}(?:length|window|size)|(?:prompt|input) is too long|too many tokens"
)
# No language takes more characters for a token, so a server that counts fewer has cut the prompt.
_CHARACTERS_A_TOKEN, _FEWEST_TOKENS = 7, 256
# Contexts come in powers of two, which a whole prompt all but never is.
_SMALLEST_CONTEXT = 2048
_FINDINGS = re.compile(r'\{\s*"findings"')
Waiting = Generator[None, None, str]


class ModelFailed(ReclawError):
    """One question got no usable answer."""


class ContextTooSmall(ModelFailed):
    """It may do better with less at a time."""


def _quoted(said: str) -> str:
    if key := os.environ.get(KEY_VARIABLE):
        said = said.replace(key, "[REDACTED]")
    return f"“{shorten(redact(said[:4000]), 200)}”"


def _failure(whom: str, what: str, said: str) -> ModelFailed:
    if _TOO_LONG.search(said[:4000]):
        return ContextTooSmall(f"The context of {whom} is too small: {_quoted(said)}.")
    return ModelFailed(f"{whom} {what}" + (f": {_quoted(said)}." if said.strip() else "."))


def _was_cut(tokens: int, sent: int) -> bool:
    """Ollama drops what does not fit, and answers all the same. Only its count of tokens tells."""
    fills_a_context = tokens >= _SMALLEST_CONTEXT and tokens.bit_count() == 1
    return fills_a_context or _FEWEST_TOKENS <= tokens < sent / _CHARACTERS_A_TOKEN


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Memory goes only where the operator said."""

    def redirect_request(self, *_: object) -> None:
        return None


class Model(NamedTuple):
    command: tuple[str, ...] = ()
    url: str = ""
    name: str = ""

    @classmethod
    def of(cls, settings: Settings) -> "Model | None":
        model = cls(
            tuple(settings["proofread.command"]), settings["proofread.url"], settings["proofread.model"]
        )
        if model.command and model.url:
            raise settings.error("set either proofread.command or proofread.url, and not both")
        if model.url and not (model.name and re.match(r"https?://[\w\[]", model.url)):
            raise settings.error(
                "proofread.url must start with http:// or https://, and needs proofread.model"
            )
        return model if model.command or model.url else None

    @classmethod
    def ready_made(cls) -> "Model | None":
        return cls(CLAUDE_CODE) if shutil.which(CLAUDE_CODE[0]) else None

    @property
    def short_name(self) -> str:
        return Path(self.command[0]).name if self.command else self.name

    @property
    def whom(self) -> str:
        if self.command == CLAUDE_CODE:
            return "Claude Code, and so to the service that it is signed in to"
        if self.command:
            return f"the command {self.command[0]}"
        return f"the model {self.name} at {self.url.split('/')[2].rpartition('@')[2]}"

    def findings(self, prompt: str) -> Generator[None, None, list[object]]:
        """It pauses while it waits, and gives up if it is closed. Raises ModelFailed."""
        answer = yield from (self._run(prompt) if self.command else self._request(prompt))
        starts = [found.start() for found in _FINDINGS.finditer(answer)]
        # Some models think aloud first.
        for start in reversed(starts[-20:]):
            with suppress(ValueError, RecursionError):
                findings = json.JSONDecoder().raw_decode(answer, start)[0]["findings"]
                if isinstance(findings, list):
                    return findings
        if starts:
            raise ModelFailed(
                f"The answer of {self.short_name} is cut off, or is not the JSON that was asked for."
            )
        raise _failure(
            self.short_name,
            "refused, or did not answer in JSON" if answer.strip() else "gave no answer",
            answer,
        )

    def _waiting(self, has_ended: Callable[[], bool]) -> Iterator[None]:
        deadline = time.monotonic() + _PATIENCE
        while not has_ended():
            if time.monotonic() > deadline:
                raise ModelFailed(
                    f"{self.short_name} timed out: it gave no answer in {_PATIENCE / 60:g} minutes."
                )
            yield

    def _run(self, prompt: str) -> Waiting:
        if (program := shutil.which(self.command[0])) is None:
            raise ModelFailed(f"The command {self.command[0]} of proofread.command was not found.")
        # In an empty folder, an agent's program finds no project to load or to write to.
        with ExitStack() as held:
            folder = held.enter_context(tempfile.TemporaryDirectory(prefix="reclaw-proofread-"))
            given, output, errors = (held.enter_context(tempfile.TemporaryFile()) for _ in range(3))
            given.write(prompt.encode())
            given.seek(0)
            try:
                process = subprocess.Popen(
                    [Path(program).absolute(), *self.command[1:]],
                    cwd=folder,
                    env=os.environ | _VARIABLES,
                    stdin=given,
                    stdout=output,
                    stderr=errors,
                    start_new_session=True,
                )
            except (OSError, ValueError) as error:
                raise ModelFailed(f"The command {self.command[0]} cannot be run: {error}.") from None

            def has_ended() -> bool:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_TICK)
                return process.returncode is not None or os.fstat(output.fileno()).st_size > _LONGEST_ANSWER

            try:
                yield from self._waiting(has_ended)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
            answer, said = (
                os.pread(one.fileno(), _LONGEST_ANSWER, 0).decode(errors="replace")
                for one in (output, errors)
            )
        if process.returncode:
            last = (said.strip() or answer.strip()).rpartition("\n")[2]
            raise _failure(self.short_name, f"failed with the status {process.returncode}", last)
        return answer

    def _request(self, prompt: str) -> Waiting:
        results: list[str | ModelFailed] = []

        def ask() -> None:
            try:
                results.append(self._answer_in(self._post(prompt), len(prompt)))
            except ModelFailed as error:
                results.append(error)

        (thread := threading.Thread(target=ask, daemon=True)).start()

        def has_ended() -> bool:
            thread.join(_TICK)
            return not thread.is_alive()

        yield from self._waiting(has_ended)
        if isinstance(results[0], ModelFailed):
            raise results[0]
        return results[0]

    def _post(self, prompt: str) -> str:
        url, key = self.url.rstrip("/").removesuffix("/chat/completions"), os.environ.get(KEY_VARIABLE)
        body = {
            "model": self.name,
            "messages": [{"role": "user", "content": prompt}],
            "response_format": {"type": "json_object"},
            "stream": False,
        }
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
        try:
            address = urlsplit(url)
            proxies = urllib.request.ProxyHandler({} if is_loopback(address.hostname or "") else None)
            url += "/v1" * (not address.path) + "/chat/completions"
            request = urllib.request.Request(url, json.dumps(body).encode(), headers)
            with urllib.request.build_opener(proxies, _NoRedirects).open(
                request, timeout=_PATIENCE
            ) as response:
                return str(response.read(_LONGEST_ANSWER).decode(errors="replace"))
        except urllib.error.HTTPError as error:
            said = ""
            with error, suppress(OSError, HTTPException):
                said = error.read(4000).decode(errors="replace")
            raise _failure(self.name, f"answered with the status {error.code}", said) from None
        except (OSError, ValueError, HTTPException) as error:
            cause = getattr(error, "reason", type(error).__name__)
            raise ModelFailed(f"Cannot reach {self.whom}: {cause}.") from None

    def _answer_in(self, body: str, sent: int) -> str:
        try:
            response = next(objects_at({"": parse_json(body)}, ""), {})
        except ValueError:
            raise _failure(self.name, "did not answer as an OpenAI-compatible server does", body) from None
        choice, usage = next(objects_at(response, "choices"), {}), next(objects_at(response, "usage"), {})
        message, reason = next(objects_at(choice, "message"), {}), choice.get("finish_reason")
        if isinstance(tokens := usage.get("prompt_tokens"), int) and _was_cut(tokens, sent):
            raise ContextTooSmall(f"The context of {self.name} is too small: it read only {tokens:,} tokens.")
        if text_at(message, "refusal") or reason == "content_filter":
            raise _failure(self.name, "refused", text_at(message, "refusal"))
        if reason == "length":
            raise ContextTooSmall(f"The answer of {self.name} was cut off, for want of room.")
        return text_at(message, "content")
