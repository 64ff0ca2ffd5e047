"""What the agent is given for a prompt. The hook and every preview ask here, so they cannot differ."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from reclaw_tui.capture.procedures import gate
from reclaw_tui.capture.procedures.verbs import verb_of
from reclaw_tui.recall.agent_block import block_for
from reclaw_tui.recall.answers import Answer, Answers
from reclaw_tui.recall.scoring import Match
from reclaw_tui.review.registry import procedures_for
from reclaw_tui.storage.discovery.openclaw_plugins import totalreclaw_duties
from reclaw_tui.storage.discovery.places import Places, exists
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.totalreclaw.settings import plugin_settings
from reclaw_tui.text.chat.wrappers import unwrap
from reclaw_tui.workflows.recalling.withholding import Withholding

# TotalReClaw recalls for these words, and for no others.
_PLUGINS_WORDS = (
    "fix|debug|broken|failing|failure|error|issue|regression|retry|not working|install|plugin|hook|crash"
    "|traceback|exception|configure|config|deploy|ssh|blocked|investigate|session|path|version"
)
_OPERATIONAL = (
    rf"(?i)\b(?:{_PLUGINS_WORDS}|fail|bug|outage|incident|timeout|timed out|stuck|refused|denied|restart"
    r"|(?:is|are|went) (?:down|full|slow)|configuration)(?:e?s|e?d|ing|ment)?\b"
    r"|\b(?:(?:http|status|(?:return|throw)(?:s|ing)?) (?:an? )?[45]\d\d|50[234]|[45]xx)s?\b"
)
# "/var is full" is no command.
_CHAT_COMMAND = r"/(?!(?:boot|data|dev|etc|home|mnt|opt|root|run|srv|tmp|usr|var)\b)[\w-]+(?![\w/.-])"
_LONGEST_PROMPT = 4000
_EVERY_PROMPT = "agent.recall_every_prompt"
_SWITCHED_OFF = "Recall is switched off in the settings."
_IS_COMMAND = "Nothing is recalled for a chat command."
_LEFT_TO_PLUGIN = "TotalReClaw gives the records for this prompt itself, by its own ranking, flagged or not."
_TOO_WEAK = f"The match is weak, so it is given only for operational work, or with {_EVERY_PROMPT}."
_BY_MEANING = "A match by meaning is left out: the hook goes by words alone."
_IN_NOTES = "Notes are not in the block: the agent loads or searches those files itself."


@dataclass(frozen=True, slots=True)
class Given:
    # Blank when the agent is given nothing.
    block: str = ""
    # For the operator: what was left out, and why.
    notes: tuple[str, ...] = ()
    # By words alone and without what is withheld. None if memory was not asked.
    answer: Answer | None = None

    @property
    def items(self) -> list[tuple[str, str]]:
        """What is in the block, each as its source and its id."""
        named = re.findall(r"(?m)^(?:- (\S+) \[|Procedure (\S+): )", self.block)
        return [("totalreclaw", record) if record else ("remnic", procedure) for record, procedure in named]


def is_operational(prompt: str) -> bool:
    return bool(re.search(_OPERATIONAL, prompt)) or any(map(verb_of, gate.requested(prompt)))


def given_for(
    wrapped: str,
    places: Places,
    settings: Settings,
    answers: Callable[[], Answers | None],
    pin: str = "",
    ranking: str = "",
) -> Given:
    """`wrapped` is the prompt as it arrives. `answers` is called only if records are wanted."""
    prompt, limits = unwrap(wrapped)[:_LONGEST_PROMPT], plugin_settings(places, settings)
    if not limits.auto_recall:
        return Given(notes=(_SWITCHED_OFF,))
    if re.match(_CHAT_COMMAND, prompt):
        return Given(notes=(_IS_COMMAND,))
    withholding = Withholding(settings)
    procedures = _procedures(prompt, places, settings, ranking, withholding)
    if totalreclaw_duties(places).injects and re.search(rf"(?i)\b(?:{_PLUGINS_WORDS})\b", wrapped):
        return Given(block_for(None, limits, procedures, pin), (_LEFT_TO_PLUGIN, *withholding.notes))
    asked = answers() if prompt else None
    # Loading a model takes longer than a hook may.
    admits = withholding.admits
    answer = asked.ask(prompt, ranking, by_meaning=False, with_notes=False, admits=admits) if asked else None
    found = answer.usable if answer else []
    if found and not (any(map(_is_strong, found)) or settings[_EVERY_PROMPT] or is_operational(prompt)):
        return Given(block_for(None, limits, procedures, pin), (_TOO_WEAK, *withholding.notes), answer)
    return Given(block_for(answer, limits, procedures, pin), withholding.notes, answer)


def preview(
    query: str, answers: Answers, places: Places, settings: Settings, ranking: str = ""
) -> tuple[Answer, Given]:
    """What memory says to the operator, and what the hook gives in a session that has no pin."""
    given = given_for(query, places, settings, lambda: answers, ranking=ranking)
    by_words = given.answer
    if (
        by_words
        and by_words.query == query
        and not (given.notes or answers.meaning.is_on or answers.has_notes)
    ):
        return by_words, given
    answer = answers.ask(query, ranking)
    reached = {match.document.id for match in by_words.ranked if match.relevant} if by_words else set()
    near = {match.document.id for match in answer.matched if match.grounds and match.grounds.semantic}
    if by_words and near - reached:
        given = replace(given, notes=(*given.notes, _BY_MEANING))
    if notes := [match for match in answer.matched if match.document.kind == "note"]:
        withholding = Withholding(settings)
        for match in notes:
            withholding.admits(match)
        given = replace(given, notes=(*given.notes, _IN_NOTES, *withholding.notes))
    return answer, given


def _is_strong(match: Match) -> bool:
    """The plugin's ranking tells only the share of the prompt that it found."""
    return match.strong if match.grounds else match.parts.retrieval_relevance > 0.5


def _procedures(
    prompt: str, places: Places, settings: Settings, ranking: str, withholding: Withholding
) -> list[str]:
    if not exists(places.memory.path):
        return []

    matches = procedures_for(prompt, places, settings, ranking)
    return [
        f"{m.memory.id}: {m.text}" for m in matches if withholding.admits_text(m.memory.id, m.memory.body)
    ]
