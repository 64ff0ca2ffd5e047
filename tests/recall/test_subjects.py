import pytest

from tests.support.host import DOCKER_NEW, PORT_NEW


@pytest.mark.parametrize(
    ("query", "other"),
    [
        ("what port does Vault listen on", "vault"),
        ("WHAT PORT DOES VAULT LISTEN ON", "vault"),
        ("which port does redis listen on", "redis"),
        ("mysql port on db-1", "mysql"),
        ("postgres port on db-9", "db-9"),
        ("apache returns 502 for report exports", "apache"),
        ("podman builds fill the disk on ci-1", "podman"),
        ("rotate the mail TLS certificate", "mail"),
        ("Телефон не запускается после обновления", "телефон"),
    ],
)
def test_another_subject_is_no_match_and_explain_names_it(host, reclaw, query, other):
    out = reclaw("explain", query).out
    assert out.startswith("no_match") and f"(not about {other})" in out


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("which port does the database listen on", PORT_NEW),
        ("what port does pg listen on for db-1", PORT_NEW),
        ("Does postgres on db-1 listen on 7000?", PORT_NEW),
        ("docker builds fill the disk on ci-7", DOCKER_NEW),
        ("users are logged out at peak time", "trc_2f1923f153a1"),
        ("what do you remember about filebeat", "trc_019c309b57e0"),
    ],
)
def test_other_words_for_the_same_subject_still_match(host, reclaw, query, first):
    assert reclaw("recall", query, "--json").json["matched_items"][0]["id"] == first


def test_search_still_lists_it_and_the_plugins_ranking_still_answers(host, reclaw):
    query = "what port does Vault listen on"
    assert PORT_NEW in reclaw("search", query).out
    assert reclaw("recall", query, "--ranking", "plugin", "--json").json["verdict"] == "context_found"


def test_an_old_record_is_found_by_a_long_prompt_that_names_its_subject(host, reclaw):
    host.add_record("trc_zep", "Zeppelin hangar keys are with the porter", "", at="2020-01-01T00:00:00Z")
    prompt = "Painters arrive with ladders, buckets and sandwiches; who lets them into the zeppelin hangar?"
    assert "trc_zep" in reclaw("recall", prompt, "--block").out
