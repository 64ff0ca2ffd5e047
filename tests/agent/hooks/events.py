import json

from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.totalreclaw.buffers import Buffers

KEY = "agent:main:telegram:direct:7"


def said(content, role="user", key=KEY, **fields):
    return {"event": {"message": {"role": role, "content": content, **fields}}, "ctx": {"sessionKey": key}}


def asked(prompt, **context):
    return {"event": {"prompt": prompt}, "ctx": {"sessionKey": KEY, **context}}


def buffer_path(key=KEY):
    return discover().buffers.path / Buffers.path_of(key)


def buffered(key=KEY):
    return json.loads(buffer_path(key).read_text())


def install_totalreclaw(root, entry=None, **manifest):
    folder = root / "extensions/totalreclaw"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "openclaw.plugin.json").write_text(json.dumps({"id": "totalreclaw", **manifest}))
    (root / "openclaw.json").write_text(json.dumps({"plugins": {"entries": {"totalreclaw": entry or {}}}}))
