"""A stand-in for an embeddings endpoint and the model hub, on loopback."""

import json
import re
import threading
import zlib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from reclaw_tui.recall.index.fts import STOP_WORDS
from reclaw_tui.recall.semantic.installing import REVISION
from tests.support.host import write_settings

# To this model, words mean the same only if they are the same, or are listed here.
_SAME = {"airship": "zeppelin", "blimp": "zeppelin", "shed": "hangar", "garage": "hangar"}


def vector(text, dimensions):
    counts = [0.0] * dimensions
    for word in set(re.findall(r"\w+", text.lower())) - STOP_WORDS:
        counts[zlib.crc32(_SAME.get(word, word).encode()) % dimensions] += 1
    return counts


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        server.batches.append(len(texts))
        if len(texts) > server.largest_batch:
            self._send(413, b"")
            return
        server.texts += texts
        server.authorization = self.headers["Authorization"]
        server.answering.wait(30)
        rows = [{"index": n, "embedding": vector(text, server.dimensions)} for n, text in enumerate(texts)]
        self._send(*(server.fault or (200, json.dumps({"data": rows[::-1]}).encode())))

    def do_GET(self):
        content = self.server.files.get(self.path.partition(f"/resolve/{REVISION}/")[2])
        self._send(200 if content else 404, content or b"")

    def _send(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.texts, self.files, self.fault, self.dimensions = [], {}, None, 1024
        self.batches, self.largest_batch = [], 32
        self.answering = threading.Event()
        self.answering.set()

    def configure(self, model="tiny"):
        write_settings(f'[semantic]\nendpoint = "{self.url}/v1"\nendpoint_model = "{model}"')


@contextmanager
def serving():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.answering.set()
            server.shutdown()
