"""A seeded store of any size, with varied records and drafts in the plugin's format."""

import json
import random
import shutil
import sqlite3
import time
from contextlib import closing

from reclaw_tui.model.clock import iso
from tests.support.host import DATA, Host


def _choices(text):
    return [choice.strip() for choice in text.split(",")]


SERVICES = _choices("""
    nginx, haproxy, postgres, redis, kafka, rabbitmq, grafana, prometheus, vault, consul, etcd, docker,
    containerd, postfix, dovecot, bind, chrony, wireguard, minio, gitea, jenkins, keycloak, mysql,
    opensearch, clickhouse, varnish, traefik, loki, vector, restic, ceph, zookeeper, airflow, celery
""")
ROLES = _choices("app, db, web, edge, ci, mail, mon, cache, queue, build, vpn, log, auth, batch")
PARTS = _choices("""
    worker, exporter, health check, backup job, certificate, log shipper, replica, cache, index,
    scheduler, listener, admin socket, cron task, upgrade, snapshot, connection pool, dashboard, webhook
""")
SYMPTOMS = _choices("""
    times out, crashes at start, leaks memory, drops connections, fills the disk, returns errors,
    falls behind, hangs after a reboot, rejects logins, runs twice, burns a core, loses messages
""")
CAUSES = _choices("""
    a stale lock file, an expired token, a full inode table, a wrong resolver, a low file limit,
    clock drift, a missing migration, a noisy neighbour, a renamed unit, an old kernel, a slow volume
""")
REMEDIES = _choices("""
    Raise the limit, Remove the lock, Rotate the token, Pin the version, Move the data,
    Shorten the retention, Rebuild the index, Add a readiness probe, Split the queue,
    Lower the batch size
""")
SETTINGS = _choices(
    "port, timeout, memory limit, pool size, retention, replica count, batch size, rate limit"
)


def note(chance):
    """The category, summary, details, commands and files of one plausible memory."""
    service, part = chance.choice(SERVICES), chance.choice(PARTS)
    host = f"{chance.choice(ROLES)}-{chance.randint(1, 400)}"
    commands = [
        f"ssh {host} systemctl restart {service}",
        f"journalctl -u {service} -n {chance.randint(20, 500)}",
    ]
    files = [f"/etc/{service}/{part.replace(' ', '-')}.conf"]
    kind = chance.random()
    if kind < 0.5:
        symptom = chance.choice(SYMPTOMS)
        details = (
            f"Failure symptom: The {service} {part} {symptom} about {chance.randint(2, 90)} times a day.\n"
            f"Root cause: It was {chance.choice(CAUSES)}, made worse by {chance.choice(CAUSES)}.\n"
            f"Fix: {chance.choice(REMEDIES)} for the {chance.choice(PARTS)}, then restart {service}."
        )
        return "failure_fix", f"{service} {part} {symptom} on {host}", details, commands, files
    if kind < 0.7:
        setting = chance.choice(SETTINGS)
        details = f"The {setting} of {service} on {host} is {chance.randint(2, 9000)}."
        return "environment_state", f"{service} {setting} on {host}", details, [], files
    ticket = f"OPS-{chance.randint(1, 99999)}"
    category = chance.choice(("decision", "procedure", "blocker", "outcome"))
    details = (
        f"{chance.choice(REMEDIES)} of the {service} {part} on {host}, because of {chance.choice(CAUSES)}."
    )
    return category, f"{ticket}: {service} {part}", details, commands[:1], []


def build(root, records, drafts, seed=1):
    chance, host, now = random.Random(seed), Host(root), time.time()
    host.review.mkdir(parents=True)
    shutil.copy(DATA / "ops-host/totalreclaw/totalreclaw.db", host.database)
    with closing(sqlite3.connect(host.database)) as connection, connection:
        for number in range(records):
            category, summary, details, commands, files = note(chance)
            at = iso(now - chance.uniform(1, 700) * 86400)
            connection.execute(
                "INSERT INTO memory_records VALUES "
                "(?, ?, ?, ?, ?, ?, '[]', 'stdin', '', '', 'manual', 0.5, ?, ?, '[]', '[]', NULL)",
                (
                    f"trc_{number:012x}",
                    category,
                    summary,
                    details,
                    json.dumps(commands),
                    json.dumps(files),
                    at,
                    at,
                ),
            )
    template = json.loads((DATA / "ops-host/totalreclaw/review/draft_336ed7866525.json").read_text())
    for number in range(drafts):
        names = ("category", "summary", "details", "commands_involved", "files_involved")
        record = {**template["manual_record"], **dict(zip(names, note(chance), strict=True))}
        name, at = f"draft_{chance.getrandbits(48):012x}", iso(now - (drafts - number) * 60)
        draft = {**template, "draft_id": name, "created_at": at, "manual_record": record, "notes": []}
        host.draft_path(name).write_text(
            json.dumps({**draft, "raw_excerpt": record["details"]}, indent=2) + "\n"
        )
    return host
