"""A stand-in model on loopback, in the dialects of Claude Code, Codex and Gemini CLI."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Model(ThreadingHTTPServer):
    """It keeps every request, and gives the next of its `replies`: a text, or a tool and its arguments."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests, self.replies = [], []
        # The requests that offer no tool, and what each is answered.
        self.asides, self.aside = [], "Noted."
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()


def _messages(reply, number):
    if isinstance(reply, str):
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}, "end_turn"
    else:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": reply[0], "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(reply[1])}, "tool_use"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "role": "assistant", "model": "stand-in", "content": [], "usage": usage}
    yield "message_start", {"message": {"type": "message", **message}}
    yield "content_block_start", {"index": 0, "content_block": block}
    yield "content_block_delta", {"index": 0, "delta": delta}
    yield "content_block_stop", {"index": 0}
    yield "message_delta", {"delta": {"stop_reason": reason}, "usage": usage}
    yield "message_stop", {}


def _responses(reply, number):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply}]}
    yield "response.created", {"response": {"id": f"resp_{number}"}}
    yield "response.output_item.done", {"item": item}
    yield "response.completed", {"response": {"id": f"resp_{number}"}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, server = self.rfile.read(int(self.headers["Content-Length"])).decode(), self.server
        # They also ask for titles and the like, and offer no tools then.
        is_turn = bool(json.loads(body).get("tools"))
        (server.requests if is_turn else server.asides).append(body)
        reply = server.replies.pop(0) if is_turn and server.replies else server.aside
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        if "GenerateContent" in self.path:
            answer = {"content": {"role": "model", "parts": [{"text": reply}]}, "finishReason": "STOP"}
            self.wfile.write(f"data: {json.dumps({'candidates': [answer]})}\n\n".encode())
            return
        for name, fields in (_responses if "responses" in self.path else _messages)(
            reply, len(server.requests)
        ):
            self.wfile.write(f"event: {name}\ndata: {json.dumps({'type': name, **fields})}\n\n".encode())

    def log_message(self, *arguments):
        pass
