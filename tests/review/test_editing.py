import pytest

from reclaw_tui.capture.procedures.step_text import steps_as_text, steps_from_text
from reclaw_tui.capture.procedures.union import union_of_procedures
from reclaw_tui.model.errors import UsageError
from reclaw_tui.model.forms import Field, Form
from reclaw_tui.model.memories import Procedure, Step
from reclaw_tui.review.finding.lookup import find
from reclaw_tui.workflows.editor import as_document, from_document
from tests.support import host as sample

FORM = Form(
    "Edit", "save", (Field("Summary", "a \x1b[0m"), Field("Details", "=== Summary ===\n\\=== x\n# kept"))
)


def test_an_untouched_document_changes_nothing():
    document = as_document(FORM, {})
    assert "\x1b" not in document
    assert from_document(FORM, document.replace("\n", "\r\n")) == {}


def test_text_that_looks_like_a_heading_stays_text():
    edited = from_document(FORM, as_document(FORM, {}) + "more")
    assert edited == {"Details": "=== Summary ===\n\\=== x\n# kept\nmore"}


def test_an_emptied_document_cancels_and_a_mangled_one_is_named():
    assert from_document(FORM, "# only a comment\n") is None
    with pytest.raises(UsageError, match="Line 1: there is no field Title"):
        from_document(FORM, "=== Title ===\nx")


def test_steps_survive_being_text():
    steps = (Step("1. Twice numbered", "http", "GET /a", "200"), Step("$ not a command", optional=True))
    assert steps_from_text(steps_as_text(steps)) == steps


def test_a_union_of_steps_keeps_order_and_differences():
    def procedure(*intents):
        return Procedure("t", tuple(map(Step, intents)))

    first = procedure("Stop the writer", "Restart db-1", "Check the lag")
    second = procedure("Page the owner", "Stop the writer", "Restart db-2", "Never check the lag")
    assert [step.intent for step in union_of_procedures([first, second]).steps] == [
        *(
            "Page the owner",
            "Stop the writer",
            "Restart db-1",
            "Check the lag",
            "Restart db-2",
            "Never check the lag",
        )
    ]


def test_editing_a_procedure_keeps_its_header_and_attributes(host, backend):
    path = host.memory_path(sample.MINED_DEPLOY)
    before = path.read_text()
    backend.decisions.edit(
        find(backend, sample.MINED_DEPLOY), {"Steps": "Push\n  $ make push\n  = a digest\n- Roll\n?"}
    )
    steps = "## Step 1\n\nPush\n\n- Tool: `shell` — make push\n\n- Expected: a digest\n\n"
    steps += "## Step 2\n\nRoll\n\n- Optional: true"
    assert f"{steps}\n\n{before.splitlines()[-1]}\n" in path.read_text()
    assert "status: pending_review" in path.read_text()


def test_editing_a_goal_retitles_the_linked_records(host, backend):
    backend.decisions.edit(find(backend, sample.TAKEN_KEY), {"Goal": "Wiki rollback"})
    draft = host.draft(sample.TAKEN_KEY)
    assert draft["session_summary"]["summary_text"].startswith("Goal: Wiki rollback\n")
    assert draft["linked_records"][0]["summary"] == "Wiki rollback decision"


def test_merged_procedures_keep_what_stands_under_each_title():
    steps = (Step(intent="Restart db-1"),)
    first, second = Procedure("Restart it", steps), Procedure("Bounce it\nNever during the backup.", steps)
    assert "Never during the backup." in union_of_procedures([first, second]).title
