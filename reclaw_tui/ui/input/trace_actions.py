"""From a wrong answer to the fix: blame, transcripts, recalls, and asking again."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from reclaw_tui.model.detail import Block
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import MEMORY, Item, Progress
from reclaw_tui.model.logs.traces import LogPosition, NamedSession, Recall
from reclaw_tui.review.tracing.blame import Blame, blame, blamed, transcript_of
from reclaw_tui.review.tracing.own_log import OwnLog
from reclaw_tui.review.tracing.suspects import given_in, recall_named
from reclaw_tui.text.phrases import counted
from reclaw_tui.text.safe import collapse, opening
from reclaw_tui.ui.dialogs.base import Then
from reclaw_tui.ui.dialogs.blame import BlameDialog, Choice
from reclaw_tui.ui.dialogs.reading import Reading
from reclaw_tui.ui.dialogs.recalls import RecallsDialog
from reclaw_tui.ui.input.decision_actions import DecisionActions, Stage
from reclaw_tui.ui.state.console_state import ConsoleState
from reclaw_tui.ui.state.pane import ANSWER
from reclaw_tui.workflows.tracing.asking_again import asked_again
from reclaw_tui.workflows.tracing.finding import recalls_matching
from reclaw_tui.workflows.tracing.restoring import restoring
from reclaw_tui.workflows.tracing.wording import transcript_blocks

_LONGEST_ANSWER = 2000
_TITLES_SHOWN = 12


class TraceActions:
    def __init__(self, state: ConsoleState, stage: Stage, deciding: DecisionActions) -> None:
        self._state, self._backend, self._stage, self._deciding = state, state.backend, stage, deciding

    async def _once_read(self, work: Callable[[], object], then: Then) -> None:
        """Transcripts may be long, so all of it is done in the background."""

        def steps() -> Iterator[Progress]:
            work()
            yield from ()

        backend = self._backend
        reading = chain(backend.read_logs(), backend.in_turns(steps()))
        await self._stage.run_briefly(Progress("reading the transcripts", 0), reading, then)

    def _row(self) -> Item:
        if (item := self._state.pane.current) is None or item.kind == ANSWER:
            raise Refused("There is no entry here.")
        if item.branch and len(item.branch.items) != 1:
            raise Refused("This row stands for several entries. Go down to one of them.")
        return item.branch.items[0] if item.branch else item

    async def blame(self) -> None:
        row, found = self._row(), list[Blame]()

        async def show() -> None:
            if not any(one.versions for one in found):
                raise Refused("This row stands for no memory that is still known.")
            await self._stage.open_dialog(BlameDialog(found, self._state.keymap, self._read, self._restore))

        await self._once_read(
            lambda: found.extend(blame(self._backend, i) for i in blamed(self._backend, row)), show
        )

    async def _read(self, choice: Choice) -> None:
        dialog, place, recall = self._stage.dialog, choice.place, choice.recall
        assert isinstance(dialog, BlameDialog)
        with self._backend.lock:
            if recall and (not recall.session or recall.place.source == OwnLog.name):
                place = transcript_of(self._backend, NamedSession(recall.session, "", recall.at))
        if place is None:
            dialog.refusal = "No transcript of that is on this host."
        else:
            await self._show(place, lambda: self._stage.open_dialog(dialog.again()))

    async def _show(self, place: LogPosition, back: Then | None = None) -> None:
        with self._backend.lock:
            blocks = transcript_blocks(self._backend, self._backend.traces.lines(place), place.position)
        if not blocks:
            raise Refused("That transcript is gone, or cannot be read.")
        await self._stage.open_dialog(Reading("Transcript", blocks, centre_on=">", back=back, wide=True))

    async def _restore(self, choice: Choice) -> None:
        dialog = self._stage.dialog
        assert isinstance(dialog, BlameDialog)
        try:
            if self._backend.read_only:
                raise Refused("Nothing can be changed with --read-only.")
            job = restoring(self._backend, choice.blame.item, choice.blame.versions, choice.number)
        except Refused as error:
            dialog.refusal = str(error)
            return
        await dialog.close()

        async def again() -> None:
            job = restoring(self._backend, choice.blame.item, choice.blame.versions, choice.number)
            await self._deciding.carry_out(job, again)

        await self._deciding.carry_out(job, again)

    async def transcript(self) -> None:
        row, places = self._row(), list[LogPosition]()

        def find() -> None:
            for item in blamed(self._backend, row)[-1:]:
                origin = None if item.line else self._backend.kinds[item.kind].origin(item)
                versions = [] if origin else blame(self._backend, item).versions[::-1]
                found = (origin and transcript_of(self._backend, origin), *(one.place for one in versions))
                places.extend(filter(None, found))

        async def show() -> None:
            if not places:
                raise Refused("No transcript on this host is known to be behind this row.")
            await self._show(places[0])

        await self._once_read(find, show)

    async def recalls(self) -> None:
        backend, every = self._backend, list[Recall]()

        def titles(recall: Recall) -> list[str]:
            with backend.lock:
                return [
                    one.item.title
                    for one in given_in(backend.context, recall._replace(ids=recall.ids[:_TITLES_SHOWN]))
                ]

        async def show() -> None:
            await self._stage.open_dialog(
                RecallsDialog(partial(recalls_matching, backend, among=every), titles, self._list)
            )

        await self._once_read(lambda: every.extend(backend.traces.recalls()), show)

    async def pasted(self, answer: str) -> None:
        await self._once_read(lambda: None, partial(self._list, answer, None))

    async def _list(self, answer: str, recall: Recall | None) -> None:
        state, said = self._state, collapse(opening(answer, _LONGEST_ANSWER).replace('"', " "))
        terms = (f"recall:{recall.id}" if recall else "", f'answer:"{said}"' if said else "")
        state.go_to(MEMORY)
        state.set_filter(" ".join(filter(None, terms)))
        key, count = state.keymap.key, len(state.pane.rows)
        advice = f" {key('blame')} shows who wrote one, and {key('ask_again')} asks again once it is fixed."
        found = f"{counted(count, 'entry')}, the likeliest first.{advice}"
        state.say(found if count else "No memory matches that answer.", "" if count else "warning")

    async def ask_again(self) -> None:
        state, backend = self._state, self._backend
        names = [*state.last_decided, *([state.pane.current.id] if state.pane.current else ())]
        blocks: list[Block] = []

        def ask() -> None:
            named, latest = (
                state.pane.query.recall,
                (one for name in names for one in backend.traces.recalls(item=name)),
            )
            if not (recall := recall_named(backend.traces, named) if named else next(latest, None)):
                raise Refused("No record shows a prompt for which this was given.")
            blocks.extend(asked_again(backend, recall))

        await self._once_read(ask, lambda: self._stage.open_dialog(Reading("Asked again", blocks, wide=True)))
