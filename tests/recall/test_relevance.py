import pytest

from reclaw_tui.recall import dates, synonyms
from reclaw_tui.recall.index import fts
from reclaw_tui.storage.settings import Settings, settings_path
from reclaw_tui.text.word_lists import text_of
from tests.support.host import write_settings


def found(reclaw, query):
    return {row["id"]: row["relevance_breakdown"] for row in reclaw("search", query, "--json").json}


def test_a_synonym_counts_for_less_than_the_word(host, reclaw):
    host.add_record("trc_word", "Bounce the zeppelin", "Gently.")
    host.add_record("trc_synonym", "Relaunched the zeppelin", "Gently.")
    host.add_record("trc_neither", "Paint the zeppelin", "Gently.")
    rows = found(reclaw, "bounce zeppelin")
    assert rows["trc_word"]["text"] > rows["trc_synonym"]["text"] > rows["trc_neither"]["text"]
    write_settings("[recall]\nsynonyms = false")
    rows = found(reclaw, "bounce zeppelin")
    assert rows["trc_synonym"] == rows["trc_neither"]


def test_every_word_of_our_list_finds_its_group():
    for line in text_of("synonyms.txt").splitlines()[1:]:
        group = {word: fts.whole(word)[0] for word in line.split(", ")}
        for word, term in group.items():
            assert synonyms.synonyms_for(word, Settings())[term] >= set(group.values()) - {term}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_operator_adds_and_removes_synonyms(host, reclaw, encoding):
    host.add_record("trc_zep", "Zeppelin", "Moored.")
    assert found(reclaw, "huddle")
    write_settings("")
    text = "Blimp , zeppelins, air ship, # ours\r\n\r\n!huddle"
    settings_path().with_name("synonyms.txt").write_bytes(text.encode(encoding))
    assert list(found(reclaw, "blimps")) == ["trc_zep"]
    assert found(reclaw, "huddle") == found(reclaw, "air") == {}


def test_a_date_raises_a_match_but_makes_none_relevant(host, reclaw):
    host.add_record("trc_march", "Zeppelin moored", "North.", at="2024-03-05T12:00:00Z")
    host.add_record("trc_june", "Zeppelin launched", "South.", at="2024-06-05T12:00:00Z")
    for when in ("in March", "on 5 March 2024", "March 5th", "2024-03-05"):
        assert next(iter(found(reclaw, f"zeppelin {when}"))) == "trc_march", when
    assert reclaw("recall", "dinner on 5 March 2024", "--json").json["verdict"] == "no_match"


@pytest.mark.parametrize("query", ["may I restart it", "port 2024", "logs march on"])
def test_what_only_looks_like_a_date_is_none(query):
    assert dates.named_in(fts.words(query)) == {}


def test_a_neighbour_in_the_session_is_listed_but_not_recalled(host, reclaw):
    for number, text in enumerate(("Where is the zeppelin?", "Up north.", "Lunch.", "Tea.")):
        host.add_record(f"trc_turn{number}", text, text)
    host.sql("UPDATE memory_records SET session_id = 'talk' WHERE record_id LIKE 'trc_turn%'")
    assert list(found(reclaw, "zeppelin")) == ["trc_turn0", "trc_turn1", "trc_turn2"]
    assert len(reclaw("recall", "zeppelin", "--json").json["matched_items"]) == 1


def test_the_default_limit_is_a_setting(host, reclaw):
    write_settings("[omegaclaw]\nmaxRecallItems = 1")
    assert len(found(reclaw, "postgres")) == 1
    write_settings("[omegaclaw]\nmaxRecallItems = 0")
    assert "maxRecallItems" in reclaw("search", "postgres").err
