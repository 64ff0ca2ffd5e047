"""A seeded backlog of drafts, of which about 2% are worth keeping, and the truth about each."""

import itertools
import json
import random
import shutil
import sqlite3
import time
import uuid
from contextlib import closing
from typing import NamedTuple

from reclaw_tui.model.clock import iso
from tests.benchmarks.generated import backlog_texts as texts
from tests.support.host import DATA, Host

# Per hundred drafts. The "false" ones read like facts, so only a person can reject them: they should fold.
SHARES = {
    "good": 2,
    "heartbeat": 14,
    "cron": 11,
    "greeting": 7,
    "wrapper-only": 6,
    "recall-echo": 14,
    "startup-echo": 21,
    "duplicate": 10,
    "rejected-before": 5,
    "false": 10,
}
_CHATTER = ("heartbeat", "cron", "greeting", "wrapper-only", "recall-echo", "startup-echo")
_GUESSES = ("environment_state", "environment_state", "decision", "outcome")


class Truth(NamedTuple):
    kind: str
    # Good and false drafts only. Two of them may be folded together just when this is equal.
    fact: str | None = None


class Note(NamedTuple):
    category: str
    summary: str
    details: str
    commands: tuple = ()


def build_backlog(root, drafts, seed=1):
    """Returns the host, and the `Truth` of each pending draft by its id.

    The host also gets accepted records, drafts that were rejected earlier, and start-up files.
    """
    backlog = _Backlog(Host(root), random.Random(seed), drafts)
    return backlog.host, backlog.build()


def _title(text):
    return " ".join(text.split("\n\n")[0].split())[:180]


