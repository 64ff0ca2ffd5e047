import pytest

from reclaw_tui.review.deciding.outcome import Done, Outcome


@pytest.mark.parametrize(
    ("action", "title", "said"),
    [
        ("accept", "Drain it", 'Accepted "Drain it". Noted.'),
        ("accept", "Drain it.", 'Accepted "Drain it." Noted.'),
        ("undo", "Drain it?", 'Undid: accepted "Drain it?" Noted.'),
    ],
)
def test_a_sentence_ends_once(action, title, said):
    assert Outcome(action, [Done("draft_1", "accept", title, (), "Noted.")]).summary == said
