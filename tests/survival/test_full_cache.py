"""A cache that cannot be written refuses nothing, and catches up once it can be."""

import sqlite3
from contextlib import closing, contextmanager
from itertools import count

import pytest

from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.recall.index.spilling import Spilling
from tests.support import host as sample
from tests.support.openclaw import Chat, write_files
from tests.survival.interrupting import fill_disk, in_child
from tests.survival.scenes import furnish

_WRITES = ("INSERT", "UPDATE", "DELETE", "DROP", "CREATE", "COMMIT", "VACUUM")


def disk_full():
    error = sqlite3.OperationalError("database or disk is full")
    error.sqlite_errorcode = sqlite3.SQLITE_FULL
    return error


@contextmanager
def filling(after=0):
    """The caches' files take so many more writes. Gives the statements that were refused."""
    connect, writes, refused = sqlite3.connect, count(), []

    class Filling(sqlite3.Connection):
        def execute(self, sql, parameters=()):
            if sql.startswith(_WRITES) and "INTO meta VALUES (?)" not in sql and next(writes) >= after:
                refused.append(sql)
                self.rollback()
                raise disk_full()
            return super().execute(sql, parameters)

    def connected(path, **options):
        is_cache = str(path).endswith(("index.sqlite", "channels.sqlite"))
        return connect(path, factory=Filling if is_cache else sqlite3.Connection, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sqlite3, "connect", connected)
        yield refused


def waiting(reclaw):
    return {item["id"] for item in reclaw("queue", "--json").json}


@pytest.mark.sampled
@pytest.mark.parametrize("after", [0, 1, 2, 3, 5, 8, 13, 21, 34])
def test_whenever_the_cache_fills_every_decision_is_made(host, reclaw, after):
    furnish(host)
    before, names = waiting(reclaw), {sample.DRAIN, sample.VENDOR, sample.GRAFANA}
    host.add_draft("draft_late", "The mirror is at depot-4", "It serves apt and pip.")
    with filling(after) as refused:
        result = reclaw("accept", "--force", "draft_late", *names)
    assert (result.code, result.err, len(refused)) == (0, "", 1)
    assert waiting(reclaw) == before - names
    assert "depot-4" in reclaw("recall", "mirror depot").out


def test_a_transaction_goes_on_in_memory_when_the_kernel_refuses_its_commit(tmp_path):
    def work():
        cache = Cache(tmp_path)
        cache.set("old", "kept")
        fill_disk()
        with cache.writing():
            cache.set("new", "too")
            cache.run_many("INSERT INTO unembedded VALUES (?)", [(1,), (2,)])
        return cache.path, cache.get("old"), cache.get("new"), cache.run("SELECT * FROM unembedded")

    assert in_child(work) == (None, "kept", "too", [(1,), (2,)])
    with closing(Cache(tmp_path)) as cache:
        assert (cache.get("old"), cache.get("new")) == ("kept", None)


def test_a_cache_that_another_program_holds_is_left_to_it(tmp_path):
    with closing(Cache(tmp_path)) as cache, closing(Cache(tmp_path)) as other, other.writing():
        cache.run("PRAGMA busy_timeout = 0")
        cache.set("key", "value")
        assert (cache.path, cache.get("key"), other.get("key")) == (None, "value", None)


def test_a_failed_transaction_is_not_replayed_over_anothers_commit(tmp_path):
    class Overtaken(sqlite3.Connection):
        def execute(self, sql, parameters=()):
            if sql == "COMMIT":
                self.rollback()
                other.set("key", "newer")
                raise disk_full()
            return super().execute(sql, parameters)

    with closing(Cache(tmp_path)) as other:
        spilling = Spilling(sqlite3.connect(other.path, isolation_level=None, factory=Overtaken))
        with closing(spilling), pytest.raises(sqlite3.OperationalError), spilling.writing():
            spilling.run("INSERT OR REPLACE INTO meta VALUES ('key', 'older')")


def test_doctor_warns_of_it(host, reclaw):
    assert "cannot be written" not in reclaw("doctor").out
    host.add_draft("draft_late", "The mirror is at depot-4", "It serves apt and pip.")
    with filling():
        result = reclaw("doctor")
    assert result.code == 0 and "cannot be written" in result.out


def test_the_channels_are_still_searched(host, reclaw):
    (host.root / "openclaw.json").write_text("{}")
    write_files(host.root, Chat().say("We're going with Postgres 16 for billing.").reply("Noted."))
    reclaw("queue")
    with filling() as refused:
        result = reclaw("list", "--filter", "source:channels billing")
    assert refused and "Postgres 16" in result.out


def test_scrub_leaves_no_secret_in_a_cache_that_it_cannot_empty(host, reclaw, home, monkeypatch):
    secret, empty = "ghp_" + "a1B2c3D4e5F6" * 3, Cache.empty
    host.add_draft("draft_key", "The deploy token", f"It is {secret} for now.")
    reclaw("queue")
    (index,) = home.rglob("index.sqlite")
    with closing(Cache(index.parent)) as cache:
        cache.set("copy", secret)

    def unwritable(cache):
        cache.run("PRAGMA query_only = ON")
        empty(cache)

    monkeypatch.setattr(Cache, "empty", unwritable)
    assert reclaw("scrub", "draft_key", "--yes").code == 0
    assert [path for path in index.parent.iterdir() if secret.encode() in path.read_bytes()] == []