class _Backlog:
    def __init__(self, host, chance, size):
        self.host, self.chance, self.size = host, chance, size
        self.now = time.time()
        self.serials = itertools.count(1)
        self.accepted = []
        self.rejected = []
        self.good = self._good_drafts()

    def build(self):
        self.host.review.mkdir(parents=True)
        (self.host.root / "workspace").mkdir()
        for name in texts.STARTUP_FILES:
            (self.host.root / "workspace" / name).write_text(texts.startup_file(name) + "\n")
        for _ in range(max(10, self.size // 50)):
            self._accept(self._fact())
        for _ in range(max(3, self.size // 250)):
            self.rejected.append(self._fact())
            self._write(self._manual(self.rejected[-1]), self.now - 33 * 86400, "rejected")
        kinds = [kind for kind, share in SHARES.items() for _ in range(-(-self.size * share // 100))]
        kinds = self.chance.sample(kinds[: self.size], self.size)
        truth = {}
        for number, kind in enumerate(kinds):
            note, fact = next(self.good) if kind == "good" else self._junk(kind)
            at = self.now - (1 - number / self.size) * 32 * 86400
            as_session = (
                kind not in ("duplicate", "rejected-before")
                and note.summary == _title(note.details)
                and self.chance.random() < 0.2
            )
            body = self._session(note.details, kind, at) if as_session else self._manual(note)
            truth[self._write(body, at, "pending")] = Truth(kind, fact)
        self._store_accepted()
        return truth

    def _subject(self):
        return texts.subject(self.chance, next(self.serials))

    def _bare(self, text):
        return Note(self.chance.choice(_GUESSES), _title(text), text)

    def _fact(self):
        blanks = self._subject()
        if self.chance.random() < 0.6:
            return self._bare(texts.sentence(self.chance, blanks))
        return Note(
            "failure_fix",
            "{service} {part} {symptom} on {host}".format(**blanks),
            "Failure symptom: It {symptom} {number} times a day.\nRoot cause: It was {cause}.\n"
            "Fix: {remedy}, then restart {service}.".format(**blanks),
            ("ssh {host} systemctl restart {service}".format(**blanks),),
        )

    def _accept(self, note):
        self.accepted.append((f"trc_{self.chance.getrandbits(48):012x}", note))

    def _good_drafts(self):
        chance = self.chance
        for number in itertools.count():
            fact, blanks = f"fact-{number}", self._subject()
            template, *forms = chance.choice(texts.TWINS)
            twins = [self._bare(template.format(**blanks).replace("<>", form)) for form in forms]
            text = texts.sentence(chance, blanks)
            match number % 10:
                case 0 | 5:
                    yield twins[0], fact
                    yield twins[1], f"{fact}-twin"
                case 1:
                    self._accept(twins[0])
                    yield twins[1], fact
                case 2:
                    yield self._bare(texts.wrapped(chance, text)), fact
                case 3:
                    yield self._bare(f"{texts.recalled(chance, self.accepted)}\n\n{text}"), fact
                case 4:
                    yield self._bare(f"{texts.startup_echo(chance)}\n\n{text}"), fact
                case 6:
                    known = chance.choice(self.accepted)[1]
                    yield known._replace(details=f"{known.details}\n{text}"), fact
                case _:
                    yield self._fact(), fact

    def _junk(self, kind):
        chance = self.chance
        if kind in _CHATTER:
            return self._bare(self._chatter(kind)), None
        if kind == "false":
            (text,) = chance.choices(texts.FALSE_MEMORIES, (67, 18, 10, 5))
            return self._bare(texts.retyped(chance, text)), text
        note = chance.choice(self.accepted)[1] if kind == "duplicate" else chance.choice(self.rejected)
        if note.summary == _title(note.details):
            return self._bare(texts.retyped(chance, note.details)), None
        summary, details = (texts.retyped(chance, text) for text in (note.summary, note.details))
        return note._replace(summary=summary, details=details), None

    def _chatter(self, kind):
        chance = self.chance
        match kind:
            case "heartbeat":
                return texts.retyped(chance, texts.heartbeat(chance))
            case "cron":
                return texts.cron(chance)
            case "greeting":
                text = texts.retyped(chance, texts.greeting(chance))
                return texts.wrapped(chance, text) if chance.random() < 0.25 else text
            case "wrapper-only":
                return texts.wrapped(chance)
            case "recall-echo":
                return texts.recalled(chance, self.accepted)
        return texts.startup_echo(chance)

    @staticmethod
    def _record(note, **fields):
        return {
            "category": note.category,
            "summary": note.summary,
            "details": note.details,
            "commands_involved": list(note.commands),
            "files_involved": [],
            "tools_involved": [],
            "source_pointer": "stdin",
            "session_id": "",
            "channel_id": "",
            "trust_class": "manual",
            "confidence": 0.5,
            **fields,
        }

    def _manual(self, note):
        return {
            "draft_type": "manual_record",
            "raw_excerpt": " ".join(note.details.split())[:600],
            "needs_llm_generation": False,
            "manual_record": self._record(note),
            "linked_records": [],
        }

    def _session(self, text, kind, at):
        """A closed session of one turn. As in the plugin, the goal is cut short and keeps its role word."""
        session = str(uuid.UUID(int=self.chance.getrandbits(128), version=4))
        key = f"agent:main:cron:{session}" if kind == "cron" else "agent:main:main"
        said = f"user\n{text}"
        goal = " ".join(said.split())[:180]
        outcome = "assistant\nHEARTBEAT_OK" if kind == "heartbeat" else said
        linked = self._record(
            Note("outcome", f"{goal} outcome", outcome),
            record_id=f"trc_{self.chance.getrandbits(48):012x}",
            source_pointer=key,
            session_id=session,
            trust_class="session_draft",
            confidence=0.55,
            created_at=iso(at),
            last_validated_at=iso(at),
            supersedes=[],
            conflicts_with=[],
        )
        summary = {
            "session_id": session,
            "session_key": key,
            "channel_id": "",
            "source_surface": "openclaw",
            "started_at": iso(at - 60),
            "ended_at": iso(at),
            "goal": goal,
            "outcome": outcome,
            **{name: [] for name in ("decisions", "blockers")},
            **{f"notable_{name}": [] for name in ("commands", "files", "tools")},
            "linked_record_ids": [linked["record_id"]],
            "summary_text": f"Goal: {goal}\nOutcome: {outcome}",
            "source_pointer": key,
            "confidence": 0.55,
        }
        return {
            "draft_type": "session_summary",
            "raw_excerpt": " ".join(said.split())[:600],
            "needs_llm_generation": True,
            "session_summary": summary,
            "linked_records": [linked],
        }

    def _write(self, body, at, status):
        name = f"draft_{self.chance.getrandbits(48):012x}"
        draft = {"draft_id": name, "status": status, "created_at": iso(at), "notes": [], **body}
        self.host.draft_path(name).write_text(json.dumps(draft, indent=2, ensure_ascii=False) + "\n", "utf-8")
        return name

    def _store_accepted(self):
        shutil.copy(DATA / "ops-host/totalreclaw/totalreclaw.db", self.host.database)
        at = iso(self.now - 40 * 86400)
        with closing(sqlite3.connect(self.host.database)) as connection, connection:
            connection.executemany(
                "INSERT INTO memory_records VALUES "
                "(?, ?, ?, ?, ?, '[]', '[]', 'stdin', '', '', 'manual', 0.5, ?, ?, '[]', '[]', NULL)",
                [(name, *note[:3], json.dumps(note.commands), at, at) for name, note in self.accepted],
            )
