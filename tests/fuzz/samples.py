"""Valid inputs, for the fuzz tests to spoil."""

import json

from tests.support import flag_corpus
from tests.support.host import DATA
from tests.support.openclaw import Chat

_HOST = DATA / "ops-host"
DRAFTS = [json.loads(path.read_text()) for path in sorted(_HOST.glob("totalreclaw/review/*.json"))]
MEMORIES = [path.read_bytes() for path in sorted(_HOST.glob("workspace/memory/local/**/*.md"))]
LESSONS = [json.loads(line) for line in (_HOST / "totalreclaw/lessons.jsonl").read_text().splitlines()]
CAPTURES = [json.loads(line)["text"] for line in (DATA / "expected/capture.jsonl").read_text().splitlines()]
CHAT = [line.partition("\t")[2] for line in (DATA / "chat.tsv").read_text().splitlines()]
FLAGGED = [flag_corpus.filled(text) for _, text in flag_corpus.labelled("labelled.tsv")]
HISTORY = (DATA / "omegaclaw/history.metta").read_bytes()
WRAPPED = [
    'Conversation info (untrusted metadata):\n```json\n{"chat_id": "slack:1", "sender": "Kim"}\n```\n\nHello',
    "[Telegram Kim id:7 +2m Tue 2026-12-01 10:00 UTC] user Restart it. assistant [[reply_to_current]] Done.",
    "[reclaw Reference Only]\n- reference record trc_1 [decision] A: No.\n[/reclaw Reference Only]\nWhy?",
    "System: [2026-12-01 10:00:00 UTC] Cron job nightly-backup finished.\nRead HEARTBEAT.md if it exists.",
    "<relevant-memories>\n- db-1 is slow\n</relevant-memories>\ntoolCall call_abcd exec\ndf -h",
]
TEXTS = (CAPTURES, CHAT, FLAGGED, WRAPPED, flag_corpus.TOKENS)

NOTE = b"""# Memory

- The wiki is slow
  on Mondays.
<!-- observed: 2026-11-01 -->
- [discord] Backups use restic

## Session Sync \xe2\x80\x94 10:00

- [slack] I prefer tabs. (Kim)

user: Is it done?

```sh
df -h
```
"""
CONFIG = {
    "env": {"vars": {"BASE": "~/.openclaw"}},
    "session": {"store": "~/.openclaw/agents/{agentId}/sessions/sessions.json"},
    "agents": {
        "defaults": {
            "workspace": "${BASE}/workspace",
            "userTimezone": "Europe/Oslo",
            "bootstrapMaxChars": 900,
        },
        "list": [{"id": "main", "default": True, "agentDir": "~/a", "heartbeat": {"prompt": "Check."}}],
    },
    "plugins": {
        "allow": ["totalreclaw"],
        "load": {"paths": ["~/plugins"]},
        "entries": {
            "totalreclaw": {"config": {"dbPath": "${BASE}/totalreclaw/totalreclaw.db", "hookTimeoutMs": 900}},
            "openclaw-remnic": {"config": {"memoryDir": "~/m", "procedural": {"lookbackDays": 9}}},
            "lossless-claw": {"$include": "more.json"},
        },
    },
}
JSON5 = """// The gateway
{
  agents: {defaults: {workspace: '~/it\\'s "here"', /* kept, ] */ limit: 12,},},
  "plugins": {
    allow: ["a", 'b',], // why
    entries: {a: {enabled: true, url: "http://host/*"}, $b: null},
  },
}
"""
SETTINGS = {
    "review.defer_for": "4h",
    "recall.ranking": "reclaw",
    "omegaclaw.dir": "",
    "omegaclaw.maxRecallItems": 5,
    "flags.off": ["stale"],
    "flags.secret": [r"acme-(\d{4})"],
    "flags.noise": ["^ping$"],
    "flags.stale_after": "90d",
    "sync.since": "4h",
    "sync.limit": 5,
    "totalreclaw.maxRecordsInjected": 2,
    "totalreclaw.conflictWindow": 0.2,
    "procedural.lookbackDays": 30,
    "procedural.minOccurrences": 2,
    "procedural.successFloor": 0.5,
}


def chat():
    said = Chat().say("I prefer tabs.").reply("Noted.").heartbeat().say("Restart the cache on app-1.")
    return said.run("systemctl restart cache", "ok").reply("Fixed: it is restarted.").reset()
