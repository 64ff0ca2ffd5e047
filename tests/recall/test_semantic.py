import hashlib
import subprocess
import sys
from contextlib import closing

import pytest

from reclaw_tui.recall.semantic import choice, installing
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.settings import load_settings
from reclaw_tui.workflows.recalling.recaller import Recaller
from tests.support.console import in_event_loop, operating
from tests.support.embeddings import serving
from tests.support.host import write_settings

DB_2 = "trc_e8c4cee2b13d"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with serving() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server


@pytest.fixture
def endpoint(host, server):
    host.add_record("trc_zep", "Zeppelin hangar", "Zeppelin hangar")
    server.configure()
    return server


def recalled(reclaw, query):
    return [item["id"] for item in reclaw("recall", query, "--json").json["matched_items"]]


def test_a_record_is_found_by_meaning_and_explain_says_so(endpoint, reclaw):
    best = reclaw("explain", "airship shed", "--json").json["ranking"][0]
    assert (best["id"], best["relevant"]) == ("trc_zep", True)
    assert best["relevance_breakdown"] == {"text": 0, "semantic": 1, "neighbours": 0}
    assert "semantic" in reclaw("explain", "airship shed").out
    assert reclaw("search", "blimp", "--json").json[0]["id"] == "trc_zep"
    assert recalled(reclaw, "bake a sourdough loaf") == []
    assert recalled(reclaw, "postgres port db-2")[0] == DB_2
    assert reclaw("recall", "postgres port db-1", "--json").json["verdict"] == "conflicting_memory"


def test_the_preview_leaves_out_what_the_hook_cannot_find_by_words(endpoint, reclaw):
    answer = reclaw("recall", "airship shed", "--json").json
    assert (answer["verdict"], answer["block"]) == ("context_found", "")
    assert "by words alone" in answer["block_notes"][0]
    assert reclaw("recall", "zeppelin hangar", "--json").json["block_notes"] == []


def test_the_plugins_ranking_sends_nothing(endpoint, reclaw):
    assert reclaw("recall", "airship shed", "--ranking", "plugin", "--json").json["verdict"] == "no_match"
    assert endpoint.texts == []


def test_asking_builds_nothing_and_can_go_by_text_alone(endpoint):
    with closing(Recaller(discover(), load_settings())) as recaller:
        list(recaller.index.follow())
        assert (recaller.answers.ask("airship shed").verdict, endpoint.texts) == ("no_match", [])
        list(recaller.answers.meaning.build())
        assert recaller.answers.ask("airship shed").verdict == "context_found"
        assert recaller.answers.ask("blimp garage", by_meaning=False).verdict == "no_match"
        assert "blimp garage" not in endpoint.texts


def test_building_resumes_and_starts_again_for_another_model(endpoint, backend, reclaw):
    next(progress for progress in backend.answers.meaning.build() if progress.total)
    status = reclaw("model", "status", "--json").json
    assert 0 < status["embedded"] < status["total"] == 36
    assert reclaw("model", "build", "--json").json["embedded"] == 36
    assert endpoint.texts.count("Zeppelin hangar") == 1
    endpoint.configure("other")
    assert reclaw("model", "status", "--json").json["embedded"] == 0
    assert recalled(reclaw, "airship shed") == ["trc_zep"]
    assert endpoint.texts.count("Zeppelin hangar") == 2


