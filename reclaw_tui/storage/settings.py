"""Our own settings: a TOML file in the user's config folder."""

import json
import os
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs

from reclaw_tui.model import limits
from reclaw_tui.model.clock import parse_span
from reclaw_tui.model.errors import ReclawError, Unreadable
from reclaw_tui.storage.discovery.places import APP, exists
from reclaw_tui.storage.disk import files
from reclaw_tui.text.decoding import decode
from reclaw_tui.text.phrases import listed


@dataclass(frozen=True, slots=True)
class Setting:
    # `table.key`
    name: str
    default: bool | int | float | str | list[str]
    help: str
    choices: tuple[str, ...] = ()
    # One of Remnic's, which may be written as text: any single value passes here, and is read by its rules.
    borrowed: bool = False


def _borrowed(name: str, default: bool | float | str, help: str) -> Setting:
    return Setting(name, default, help, borrowed=True)


_THEMES = ("auto", "dark", "light", "terminal")
SETTINGS = (
    Setting("console.ascii", False, "Draw with ASCII alone. Also on in a locale that is not UTF-8."),
    Setting(
        "console.theme",
        "auto",
        "Full colour for a dark or a light background, or the terminal's own.",
        _THEMES,
    ),
    Setting("console.mouse", False, "Click and scroll. Off leaves selecting text to the terminal."),
    Setting("hosts.names", [], "Other hosts to show in the overview, as your `ssh` knows them."),
    Setting("review.defer_for", "1d", "How long `d` and `reclaw defer` hide an item."),
    Setting("recall.ranking", "reclaw", "`plugin` gives the plugins' exact answers.", ("reclaw", "plugin")),
    Setting("recall.synonyms", True, "Match the synonyms of a query's words too."),
    Setting("recalls.record", True, "Record what the hook and the tools give an agent, for `recalls`."),
    Setting("recalls.keep_for", "30d", "How long that record is kept."),
    Setting("semantic.enabled", True, "Search by meaning too, once a model or an endpoint is set up."),
    Setting("semantic.model_dir", "", "A folder with an ONNX model, instead of the downloaded one."),
    Setting("semantic.endpoint", "", "An OpenAI-compatible embeddings URL. It is sent your stored text."),
    Setting("semantic.endpoint_model", "", "The model to ask that endpoint for."),
    Setting("semantic.api_key_env", "OPENAI_API_KEY", "The variable that holds that endpoint's key."),
    Setting(
        "proofread.command", [], "A program and its arguments, which `proofread` gives its question on stdin."
    ),
    Setting("proofread.url", "", "Instead, an OpenAI-compatible URL, such as http://localhost:11434/v1."),
    Setting("proofread.model", "", "The model to ask at that URL."),
    Setting("watch.command", [], "A program and its arguments, which `watch` gives each message on stdin."),
    Setting("openclaw.edit_tracked_files", False, "Edit notes that OpenClaw tracks, and keep them trusted."),
    Setting("omegaclaw.dir", "", "An OmegaClaw folder to read, as with --omegaclaw."),
    Setting("omegaclaw.maxRecallItems", 20, "How many items `search` lists."),
    Setting("omegaclaw.maxEpisodeRecallLines", 20, "How many events `episodes` shows on each side."),
    Setting("backboard.enabled", False, "Use Backboard as a source. Queries and text are sent to it."),
    Setting("backboard.base_url", "https://app.backboard.io/api", "Where its API is."),
    Setting("backboard.assistant_id", "", "Whose memories; by default, the plugin's assistant."),
    Setting("agent.recall_every_prompt", False, "Give weak matches for any prompt, not only operational."),
    Setting("agent.close_idle_after", "2h", "How long a session may be idle before it is closed."),
    Setting("agent.session_memory_lasts", "1d", "How long an agent's session-scoped memory is kept."),
    Setting("agent.accept_unflagged", False, "Let an agent's unflagged writes skip review."),
    Setting("flags.off", [], "Flags, or single built-in patterns, to switch off."),
    Setting("flags.secret", [], "More regular expressions for secrets. They are redacted too."),
    Setting("flags.injection", [], "More regular expressions for text that instructs the agent."),
    Setting("flags.risky", [], "More regular expressions for destructive commands."),
    Setting("flags.noise", [], "More regular expressions for text that is not worth keeping."),
    Setting("flags.stale_after", "180d", "How long an accepted record may go unvalidated."),
    Setting("sync.since", "4h", "How far back `sync` reads."),
    Setting("sync.limit", 20, "How many sessions `sync` reads."),
    Setting("totalreclaw.enableAutoRecall", True, "Whether the agent is given a block at all."),
    Setting("totalreclaw.enableAutoCapture", True, "Whether the hooks fill and close buffers."),
    Setting("totalreclaw.hookTimeoutMs", 800, "How long a hook may take before it gives up."),
    Setting("totalreclaw.priorFixThreshold", 0.65, "The score from which a fix is `prior_fix_found`."),
    Setting("totalreclaw.noMatchThreshold", 0.4, "The score under which the verdict is `no_match`."),
    Setting("totalreclaw.conflictWindow", 0.1, "How near in score two records must be to conflict."),
    Setting("totalreclaw.maxRecordsInjected", 3, "How many items the agent's block holds."),
    Setting("totalreclaw.maxTokensInjected", 500, "How many words the agent's block holds."),
    _borrowed("procedural.enabled", True, "Off means no mining, extraction or recall. Review still works."),
    _borrowed("procedural.minOccurrences", 3, "How many runs make a candidate; 0 turns mining off."),
    _borrowed("procedural.successFloor", 0.75, "The share of those runs that must have succeeded."),
    _borrowed("procedural.lookbackDays", 14, "How far back the miner reads."),
    _borrowed(
        "procedural.autoPromoteEnabled", False, "Promote well-supported, unflagged candidates unasked."
    ),
    _borrowed("procedural.autoPromoteOccurrences", 8, "How many runs that takes."),
    _borrowed("procedural.recallMaxProcedures", 2, "How many procedures the agent is given at once."),
)
_KNOWN = {setting.name: setting for setting in SETTINGS}
# Tables whose keys the operator chooses, and whose values are a text or a list of texts.
_OPEN_TABLES = ("keys",)
_TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "a text", list: "a list"}


