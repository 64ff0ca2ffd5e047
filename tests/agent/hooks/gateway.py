"""The real OpenClaw gateway and a stand-in model, both on loopback."""

import json
import os
import secrets
import signal
import socket
import subprocess
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_QUIET = (
    *("DO_NOT_TRACK", "OPENCLAW_OFFLINE", "OPENCLAW_NO_AUTO_UPDATE"),
    *("OPENCLAW_DISABLE_BONJOUR", "OPENCLAW_NO_RESPAWN"),
)


def eventually(probe, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}."
        time.sleep(0.2)
    return found


class Model(ThreadingHTTPServer):
    """It keeps every request, and gives the next of its `replies`: a text, or a tool and its arguments."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Completions)
        self.requests, self.replies = [], []
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Completions(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        # The gateway also asks for titles and the like, and offers no tools then.
        is_turn = bool(request.get("tools"))
        reply = self.server.replies.pop(0) if is_turn and self.server.replies else "Noted."
        if isinstance(reply, str):
            delta, reason = {"content": reply}, "stop"
        else:
            function = {"name": reply[0], "arguments": json.dumps(reply[1])}
            call = {
                "index": 0,
                "id": f"call_{secrets.token_hex(4)}",
                "type": "function",
                "function": function,
            }
            delta, reason = {"tool_calls": [call]}, "tool_calls"
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for choice in ({"delta": {"role": "assistant", **delta}}, {"delta": {}, "finish_reason": reason}):
            chunk = {"id": "c1", "object": "chat.completion.chunk", "choices": [{"index": 0, **choice}]}
            self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
        self.wfile.write(b"data: [DONE]\n\n")
        if is_turn:
            self.server.requests.append(request)

    def log_message(self, *arguments):
        pass


class Gateway:
    def __init__(self, installed, home, model):
        self.model, self.process, self.log = model, None, home / "gateway.log"
        self.command = [
            installed / "node/bin/node",
            installed / "openclaw/node_modules/openclaw/openclaw.mjs",
        ]
        self.env = {
            "HOME": str(home),
            "TMPDIR": str(home),
            "PATH": f"{installed / 'node/bin'}:{os.defpath}",
            **dict.fromkeys(_QUIET, "1"),
        }
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.config = home / ".openclaw/openclaw.json"
        self.config.parent.mkdir()
        self.config.write_text("// Written by hand.\n" + json.dumps(self._settings(home), indent=2))

    def _settings(self, home):
        provider = {
            "baseUrl": f"http://127.0.0.1:{self.model.server_port}/v1",
            "apiKey": "not-a-key",
            "api": "openai-completions",
            "models": [{"id": "m1", "name": "m1", "contextWindow": 200000, "maxTokens": 4096}],
        }
        off = {"enabled": False}
        agent = {"model": {"primary": "stand-in/m1"}, "skipBootstrap": True, "heartbeat": {"every": "0m"}}
        return {
            "update": {"checkOnStart": False, "auto": off},
            "discovery": {"mdns": {"mode": "off"}},
            "telemetry": off,
            "browser": off,
            "logging": {"file": str(home / "openclaw.log")},
            "gateway": {
                "mode": "local",
                "bind": "loopback",
                "port": self.port,
                "auth": {"mode": "token", "token": secrets.token_hex(16)},
                "controlUi": off,
            },
            "models": {"mode": "replace", "providers": {"stand-in": provider}, "catalogRefresh": off},
            "agents": {"defaults": agent},
            "tools": {"web": {"search": off, "fetch": off}, "toolSearch": False},
            "memory": {"search": {"provider": "none"}},
            "plugins": {"allow": ["memory-core"]},
        }

    def start(self):
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [*self.command, "gateway", "run"],
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

        def ready():
            assert self.process.poll() is None, self.log.read_text()
            return "[gateway] ready" in self.log.read_text()

        eventually(ready, "the gateway to start", 240)

    def stop(self):
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def openclaw(self, *arguments):
        done = subprocess.run(
            [*self.command, *arguments], env=self.env, capture_output=True, text=True, timeout=240
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def call(self, method, **parameters):
        flags = ("--json", "--timeout", "120000", "--params", json.dumps(parameters))
        return self.openclaw("gateway", "call", method, *flags)

    def send(self, session, text):
        """As a person does in the web chat."""
        self.call(
            "chat.send", sessionKey=f"agent:main:{session}", message=text, idempotencyKey=secrets.token_hex(8)
        )

    def ask(self, session, text, *replies):
        """The last request of the turn, as the model received it."""
        self.model.replies[:], expected = replies, len(self.model.requests) + max(len(replies), 1)
        self.send(session, text)
        eventually(lambda: len(self.model.requests) >= expected, "the model to be asked")
        return self.model.requests[expected - 1]

    def owner_asks(self, text, *replies):
        """OpenClaw trusts only what its agent writes in a turn of the owner's."""
        self.model.replies[:] = replies
        self.openclaw("agent", "--agent", "main", "--message", text)