def test_vectors_follow_edits_and_an_emptied_cache(endpoint, host, backend):
    def found(query):
        backend.catch_up()
        list(backend.answers.meaning.build())
        return [match.document.id for match in backend.answers.ask(query).matched]

    assert found("airship shed") == ["trc_zep"]
    host.sql("UPDATE memory_records SET summary = 'Kite', details = 'Kite' WHERE record_id = 'trc_zep'")
    assert found("airship shed") == []
    host.add_record("trc_long", "Notes", "filler " * 300 + "zeppelin hangar")
    backend.rebuild_cache()
    assert backend.cache.run("SELECT * FROM vectors") == []
    assert found("airship shed") == ["trc_long"]


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ((401, b""), "check the key in OPENAI_API_KEY"),
        ((500, b""), "answered 500"),
        ((413, b""), "answered 413 to a single text"),
        ((200, b"<html>"), "a vector for each text"),
        ((200, b'{"data": [{"embedding": [NaN]}]}'), "a vector for each text"),
    ],
)
def test_a_failing_endpoint_leaves_text_search(endpoint, reclaw, monkeypatch, fault, said):
    monkeypatch.setenv("OPENAI_API_KEY", key := "-".join(("made", "up")))
    endpoint.fault = fault
    for command in ("recall", "search"):
        result = reclaw(command, "zeppelin hangar")
        assert (result.code, "trc_zep" in result.out, said in result.err) == (0, True, True)
    assert endpoint.authorization == f"Bearer {key}"
    assert reclaw("model", "build").code == 1


@pytest.mark.parametrize(("largest", "refused"), [(32, 0), (8, 2), (1, 5)])
def test_batches_shrink_to_what_the_endpoint_takes(endpoint, host, reclaw, largest, refused):
    endpoint.largest_batch = largest
    reclaw("model", "build")
    for number in range(16):
        host.add_record(f"trc_long{number}", "Notes", "filler " * 600 + f"kite{number}")
    endpoint.batches.clear()
    assert reclaw("model", "build", "--json").json["embedded"] == 52
    assert sum(size > largest for size in endpoint.batches) == refused
    assert recalled(reclaw, "airship shed") == ["trc_zep"]


def test_this_host_is_never_reached_through_a_proxy(endpoint, reclaw, monkeypatch):
    with serving() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert recalled(reclaw, "airship shed") == ["trc_zep"]
        assert proxy.batches == []
        write_settings("")
        endpoint.files = {"tokenizer.json": b"{}"}
        assert "checksum" in reclaw("model").err


def test_a_model_that_changes_under_its_name_is_noticed(endpoint, reclaw):
    reclaw("model", "build")
    endpoint.dimensions = 512
    assert "--afresh" in reclaw("recall", "zeppelin").err
    reclaw("model", "build", "--afresh")
    assert recalled(reclaw, "airship shed") == ["trc_zep"]


def test_nearness_proposes_a_merge_but_makes_no_duplicate(endpoint, host, open_backend):
    host.add_record("trc_air", "Airship shed", "Airship shed")
    host.add_draft("draft_blimp", "Blimp garage")
    backend = open_backend()
    before = backend.cache.run("SELECT * FROM statement_links")
    list(backend.answers.meaning.build())
    backend.catch_up()
    near = backend.queues.flagger.subjects.near(backend.stores.records.get("trc_zep"))
    assert [record.id for record in near] == ["trc_air"]
    assert backend.cache.run("SELECT * FROM statement_links") == before
    (draft,) = (item for item in backend.queues.pending.waiting("drafts") if item.id == "draft_blimp")
    assert backend.decisions.partners([draft])[1].id in ("trc_zep", "trc_air")


def test_nearness_finds_a_conflict_that_a_crowd_hid(endpoint, host, open_backend):
    def add(name, place, port):
        host.add_record(name, f"Gopher port on {place}", f"Gopher on {place} listens on port {port}.")

    add("trc_a", "moon-1", 70)
    add("trc_b", "moon-1", 71)
    backend = open_backend()
    # As when too many others are filed under their keys.
    backend.cache.run("DELETE FROM subjects")
    backend.cache.run("DELETE FROM statement_links")
    backend.queues.reread([], ["trc_a"])
    assert backend.queues.index.links.pairs(["trc_a"]) == set()
    list(backend.answers.meaning.build())
    backend.catch_up()
    assert ("trc_a", "trc_b") in [item.members for item in backend.queues.pending.waiting("conflicts")]


