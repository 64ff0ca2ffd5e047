"""Making the missing vectors before a command searches."""

from reclaw_tui.cli.output import tell, with_progress
from reclaw_tui.model.errors import ReclawError
from reclaw_tui.recall.answers import Answers

# A few seconds' work.
_MOST_UNASKED = 1000


def top_up(answers: Answers, ranking: str | None) -> None:
    """A few are made at once. Many are left for the console or `reclaw model build`."""
    meaning = answers.meaning
    if (ranking or answers.ranking) == "plugin" or not meaning.is_on:
        return
    try:
        if (missing := meaning.missing()) > _MOST_UNASKED:
            tell(f"{missing:,} records are not yet searched by meaning. Run `reclaw model build`.")
        elif missing:
            with_progress(meaning.build())
    except ReclawError as error:
        meaning.fail(error)
