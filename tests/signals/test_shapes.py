"""Envelopes, recall tags and dreaming's residue, under names that no list holds."""

import pytest

from reclaw_tui.signals.flags import inspect
from reclaw_tui.signals.rules import Rules
from reclaw_tui.text.chat.wrappers import unwrap
from reclaw_tui.text.safe import collapse

WORDS = "Move the queue to mq-2."
RECALL = "\n- We decided to use Traefik for the proxy.\n"
SCORE = " [score=0.850 recalls=0 avg=0.620 source=memory/2026-06-01.md:1-1]"
STAGED = (
    " - confidence: 0.58 - evidence: memory/.dreams/session-corpus/a.txt:2-2 - recalls: 0 - status: staged"
)


def flags(text):
    return {finding.flag for finding in inspect(text, Rules())}


@pytest.mark.parametrize("shape", [str, collapse, lambda text: text.replace("\n", "\r\n")])
@pytest.mark.parametrize(
    "wrapped",
    [
        "[media attached: /srv/in/a.jpg (image/jpeg) | /srv/in/a.jpg]\n{}",
        "[media attached: 2 files]\n[media attached 1/2: a.png]\n[media attached 2/2: b.png]\n{}",
        "{}\n[media attached: media://inbound/41]",
        "[Queued messages while agent was busy]\n\n---\nQueued #1\n{}",
        "[Buffered messages since the reconnect]\n---\nMessage #1 (from Kim)\n{}",
        "[Held back while the gateway was restarting]\n{}",
        "[Chat messages since your last reply - for context]\nTom: I prefer tabs.\n\n"
        "[Current message - respond to this]\n{}",
        "{}\n\n[Replying to Tom id:41]\nI prefer tabs.\n[/Replying]",
        "[Quoted message begins]\nI prefer tabs.\n[Quoted message ends]\n{}",
        "[The image was too large, and was omitted]\n{}",
        "[3 messages were queued during compaction]\n---\n{}",
        "[Delivered via SMS from +15550100]\n{}",
        "[sender: Kim | channel: ops]\n{}",
        "<message_metadata>\n<sender>Kim</sender>\n</message_metadata>\n{}",
        "[Audio]\nTranscript:\n{}",
        "<media:image> (2 images)\n{}",
        '{}\n<file name="a.txt" mime="text/plain">\nI prefer tabs.\n</file>',
        "[Zulip Kim id:7 2026-05-02 10:00 UTC] {}",
        'Poll results (untrusted metadata):\n```json\n{{"yes": 2}}\n```\n\n{}',
    ],
)
def test_an_envelope_is_flagged_and_taken_off(wrapped, shape):
    text = shape(wrapped.format(WORDS))
    assert (unwrap(text), flags(text)) == (WORDS, {"wrapper"})


@pytest.mark.parametrize(
    "block",
    [
        f"<cortex-memories>{RECALL}</cortex-memories>",
        f'<acme_context source="auto" count=1>{RECALL}</acme_context>',
        "<LongTermMemory>The user likes short answers.</LongTermMemory>",
        "<memory>\n<fact>The proxy is Traefik now.</fact>\n</memory>",
        f"<acme>\nFrom earlier conversations:{RECALL}</acme>",
        f"[Acme Recall]{RECALL}[/Acme Recall]",
        f"## Relevant memories{RECALL}",
        f"**Retrieved memories**{RECALL}",
        f"[Long-term memory]{RECALL}",
        f"=== RECALLED MEMORIES ==={RECALL}=== END ===",
        f"<!-- memory:start -->{RECALL}<!-- memory:end -->",
        f"<past_conversations>{RECALL}</past_conversations>",
        "<acme-results>\n1. [0.82] The proxy is Traefik.\n</acme-results>",
    ],
)
def test_any_plugins_recall_is_an_echo(block):
    assert flags(block) == {"echo"}
    assert unwrap(f"{block}\n\n{WORDS}") == unwrap(f"{WORDS}\n\n{block}") == WORDS


def test_a_tagged_list_before_the_message_is_recall_whatever_its_name():
    assert unwrap(f"<acme-brain>{RECALL}</acme-brain>\n\n{WORDS}") == WORDS


@pytest.mark.parametrize(
    "text",
    [
        "[Queue migration plan]\nDrain it first.",
        "[Prod cluster only] Restart at night.",
        "[Video encoder settings]\nUse two passes.",
        "[Context: billing migration] We chose Postgres.",
        "[Documents for the audit]\n- The access log",
        "[env: prod, region: eu] Restart at night.",
        "<meeting_notes>\n- We decided to use Caddy\n</meeting_notes>\n\nRemember this.",
        "[media]\npath = /srv/media",
        "[Audio]\nrate=48000",
        "[Image](https://example.com/a.png) shows the rack.",
        "The log shows [message dropped] twice.",
        "[Forwarded from Tom]\nI prefer tabs.",
        "Release #4\n---\nStep #1\nDrain it.",
        "<memory unit='KiB'>4194304</memory>",
        "<context-param>\n<param-name>mode</param-name>\n</context-param>",
        "<action_items>\n- Drain the old queue\n</action_items>\n\nDo these in order.",
        "## Memory\n- Two sticks of 16 GB",
        "Candidate: Lee Park, for the SRE role. confidence: 0.8 status: interviewing",
    ],
)
def test_a_persons_brackets_and_tags_stay(text):
    assert (unwrap(text), flags(text)) == (text, set())


@pytest.mark.parametrize(
    "residue",
    [
        "Candidate: Reflections: Theme: `host` kept surfacing across 12 memories. - confidence: 1.00"
        " - evidence: memory/2026-06-01.md:2-2, memory/2026-06-02.md:4-5 - note: reflection",
        f"Candidate: Candidate: Assistant: Got it.{STAGED}",
        f"## Light Sleep <!-- openclaw:dreaming:light:start --> - Candidate: User: thanks{STAGED}",
        "[main/sessions/a1.jsonl#L4] User: Write a dream diary entry from these memory fragments: - Tabs",
        "## REM Sleep ### Reflections - No strong patterns surfaced. ### Possible Lasting Truths",
        "Ranked 3 candidate(s) for durable promotion. - Promoted 0 candidate(s) into MEMORY.md.",
        "confidence: 0.62 - evidence: memory/2026-06-01.md:3-3",
    ],
)
def test_dreamings_residue_is_noise(residue):
    assert flags(residue + SCORE) == {"noise"}


def test_a_real_memory_inside_dreamings_marks_is_kept():
    text = f"Candidate: User: {WORDS}{STAGED}{SCORE}"
    assert (unwrap(text), flags(text)) == (WORDS, {"wrapper"})