@in_event_loop
async def test_the_console_builds_behind_and_never_waits_for_the_endpoint(endpoint, backend):
    endpoint.answering.clear()
    async with operating(backend) as operator:
        await operator.until(lambda: endpoint.texts)
        await operator.press("5", *"/hangar", "enter")
        await operator.sees("Zeppelin hangar")
        endpoint.answering.set()
        await operator.sees("meaning")
        endpoint.answering.clear()
        await operator.press("escape", *"/blimp shed", "enter")
        await operator.sees("No match")
        endpoint.answering.set()
        await operator.sees("Zeppelin hangar")


@in_event_loop
async def test_the_console_says_how_to_turn_it_on(backend):
    async with operating(backend) as operator:
        await operator.press("5", *"/kite", "enter")
        await operator.sees("reclaw model")


def test_without_a_model_none_of_the_extra_is_imported(host):
    script = (
        "import sys\nfrom reclaw_tui.cli.main import cli\ncli(['recall', 'nginx'], standalone_mode=False)\n"
        "assert not {'numpy', 'httpx', 'onnxruntime'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_without_the_extra_it_says_what_to_install(endpoint, reclaw, monkeypatch):
    monkeypatch.setattr(choice, "find_spec", lambda name: None)
    assert ".[semantic]" in reclaw("model").err
    assert recalled(reclaw, "zeppelin") == ["trc_zep"]


def test_a_download_is_kept_only_if_it_is_whole(host, server, reclaw, monkeypatch):
    whole = {"tokenizer.json": b"{}", "onnx/model_quantized.onnx": b"weights"}
    wanted = [installing.Download(p, len(c), hashlib.sha256(c).hexdigest()) for p, c in whole.items()]
    monkeypatch.setattr(installing, "DOWNLOADS", wanted)
    assert "--read-only" in reclaw("--read-only", "model").err
    assert "answered 404" in reclaw("model").err
    server.files = {**whole, "onnx/model_quantized.onnx": b"wei"}
    assert "checksum" in reclaw("model").err
    assert list(choice.own_folder().parent.iterdir()) == []
    server.files = whole
    assert "Cannot use the model" in reclaw("model").err
    assert (choice.own_folder() / "model_quantized.onnx").read_bytes() == b"weights"
    assert "text alone" in reclaw("recall", "nginx").err
    assert reclaw("model", "remove", "--json").json["on"] is False
    assert not choice.own_folder().exists()


def test_a_folder_without_a_model_is_named(host, home, reclaw):
    assert "tokenizer.json" in reclaw("model", "--from", home).err
    write_settings('[semantic]\nmodel_dir = "~/nowhere"')
    result = reclaw("search", "nginx")
    assert (result.code, "nowhere" in result.err, "nginx" in result.out) == (0, True, True)


@pytest.mark.model
def test_the_real_model(host, home, reclaw):
    host.add_record("trc_wifi", "Guest wifi", "The guest wifi network is called Lobby")
    assert reclaw("model", "--json").json["embedded"] == 36
    moved = choice.own_folder().rename(home / "copy")
    assert reclaw("model", "--from", moved, "--json").json["on"] is True
    assert reclaw("search", "how do visitors get online", "--json").json[0]["id"] == "trc_wifi"
    assert recalled(reclaw, "postgres port db-2")[0] == DB_2
    assert reclaw("recall", "postgres port db-1", "--json").json["verdict"] == "conflicting_memory"
    for query in ("bake a sourdough loaf", "fix my bicycle", "book a table for dinner", "the of and"):
        assert recalled(reclaw, query) == []
    reclaw("remember", "Visitors can join the wireless network named Lobby.")
    reclaw("remember", "Guests get online through the Lobby wifi.")
    assert reclaw("audit").code == 0
    assert ["similar"] in [
        row["flags"] for row in reclaw("queue", "drafts", "--filter", "lobby", "--json").json
    ]
