"""How the screen is shared, sorted and coloured, and the overview."""

import re

import pytest

from reclaw_tui.model.items import WAITING_PANES, Item
from reclaw_tui.review.finding.query import Query
from reclaw_tui.ui.input.actions import OVERVIEW, PANES
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render import chrome
from reclaw_tui.ui.render.row_text import columns_for
from reclaw_tui.ui.render.themes import TERMINAL, THEMES, theme_named
from tests.support import host as sample
from tests.support.agents import HermesHome
from tests.support.console import in_event_loop, operating

_ROW = re.compile(r"^│[> ] +(?:\d+[a-z]+|now) ", re.MULTILINE)


def rows_in(operator):
    return len(_ROW.findall(operator.screen))


@in_event_loop
async def test_a_small_terminal_shows_ten_rows_and_either_side_zooms(backend):
    async with operating(backend, (80, 24)) as operator:
        for _ in range(12):
            assert rows_in(operator) >= 10
            await operator.press("j")
        await operator.press("g", "-")
        assert (rows_in(operator), sample.DRAIN in operator.screen) == (14, False)
        await operator.press("+")
        assert (rows_in(operator), sample.DRAIN in operator.screen) == (0, True)
        await operator.press("+")
        assert rows_in(operator) >= 10


@in_event_loop
async def test_a_draft_and_a_conflict_are_said_once(host, ws, open_backend):
    host.add_draft(
        "draft_once", "Quokka feeding", "They are fed at dusk by the keeper.", "2099-01-01T00:00:00Z"
    )
    ws.reviewed("## Wiki\n- The wiki runs on Debian 11.\n- The wiki runs on Debian 13.\n")
    async with operating(open_backend()) as operator:
        await operator.press("1", "g")
        assert [operator.screen.count(text) for text in ("Quokka feeding", "fed at dusk")] == [1, 1]
        await operator.press("3", *"/debian", "enter", "+")
        assert [operator.screen.count(f"runs on Debian {n}") for n in (11, 13)] == [1, 1]


@pytest.mark.sampled
@pytest.mark.parametrize("keys", ["e", "c", "R", "z", "4e", "3m"])
@in_event_loop
async def test_a_form_fits_the_smallest_terminal(backend, keys):
    async with operating(backend, (40, 12)) as operator:
        await operator.press(*keys)
        dialog, whole = operator.controller.dialog, operator.app.screen.region
        assert all(
            whole.contains_region(part.region) for part in (dialog, dialog.hints, dialog.field or dialog)
        )
        assert dialog.hints.region.area and (dialog.field or dialog).region.area


@in_event_loop
async def test_the_sort_key_goes_round_the_orders(backend):
    async with operating(backend) as operator:
        newest = [item.id for item in operator.state.pane.rows]
        await operator.press(",")
        created = [item.created for item in operator.state.pane.rows]
        assert "sort: oldest" in operator.screen and created == sorted(created)
        await operator.press(",")
        assert "sort: flags" in operator.screen and operator.state.pane.rows[0].flags
        while "sort:" in operator.screen:
            await operator.press(",")
        assert [item.id for item in operator.state.pane.rows] == newest


@in_event_loop
async def test_each_operator_of_a_shared_login_is_named_and_undoes_their_own(host, backend):
    async with operating(backend) as operator:
        await operator.press("d")
        assert "1 deferred" in operator.screen
        await operator.press("@", *"night", "enter", "u")
        assert "nothing of night's to undo" in operator.message
        await operator.press("r", "j")
        assert "night@ops-1" in operator.screen
    assert backend.journal.history.steps()[0].actor == "night"


@in_event_loop
async def test_enter_in_the_overview_goes_to_an_agents_rows(home, host, open_backend):
    HermesHome(home / ".hermes").remember("The rack is in Leeds.")
    async with operating(open_backend()) as operator:
        await operator.press("7", "G")
        assert re.search(r"> hermes +1 +1 .* 1%", operator.screen)
        await operator.press("enter")
        assert {(row.pane, row.agent) for row in operator.state.pane.rows} == {("changes", "hermes")}


@in_event_loop
async def test_it_opens_on_the_overview_when_nothing_waits(home, agents, open_backend):
    HermesHome(home / ".hermes").remember("The rack is in Leeds.")
    agents.keep_all()
    async with operating(backend := open_backend()) as operator:
        await operator.sees("[7 Overview]")
        await operator.press("enter")
        assert backend.items("changes", Query()) == [] and "The rack is in Leeds." in operator.screen


@pytest.mark.parametrize(
    ("name", "colours", "variables", "theme"),
    [
        ("auto", "truecolor", {}, THEMES["dark"]),
        ("auto", "256", {"COLORFGBG": "0;15"}, THEMES["light"]),
        ("light", "truecolor", {}, THEMES["light"]),
        ("dark", "standard", {}, TERMINAL),
        ("dark", "truecolor", {"NO_COLOR": "1"}, TERMINAL),
    ],
)
def test_the_theme_follows_the_terminal(monkeypatch, name, colours, variables, theme):
    for variable in ("NO_COLOR", "COLORFGBG"):
        monkeypatch.delenv(variable, raising=False)
    for variable, value in variables.items():
        monkeypatch.setenv(variable, value)
    assert theme_named(name, colours) is theme and theme.keys() == TERMINAL.keys()


@pytest.mark.parametrize("width", [38, 58, 78, 138])
def test_no_tab_is_cut_to_a_stub(width):
    counts = dict.fromkeys(WAITING_PANES, 1234)
    for active in (*PANES, OVERVIEW):
        tabs = chrome.tabs(Keymap({}), counts, 56, active, width)
        assert (
            sum(tab.cell_len for tab in tabs.values()) <= width and active.capitalize() in tabs[active].plain
        )
        assert all(pane.capitalize() in tab.plain or tab.plain in "<>" for pane, tab in tabs.items())


def test_a_column_is_dropped_before_its_names_are_cut():
    items = [
        Item(
            f"k{n}", "", "note", "memory", "A fact.", "accepted", 0.0, agent=agent, project=f"/srv/{project}"
        )
        for n, (agent, project) in enumerate(
            [("claude-code", "harbour-timetables"), ("hermes", "kiln-firing-schedule")]
        )
    ]
    wide, narrow = columns_for(items, 138), columns_for(items, 78)
    assert (wide.agent, wide.project) == (len("claude-code"), len("kiln-firing-schedule"))
    assert (narrow.agent, narrow.project) == (len("claude-code"), 0)
