import pytest

from reclaw_tui.capture.procedures.body import parse_procedure
from reclaw_tui.capture.procedures.judge import judge


@pytest.mark.parametrize(
    "steps",
    [
        "\n\n## Step 1\n\nBuild it\n\n## Step 2\n\nShip it",
        "\n\n## Step 1: Build it\n## step 2 - Ship it",
        "\n1. Build it\n2. Ship it",
        "\r\n 1) Build\r\n    it\r\n 1) Ship it\r\n",
        "\nStep 1: Build it\nStep 2: Ship it",
        " 1. Build it 2. Ship it",
        " (1) Build it (2) Ship it",
    ],
)
def test_steps_are_read_however_they_are_numbered(steps):
    procedure = parse_procedure("When you deploy kiln:" + steps)
    assert procedure.title == "When you deploy kiln:"
    assert [step.intent for step in procedure.steps] == ["Build it", "Ship it"]
    assert judge("When you deploy kiln:" + steps) == ""


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "has none"),
        ("When you connect, use port 22. Then wait for 2. Done", "has none"),
        ("When you deploy\n1. Build it", "has one"),
        ("When you deploy\n\n## Step 1\n\n## Step 2\n\nShip it", "has one"),
        ("Database restart\n1. Stop it\n2. Start it", "trigger phrase"),
        ("Restart\n1. Then stop it\n2. Start it first", "trigger phrase"),
    ],
)
def test_a_thin_procedure_fails_with_the_reason(text, reason):
    assert reason in judge(text)


def test_the_trigger_can_stand_in_the_steps():
    assert judge("Restart\n1. First stop it\n2. Then start it") == ""