def settings_path() -> Path:
    named = os.environ.get("RECLAW_CONFIG")
    return Path(named).expanduser() if named else platformdirs.user_config_path(APP) / "config.toml"


@dataclass(frozen=True)
class Settings:
    path: Path = field(default_factory=settings_path)
    # Only what the file sets.
    given: dict[str, Any] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Any:
        return self.given.get(name, _KNOWN[name].default)

    def table(self, name: str) -> dict[str, list[str]]:
        prefix = f"{name}."
        pairs = (
            (key.removeprefix(prefix), value) for key, value in self.given.items() if key.startswith(prefix)
        )
        return {key: [value] if isinstance(value, str) else value for key, value in pairs}

    def span(self, name: str) -> float:
        """A setting such as `4h`, in seconds."""
        if not (seconds := parse_span(self[name])):
            raise self.error(f"{name} must be a span such as 4h, 1d or 2w")
        return seconds

    def keep(self, name: str, value: bool | list[str]) -> None:
        """Write one setting to the file, whose comments and layout stay as they are."""
        import tomlkit

        table, _, key = name.partition(".")
        try:
            document = tomlkit.parse(_read(self.path))
            document.setdefault(table, {})[key] = value
            files.write_atomically(self.path.resolve(), document.as_string().encode())
        except (Unreadable, ValueError) as error:
            raise self.error(error) from None
        except OSError as error:
            raise ReclawError(f"Cannot write {self.path}: {files.cause_of(error)}.") from None
        self.given[name] = value

    def error(self, problem: object) -> ReclawError:
        return ReclawError(f"Cannot use the settings in {self.path}: {problem}.")


def load_settings() -> Settings:
    blank = Settings()
    # `sudo -u` can leave HOME pointing where we may not look.
    if not exists(blank.path):
        return blank
    try:
        tables = _parsed(_read(blank.path))
    except (Unreadable, ValueError) as error:
        raise blank.error(error) from None
    given = {}
    for table, values in tables.items():
        pairs = values.items() if isinstance(values, dict) else [("", values)]
        for key, value in pairs:
            name = f"{table}.{key}".rstrip(".")
            if problem := _problem(name, value):
                raise blank.error(problem)
            given[name] = value
    return Settings(blank.path, given)


def _read(path: Path) -> str:
    return decode(files.read(path, follow_links=True, largest=limits.LARGEST_SETTINGS) or b"")


def _parsed(text: str) -> dict[str, Any]:
    # The library's time and memory grow with the square of a dotted key's length.
    part = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\]|\\.)*+"|'[^']*+')[ \t]*+\."""
    dotted = rf"(?:^|[\[{{,])(?:{part}){{{limits.DEEPEST}}}"
    if any(line.count(".") >= limits.DEEPEST and re.search(dotted, line) for line in text.split("\n")):
        raise ValueError(limits.TOO_DEEP)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError(limits.TOO_DEEP) from None


def _problem(name: str, value: object) -> str:
    texts = isinstance(value, list) and all(isinstance(element, str) for element in value)
    table, _, key = name.partition(".")
    if table in _OPEN_TABLES and key:
        return "" if texts or isinstance(value, str) else f"{name} must be a text or a list of texts"
    if not (setting := _KNOWN.get(name)):
        tables = (f"[{table}]" for table in _OPEN_TABLES)
        return f"there is no setting {name}; there are {listed([*_KNOWN, *tables])}"
    if setting.borrowed:
        return "" if isinstance(value, str | int | float) else f"{name} must be a single value"
    expected = type(setting.default)
    fits = type(value) is expected or (expected is float and type(value) is int)
    if not fits or (expected is list and not texts):
        return f"{name} must be {_TYPE_NAMES[expected]}"
    if setting.choices and value not in setting.choices:
        return f"{name} must be {listed(setting.choices, 'or')}"
    return ""


def as_toml(settings: Settings) -> str:
    """Every setting with its meaning. Those left at their default are commented out."""
    tables: dict[str, list[str]] = {}
    for setting in SETTINGS:
        table, _, key = setting.name.partition(".")
        mark = "" if setting.name in settings.given else "# "
        value = json.dumps(settings[setting.name], ensure_ascii=False)
        tables.setdefault(table, []).append(f"# {setting.help}\n{mark}{key} = {value}")
    return "\n\n".join(f"[{table}]\n" + "\n".join(lines) for table, lines in tables.items())
