"""Stats, patterns and recall, against what Remnic itself says of the sample."""

import json

import pytest

from tests.benchmarks.accuracy.bench_procedures import score_prompts
from tests.support import remnic
from tests.support.host import NOW, write_settings
from tests.support.remnic import EXPECTED, STEPS, add_memory, configure, header_of


def as_on_the_sample_host(result, host):
    return json.loads(result.out.replace(str(host.root), "/home/ops/.openclaw"))


def test_stats_equal_remnics(host, reclaw):
    assert (
        reclaw("procedural", "stats", "--format", "json").out
        == json.dumps(EXPECTED["stats"], indent=2) + "\n"
    )
    text = reclaw("procedural", "stats", "--memory-dir", host.memory).out
    for line in ("autoPromoteEnabled:      false", "pending_review:  5", "minerSourced:     4"):
        assert f"\n    {line}\n" in text
    assert "other" not in text


def test_stats_of_a_namespace(host, reclaw):
    add_memory(host, "p", "x", "namespaces/ns-7465616d/procedures/d/p.md", "procedure", status="forgotten")
    counts = reclaw("procedural", "stats", "--namespace", "team", "--json").json["counts"]
    assert (counts["total"], counts["other"]) == (1, 1)


def test_patterns_equal_remnics(host, reclaw):
    listed, explained = (
        reclaw("patterns", "list", "--json"),
        reclaw("patterns", "explain", remnic.PATTERN, "--json"),
    )
    assert as_on_the_sample_host(listed, host) == EXPECTED["patterns_list"]
    assert as_on_the_sample_host(explained, host) == EXPECTED["patterns_explain"]
    assert "| 4 | preference |" in reclaw("patterns", "list", "--format", "markdown").out
    assert "preference-1794398362519-o0jy  superseded" in reclaw("patterns", "explain", remnic.PATTERN).out
    for narrowing, counts in {
        ("--limit", 1): [4],
        ("--category", "fact,rule"): [3],
        ("--since", "2026-11-26T11:59:15.428Z"): [4, 3],
        ("--since", "2026-11-27"): [],
    }.items():
        rows = reclaw("patterns", "list", *narrowing, "--json").json["rows"]
        assert [row["reinforcementCount"] for row in rows] == counts
    assert [reclaw("patterns", "explain", name).code for name in ("nothing", remnic.OLDER)] == [1, 1]


def test_bad_values_list_the_valid_ones(host, reclaw):
    for command, valid in {
        "patterns list --format xml": "markdown",
        "patterns list --limit 0": "x>=1",
        "patterns list --category ,": "preference",
        "patterns list --since 2026-02-30": "ISO 8601",
        "procedural stats --namespace ../x": "default",
        "procedural dig": "mine",
    }.items():
        result = reclaw(*command.split())
        assert (result.code, valid in result.err) == (2, True), command


def test_reinforcing_folds_only_what_is_the_same_and_can_be_undone(host, reclaw):
    start = "Deploys are announced. " * 10
    for number, text in enumerate(
        ("Backups run  at night.", "backups run at night.", "Backups run at night.")
    ):
        expiry = {"expiresAt": "2026-12-30T00:00:00.000Z"} if number == 2 else {}
        add_memory(host, f"same-{number}", text, **expiry)
        add_memory(host, f"long-{number}", f"{start}Use port {number}.")
        add_memory(host, f"flag-{number}", f"Copy with cp -{'rRr'[number]}")
        add_memory(host, f"about-{number}", "It listens on port 80.", entityRef=f"host-{number}")
        add_memory(host, f"removed-{number}", "[content removed: unsafe memory text]")
    before = host.state()
    (planned,) = reclaw("patterns", "reinforce", "--dry-run", "--json").json["planned"]
    assert (planned["id"], planned["supersedes"], host.state()) == ("same-2", ["same-0", "same-1"], before)
    assert reclaw("patterns", "reinforce").code == 0
    header = header_of(host.memory_path("same-2"))
    assert (header["reinforcement_count"], header["last_reinforced_at"]) == ("3", NOW)
    assert "expiresAt" not in header
    assert len(reclaw("patterns", "explain", "same-2", "--json").json["clusterMembers"]) == 2
    assert reclaw("patterns", "reinforce", "--json").json["done"] == []
    reclaw("undo")
    assert host.state() == before


