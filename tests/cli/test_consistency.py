"""The same thing has the same name and shape in every command."""

import json

import pytest

from tests.support import host as sample


def test_show_names_a_record_as_export_does(host, reclaw):
    lines = map(json.loads, reclaw("export").out.splitlines())
    (row,) = (line["data"] for line in lines if line["data"].get("record_id") == sample.PORT_OLD)
    shown = reclaw("show", sample.PORT_OLD, "--json").json["content"]
    (pair,) = reclaw("resolve", "--left", sample.PORT_OLD, "--right", sample.PORT_NEW, "--json").json
    assert shown == pair["older"]
    assert shown.keys() ^ row.keys() == {"id", "record_id"}


def test_show_names_a_summary_as_sessions_does(host, reclaw):
    (listed,) = (one for one in reclaw("sessions", "--json").json if one["id"] == sample.GRAFANA)
    shown = reclaw("show", sample.GRAFANA, "--json").json
    assert {"id": sample.GRAFANA, "status": "pending", **shown["content"]} == listed
    assert "trust_class" in shown["linked_records"][0]


def test_every_listed_item_can_be_shown(host, reclaw):
    rows = [*reclaw("queue", "--json").json, *reclaw("list", "--json").json]
    for row in {(row["kind"], row["pane"]): row for row in rows}.values():
        assert row.keys() < reclaw("show", row["id"], "--json").json.keys()


@pytest.mark.parametrize(
    ("group", "member"),
    [("session", "close"), ("backboard", "stats"), ("patterns", "list"), ("procedural", "mine")],
)
def test_an_unknown_command_of_a_group_lists_those_that_there_are(reclaw, group, member):
    result = reclaw(group, "nope")
    assert result.code == 2
    assert member in result.err


def test_the_path_of_the_settings_is_json_when_asked(reclaw):
    assert reclaw("config", "--path", "--json").json == {"path": reclaw("config", "--path").out.strip()}


def test_an_empty_json_queue_still_says_that_no_store_was_found(reclaw):
    result = reclaw("queue", "--json")
    assert (result.code, result.json) == (0, [])
    assert "No store was found" in result.err
