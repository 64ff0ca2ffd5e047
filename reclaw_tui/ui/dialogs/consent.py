"""Asking, once, whether reclaw may do what a decision needs."""

from functools import partial

from reclaw_tui.model.detail import Line, section
from reclaw_tui.model.errors import NeedsConsent
from reclaw_tui.ui.dialogs.base import Then
from reclaw_tui.ui.dialogs.reading import Confirmation
from reclaw_tui.ui.state.console_state import ConsoleState


def consent_dialog(
    state: ConsoleState, question: NeedsConsent, again: Then, anyway: bool = False
) -> Confirmation:
    """Cancelling keeps no answer, so the question comes back. `anyway` goes on after a refusal."""

    async def answer(allowed: bool) -> None:
        state.backend.answer(question, allowed)
        if allowed or anyway:
            await again()
        else:
            state.say(f"Such files are left alone. To change that, set {question.setting}.", "warning")

    kept = Line(f"Your answer is kept as the setting {question.setting}.", tone="muted")
    return Confirmation(
        f"May reclaw change {question.path}?",
        [*section("", question.question), *section("", kept)],
        y=("allow", partial(answer, True)),
        N=("never", partial(answer, False)),
    )
