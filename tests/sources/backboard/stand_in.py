"""A loopback server that speaks Backboard's dialect, and fails on request."""

import json
import threading
import uuid
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

ASSISTANT = "0b6f3c1e-5d0a-4c57-9a55-2f1f4a7e9c01"
KEY = "-".join(("stand", "in", "key", "4711"))
AT = "2026-11-30T08:00:00Z"


@dataclass
class Fault:
    method: str
    # None leaves the request unanswered until the test ends.
    status: int | None
    # Whether the request is carried out all the same.
    lands: bool = False
    headers: dict = field(default_factory=dict)
    body: object = None


class StandIn:
    def __init__(self):
        self.assistants = {ASSISTANT: "OpenClaw Memory"}
        self.memories = {}
        self.requests = []
        # Each is used once, by the first request of its method.
        self.faults = []
        self.adds_later = False
        self.released = threading.Event()
        self._numbers = count(1)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/api"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()

    def stop(self):
        self.released.set()
        self._server.shutdown()
        self._server.server_close()

    def add(self, content, **metadata):
        name = f"m-{next(self._numbers)}"
        memory = {"id": name, "content": content, "metadata": metadata or None, "score": None}
        self.memories[name] = {**memory, "created_at": AT, "updated_at": None}
        return name

    @property
    def contents(self):
        return sorted(memory["content"] for memory in self.memories.values())

    @property
    def writes(self):
        return [
            (verb, path) for verb, path in self.requests if verb != "GET" and not path.endswith("/search")
        ]

    def answer(self, method, path, query, body):
        match method, path.rstrip("/").split("/")[2:]:
            case "GET", ["assistants"]:
                named = (one for one, name in self.assistants.items() if query.get("name", name) == name)
                return 200, list(map(self._assistant, named))
            case "POST", ["assistants"]:
                self.assistants[made := str(uuid.uuid4())] = body["name"]
                return 200, self._assistant(made)
            case "GET", ["assistants", "memories", "operations", name]:
                return 200, {"operation_id": name, "status": "completed", "memory_ids": [{"id": name[3:]}]}
            case _, ["assistants", owner, "memories", *rest] if owner in self.assistants:
                return self._about_memories(method, rest, query, body)
        return 404, {"detail": "Not Found"}

    def _assistant(self, name):
        return {"assistant_id": name, "name": self.assistants[name], "created_at": AT}

    def _about_memories(self, method, rest, query, body):
        held = list(self.memories.values())
        match method, rest:
            case "GET", []:
                page, size = int(query.get("page", 1)), int(query.get("page_size", 25))
                if not 1 <= size <= 100:
                    return 422, {"detail": [{"loc": ["page_size"], "msg": "out of range", "type": "value"}]}
                paging = {"page": page, "page_size": size, "total_pages": -(-len(held) // size)}
                shown = held[(page - 1) * size : page * size] if "page" in query else held
                return 200, {"memories": shown, "total_count": len(held), **paging}
            case "POST", []:
                if len(body["content"]) > 4000:
                    return 422, {"detail": [{"loc": ["content"], "msg": "too long", "type": "value"}]}
                name = self.add(body["content"], **body.get("metadata", {}))
                made = {"operation_id": f"op-{name}"} if self.adds_later else {"memory_id": name}
                return 201, {"success": True, **made}
            case "DELETE", []:
                self.memories.clear()
                return 200, {"success": True, "message": "All deleted"}
            case "POST", ["search"]:
                words = set(body["query"].lower().split())
                hits = [
                    {"id": one["id"], "content": one["content"], "score": 1 - len(shared) / len(words)}
                    for one in held
                    if (shared := words & set(one["content"].lower().split()))
                ][: body.get("limit", 5)]
                return 200, {"memories": hits, "total_count": len(hits)}
            case "GET", ["stats"]:
                return 200, {"total_memories": len(held), "last_updated": AT}
            case "GET", [name] if name in self.memories:
                return 200, self.memories[name]
            case "PUT", [name] if name in self.memories:
                self.memories[name] |= {"content": body["content"], "metadata": body.get("metadata")}
                return 200, self.memories[name]
            case "DELETE", [name] if name in self.memories:
                del self.memories[name]
                return 200, {"success": True, "message": "Deleted"}
        return 404, {"detail": "Memory not found"}


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        service, url = self.server.stand_in, urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        service.requests.append((self.command, url.path))
        if (key := self.headers.get("X-API-Key")) != KEY:
            return self._reply(401, {"detail": f"Invalid API key {key}"})
        if fault := next((fault for fault in service.faults if fault.method == self.command), None):
            service.faults.remove(fault)
        if not fault or fault.lands:
            status, answer = service.answer(self.command, url.path, dict(parse_qsl(url.query)), body)
        if not fault:
            return self._reply(status, answer)
        if fault.status is None:
            return service.released.wait()
        return self._reply(fault.status, fault.body or {"detail": "Out of order"}, fault.headers)

    def _reply(self, status, answer, headers=None):
        content = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_DELETE = _serve

    def log_message(self, *arguments):
        pass