def test_recall_equals_remnics(host, reclaw):
    for case in EXPECTED["recall"]:
        found = reclaw("procedural", "recall", case["prompt"], "--ranking", "plugin", "--json").json
        assert {key: found[key] for key in case} == case
        ours = reclaw("procedural", "recall", case["prompt"], "--json").json
        assert ours["task_initiation"] == case["task_initiation"]


def test_a_shared_verb_is_no_match_unless_the_plugins_ranking_is_set(host, reclaw):
    assert reclaw("procedural", "recall", "fix the login bug").out == ""
    assert reclaw("procedural", "recall", "deploy the wiki").out == ""
    block = reclaw("procedural", "recall", "deploy the gateway").out
    assert block.startswith(f"## Relevant procedures\n\n### {remnic.GATEWAY} (match ")
    assert "2. Restart the gateway: `openclaw gateway restart`" in block
    write_settings('[recall]\nranking = "plugin"')
    assert remnic.GATEWAY in reclaw("procedural", "recall", "fix the login bug").out


@pytest.mark.parametrize("ranking", ["reclaw", "plugin"])
def test_only_active_procedures_are_recalled_and_only_so_many(host, reclaw, ranking):
    def recalled():
        found = reclaw("procedural", "recall", "publish kiln", "--ranking", ranking, "--json").json
        return [name for name in found["procedure_ids"] if name != remnic.GATEWAY]

    inactive = (
        {"status": "forgotten"},
        {"status": "banana"},
        {"archivedAt": NOW},
        {"status": "pending_review"},
    )
    for number, header in enumerate(inactive):
        add_memory(host, f"no-{number}", f"When you publish kiln{STEPS}", category="procedure", **header)
    assert recalled() == []
    for name in "abc":
        add_memory(host, name, f"When you publish kiln{STEPS}", category="procedure")
    assert recalled() == ["a", "b"]
    configure(host, procedural={"enabled": "off"})
    assert recalled() == []


def test_our_recall_is_ahead_on_the_labelled_prompts():
    ours, theirs = score_prompts("development", "reclaw"), score_prompts("development", "plugin")
    assert all(own > max(other, 0.9) for own, other in zip(ours[:3], theirs[:3], strict=True))


@pytest.mark.parametrize(
    ("key", "given", "read"),
    [
        ("enabled", " No ", False),
        ("minOccurrences", "4.9", 4),
        ("minOccurrences", -1, 0),
        ("minOccurrences", "many", 3),
        ("successFloor", 1.5, 0.75),
        ("autoPromoteOccurrences", -3, 0),
        ("autoPromoteOccurrences", 0.5, 1),
        ("autoPromoteEnabled", "maybe", False),
        ("lookbackDays", 1e9, 3650),
        ("recallMaxProcedures", 0, 1),
    ],
)
def test_settings_are_read_by_remnics_rules(host, reclaw, key, given, read):
    configure(host, procedural={key: given})
    assert reclaw("procedural", "stats", "--json").json["config"][key] == read


def test_our_settings_win_over_remnics(host, reclaw):
    configure(host, memoryOsPreset="conservative", procedural={"lookbackDays": 5, "minOccurrences": 5})
    write_settings('[procedural]\nlookbackDays = "30"')
    config = reclaw("procedural", "stats", "--json").json["config"]
    assert (config["enabled"], config["lookbackDays"], config["minOccurrences"]) == (False, 30, 5)


@pytest.mark.parametrize("procedural", [False, None, {"enabled": 0}])
def test_a_bad_setting_is_named_and_review_still_works(host, reclaw, procedural):
    configure(host, procedural=procedural)
    result = reclaw("procedural", "mine")
    assert (result.code, "Remnic's setting procedural" in result.err) == (1, True)
    assert reclaw("reject", remnic.PARTIAL).code == 0
