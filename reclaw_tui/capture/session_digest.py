"""What is worth keeping of a session, gathered a turn at a time so that its length does not matter."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo

from reclaw_tui.capture import keywords, shell
from reclaw_tui.capture.dating import SAID, dated, stamp_at
from reclaw_tui.capture.quotations import outside_quotations, own_words, split_around_quotations
from reclaw_tui.model import limits
from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.logs.conversations import AGENT, AUTOMATION, PERSON, TOOL, Turn
from reclaw_tui.text.chat.wrappers import is_automated, unwrap
from reclaw_tui.text.dates import without_stamps
from reclaw_tui.text.safe import opening, shorten, well_formed
from reclaw_tui.text.secrets.finding import redact

_READ_OF_A_TURN = 6000
_MOST_LISTED = 24
_MOST_STATEMENTS = 3
_EXCERPT = 600
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)\s+|(?<=[。！？])")
_PLEASANTRY = (
    r"(?i)(?:(?:hi|hello|hey|good (?:morning|afternoon|evening)|there|thanks|thank you|ok|okay|yes|no|sure"
    r"|please|great|good|noted|got it|on it|understood|you['’]re welcome|that is recorded|new session started"
    r"|are you there|ping)\b\W*)+|/\w+|\W*"
)
_INTENTION = r"(?i)(?:let me|i['’]ll|i will|i['’]m going to|checking|looking)\b"


@dataclass
class Gist:
    extra: Sequence[re.Pattern[str]] = ()
    zone: tzinfo | None = None
    # The session's first and last time, for a turn that has none of its own.
    period: tuple[str, ...] = ()
    goal: str = ""
    # A statement that the work is done; failing that, the start of the agent's last answer.
    result: str = ""
    answer: str = ""
    cause: str = ""
    fix: str = ""
    excerpt: str = ""
    started_at: str = ""
    ended_at: str = ""
    decisions: list[str] = field(default_factory=list)
    blockers: list[str] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    tools: list[str] = field(default_factory=list)
    _answering_automation: bool = False
    _agent_concluded: bool = False

    def clean(self, text: str) -> str:
        """Redacted before it is cut, since half a secret is no longer recognised."""
        return redact(well_formed(opening(text, limits.LONGEST_EXAMINED)), self.extra)[:_READ_OF_A_TURN]

    def hear(self, turn: Turn) -> None:
        turn = turn._replace(text=opening(turn.text, limits.LONGEST_EXAMINED))
        if turn.speaker == TOOL:
            # Older histories record the command in place of its output.
            if not self._answering_automation and "\n" not in turn.text and shell.is_command(turn.text):
                self.note_commands([shell.without_prompt(turn.text)])
            return
        if turn.speaker != AGENT:
            self._answering_automation = turn.speaker == AUTOMATION or is_automated(turn.text)
        # The answer to a heartbeat is no part of what a person asked for.
        if self._answering_automation or (turn.speaker == AGENT and is_automated(turn.text[:200])):
            return
        self.started_at, self.ended_at = self.started_at or turn.at, turn.at or self.ended_at
        text = self.clean(unwrap(turn.text))
        self.note_commands((*turn.commands, *shell.commands_in(text)))
        _keep(self.tools, map(self.clean, turn.tools), _MOST_LISTED)
        _keep(self.files, shell.files_in(text), _MOST_LISTED)
        mark = stamp_at(SAID, self.zone, *map(parse_time, (turn.at,) if turn.at else self.period))
        sentences = [dated(said, mark) for said in _sentences(text) if not re.fullmatch(_PLEASANTRY, said)]
        if sentences and len(self.excerpt) < _EXCERPT:
            self.excerpt = shorten(f"{self.excerpt} {text}", _EXCERPT)
        opens = turn.speaker == PERSON and not self.goal
        if opens:
            self.goal = _leading(sentences, 180)
        if turn.speaker == PERSON:
            # What a person pastes or forwards is not their decision.
            own = set(_sentences(own_words(text)))
            own_starts = tuple(said for said in own if said.endswith(":"))
            sentences = [
                said for said in sentences if without_stamps(said) in own or said.startswith(own_starts)
            ]
        self._weigh(sentences, turn.speaker, opens)

    def note_commands(self, commands: Iterable[str]) -> None:
        for command in (shorten(self.clean(command), 400) for command in commands):
            _keep(self.commands, [command], _MOST_LISTED)
            _keep(self.tools, [shell.program_of(command)], _MOST_LISTED)
            _keep(self.files, shell.files_in(command), _MOST_LISTED)

    def _weigh(self, sentences: list[str], speaker: str, opens: bool) -> None:
        results, plain = [], []
        for sentence in sentences:
            said = without_stamps(outside_quotations(sentence))
            if keywords.states_decision(said):
                _keep(self.decisions, [sentence], _MOST_STATEMENTS)
            elif opens:
                # "The deploy is stuck" is what the session is about, not what holds it up.
                continue
            elif keywords.states_unblocking(said):
                del self.blockers[-1:]
            elif keywords.states_blocker(said):
                _keep(self.blockers, [sentence], _MOST_STATEMENTS)
            elif keywords.states_outcome(said):
                results.append(sentence)
            elif not sentence.endswith(("?", ":")) and not re.match(_INTENTION, sentence):
                plain.append(sentence)
            if speaker == AGENT and keywords.states_cause(said) and not keywords.states_decision(said):
                self.cause = sentence
            if keywords.states_fix(said):
                self.fix = sentence
        if not opens and any(map(keywords.states_setback, sentences)) and not results:
            self.result, self.fix, self.answer, self._agent_concluded = "", "", _leading(plain, 240), False
        # The agent's account says more than a person's "thanks, resolved".
        if results and (speaker == AGENT or not self._agent_concluded):
            bare = len(results[0].split()) < 3
            self.result = _leading(results + plain * bare, 240)
            self._agent_concluded = speaker == AGENT
        if speaker == AGENT and plain:
            self.answer = _leading(plain[:2], 240)
            if self.fix in results and not self.cause:
                self.cause = next(
                    (said for said in plain if said in sentences[: sentences.index(self.fix)]), ""
                )


def _keep(kept: list[str], values: Iterable[str], most: int) -> None:
    """The latest distinct values."""
    for value in values:
        if value and value not in kept:
            kept.append(value)
    del kept[:-most]


def _leading(sentences: list[str], limit: int) -> str:
    """As many whole sentences as fit, and at least the start of one."""
    text = ""
    for sentence in sentences:
        if text and len(text) + len(sentence) >= limit:
            break
        text = f"{text} {sentence}"
    return shorten(text, limit)


def _sentences(text: str) -> Iterator[str]:
    """Of the prose. A command counts only as the end of the sentence that introduces it."""
    lines: list[str] = []
    for language, body in shell.blocks(text.split("\n")):
        line = re.sub(rf"\A(?:{shell.BULLET}|#+ |> )|\*\*", "", body[0]).strip() if body else ""
        if language is None and not shell.is_command(line):
            lines += filter(None, [line])
        elif lines and lines[-1].endswith(":"):
            lines[-1] += f" {shell.without_prompt(line)}"
    for line in lines:
        yield from (
            shorten(sentence, 240) for sentence in split_around_quotations(line, _SENTENCE_END) if sentence
        )
