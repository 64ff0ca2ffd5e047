"""The one table of the agent's tools. Their names, arguments and results are public."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from reclaw_tui.agent import procedure_tools, reads, reviewing, writes
from reclaw_tui.agent.arguments import Argument, schema_of
from reclaw_tui.model.errors import UsageError
from reclaw_tui.text.phrases import listed, quoted


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str
    # Called with the backend, the caller, and the values of the arguments in order.
    run: Callable[..., dict[str, Any]]
    arguments: tuple[Argument, ...]
    writes: bool = False
    # It can remove or overwrite something at once, with no operator in between.
    destroys: bool = False

    @property
    def schema(self) -> dict[str, Any]:
        return schema_of(self.arguments)


_QUERY = Argument("query", str, "What to look for, in plain words.", required=True, most=4000)
_TEXT = Argument("text", str, "One statement that makes sense by itself.", required=True, most=8000)
_ID = Argument("memoryId", str, "The whole id of a memory.", required=True, most=500)
_LIMIT = Argument("limit", int, "How many to return at most.", default=5, most=50)
_SCOPE = Argument(
    "scope",
    str,
    "This session's memory, long-term memory, or both.",
    default="all",
    choices=reads.SCOPES,
)

_TOOLS = (
    Tool(
        "memory_search",
        "Search this session's memory and reviewed long-term memory. The best matches come first.",
        reads.search,
        (_QUERY, _SCOPE, _LIMIT),
    ),
    Tool(
        "memory_store",
        "Store a memory. A long-term one is a draft until an operator accepts it. "
        "With longTerm false it is usable at once, in this session only, and expires.",
        writes.store,
        (
            _TEXT,
            Argument("longTerm", bool, "False keeps it for this session only.", default=True),
            Argument("metadata", dict, "A small JSON object to keep with it."),
        ),
        writes=True,
    ),
    Tool("memory_get", "Read the whole of one memory, by its id.", reads.get, (_ID,)),
    Tool("memory_list", "List the latest memories.", reads.latest, (_SCOPE, replace(_LIMIT, default=20))),
    Tool(
        "memory_forget",
        "Forget a memory by its id: a session's at once, a long-term one once an operator agrees. "
        "A query forgets nothing, and returns candidates to choose from.",
        writes.forget,
        (
            replace(_ID, required=False),
            replace(_QUERY, required=False),
            Argument("reason", str, "Why it should go. The operator reads this.", default="", most=1000),
        ),
        writes=True,
        destroys=True,
    ),
    Tool(
        "memory_proofread",
        "Read the notes whole, page by page. Then give an answer, whose findings wait for an operator.",
        reviewing.proofread,
        (
            Argument("start", int, "The next_start of the page before.", default=1, most=10**9),
            Argument("answer", dict, "Once all is read, the object that the instructions ask for."),
        ),
    ),
    Tool(
        "memory_review",
        "Read a few memories, each with its flags and the later notes that may overtake it.",
        reviewing.review,
        (
            Argument("start", int, "The next_start of the page before.", default=1, most=10**9),
            replace(_LIMIT, default=3, most=3),
        ),
    ),
    Tool(
        "memory_propose",
        "Propose to edit, merge or forget long-term memory. Nothing changes until an operator accepts it.",
        reviewing.propose,
        (
            Argument("action", str, "What to do.", required=True, choices=("edit", "merge", "forget")),
            Argument(
                "memoryIds",
                str,
                "One whole id; for a merge several, between spaces.",
                required=True,
                most=2000,
            ),
            Argument("text", str, "For an edit or a merge, the whole new text.", default="", most=8000),
            Argument("reason", str, "Why. The operator reads this.", required=True, most=1000),
            Argument(
                "evidence",
                str,
                "The ids of the memories that show it, between spaces.",
                default="",
                most=2000,
            ),
        ),
        writes=True,
    ),
    Tool(
        "recall",
        "Ask whether a problem or task has come up before. Returns a verdict, a next step, "
        "and the reviewed memories and procedures that apply.",
        reads.recall,
        (replace(_QUERY, description="The error, question or task."),),
    ),
    Tool(
        "remember",
        "Propose a fix, decision or fact for long-term memory. It is a draft until an operator accepts it.",
        writes.remember,
        (_TEXT,),
        writes=True,
    ),
    Tool(
        "query",
        "List what long-term memory holds on a subject, each with a time that episodes can look up.",
        reads.query,
        (_QUERY,),
    ),
    Tool(
        "episodes",
        "Read what was said around a moment, in order. It is not reviewed.",
        reads.episodes,
        (
            Argument(
                "time", str, "Such as 2026-05-02 08:00:00, in the host's zone.", required=True, most=100
            ),
            Argument("lines", int, "How many turns on each side.", default=20, most=50),
        ),
    ),
    Tool(
        "pin",
        "Keep one short working note for this session, in place of the last. With no argument, read it.",
        writes.pin,
        (
            Argument("text", str, "The new note.", most=8000),
            Argument("clear", bool, "True removes the note.", default=False),
        ),
        writes=True,
        destroys=True,
    ),
    Tool(
        "channel_search",
        "Search what was said on the chat channels. It is not reviewed.",
        reads.channel_search,
        (_QUERY, Argument("channel", str, "Only this one, such as discord.", default="", most=100), _LIMIT),
    ),
    Tool(
        "procedural_stats",
        "Count the procedures by status, and show the miner's settings.",
        procedure_tools.stats,
        (Argument("namespace", str, "One of Remnic's namespaces.", default="", most=200),),
    ),
    Tool(
        "procedure_mining_run",
        "Draft a procedure for each job that keeps being done. Each waits for an operator to promote it.",
        procedure_tools.mine,
        (Argument("dryRun", bool, "True only counts what would be drafted.", default=False),),
        writes=True,
    ),
)
TOOLS = {tool.name: tool for tool in _TOOLS}


def tool_named(name: str) -> Tool:
    if name not in TOOLS:
        raise UsageError(f"There is no tool {quoted(name)}. Use {listed(TOOLS, 'or')}.")
    return TOOLS[name]
