"""What is wrong with a procedure that is about to be followed."""

from reclaw_tui.review.judging.flagging import Concern, Flagger


def procedure_concerns(flagger: Flagger, body: str) -> list[Concern]:
    from reclaw_tui.capture.procedures.judge import judge

    reason = "" if "thin" in flagger.rules.off else judge(body)
    return [*flagger.of_text(body), *([Concern("thin", reason)] if reason else [])]
