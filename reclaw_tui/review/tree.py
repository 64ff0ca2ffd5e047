"""Changes as a tree: agent, file, section, entry. Danger comes first, then what is in every prompt."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from reclaw_tui.model.flags import DANGEROUS, FLAGS
from reclaw_tui.model.items import CHANGES, Branch, File, Item

KIND = "branch"
FIRST_LOOK = "first look"
_LOG = "log-"
# Up to so many changes are shown at once; and beyond so many files, the agents are.
_FEW, _MANY_FILES = 12, 100


class FileState(NamedTuple):
    # What has become of it as a whole, if that is worth saying.
    fate: str = ""
    is_in_prompt: bool = False
    is_one_entry: bool = False


class _Leaf(NamedTuple):
    place: int
    heading: str
    item: Item
    # It stands where a moved entry was.
    has_left: bool = False


@dataclass
class _Agent:
    files: dict[File, list[_Leaf]] = field(default_factory=lambda: defaultdict(list))
    # What it has stored outside any file.
    stored: list[Item] = field(default_factory=list)
    labels: dict[File, str] = field(default_factory=dict)

    def add(self, file: File, owner: str, leaf: _Leaf) -> None:
        """A subagent's files stand among its project's, under its name."""
        if file not in self.labels:
            self.labels[file] = "/".join((*owner.split("/")[1:], file[1]))
        self.files[file].append(leaf)


def _is_safe(items: Sequence[Item]) -> bool:
    return all(DANGEROUS.isdisjoint(item.flags) for item in items)


def _items(leaves: Sequence[_Leaf]) -> list[Item]:
    return list({leaf.item.key: leaf.item for leaf in leaves}.values())


class Tree:
    """It remembers which rows are open."""

    def __init__(self) -> None:
        self._open: dict[str, bool] = {}
        self._chosen: set[str] = set()

    def toggle(self, key: str) -> None:
        self._open[key] = not self._open[key]
        self._chosen.add(key)

    def start_over(self) -> None:
        """What the operator has not opened or closed follows the number of changes again."""
        self._open = {key: self._open[key] for key in self._chosen}

    def rows(self, items: Sequence[Item], states: Mapping[File, FileState]) -> list[Item]:
        agents: dict[tuple[str, str], _Agent] = defaultdict(_Agent)
        for item in items:
            if not item.folder:
                agents[item.owner, ""].stored.append(item)
                continue
            # Two projects may have one name.
            scope = item.project if item.project.rpartition("/")[2] in item.owner else ""
            agent = agents[item.owner.partition("/")[0], scope]
            agent.add(item.files[0], item.owner, _Leaf(item.place, item.heading, item))
            for one in (one for one in item.partners if not one.is_index_line):
                agent.add((one.folder, one.path), one.owner, _Leaf(one.place, one.heading, item, True))
        return list(_Growing(self._open, states, len(items) <= _FEW).rows(agents))


class _Growing:
    def __init__(self, opened: dict[str, bool], states: Mapping[File, FileState], are_few: bool) -> None:
        self._opened, self._states, self._are_few = opened, states, are_few

    def _branch(
        self,
        key: str,
        items: Sequence[Item],
        depth: int,
        label: str,
        remark: str,
        opens: bool,
        under: Callable[[], Iterator[Item]],
    ) -> Iterator[Item]:
        is_open, flags = self._opened.setdefault(key, opens), {flag for item in items for flag in item.flags}
        yield Item(
            key,
            "",
            KIND,
            CHANGES,
            label,
            "pending",
            max(item.created for item in items),
            str(hash(frozenset((item.key, item.version) for item in items))),
            flags=tuple(flag for flag in FLAGS if flag in flags),
            cut=any(item.cut for item in items),
            agent=items[0].agent,
            project=items[0].project,
            owner=items[0].owner,
            branch=Branch(tuple(items), depth, label, remark, is_open),
        )
        yield from under() if is_open else ()

    def _rank(self, file: File, leaves: Sequence[_Leaf]) -> tuple[bool, bool, bool]:
        state = self._states.get(file, FileState())
        return (
            _is_safe([leaf.item for leaf in leaves]),
            not state.is_in_prompt,
            not state.fate.startswith(("lost", "deleted")),
        )

    def rows(self, agents: Mapping[tuple[str, str], _Agent]) -> Iterator[Item]:
        are_many = len(agents) > 1 and sum(len(agent.files) for agent in agents.values()) > _MANY_FILES
        ranks = {
            name: {file: self._rank(file, leaves) for file, leaves in agent.files.items()}
            for name, agent in agents.items()
        }
        best = {
            name: min([*ranks[name].values(), (_is_safe(agent.stored), True, True)])
            for name, agent in agents.items()
        }
        for name in sorted(agents, key=lambda name: (best[name][:2], name)):
            agent = agents[name]
            # Daily notes sort by their dates, the newest first.
            files = sorted(agent.files, key=agent.labels.__getitem__)
            files.sort(key=lambda file: (ranks[name][file], -day_of(file[1])))
            items = [
                *_items(
                    [leaf for file in files for leaf in sorted(agent.files[file], key=lambda one: one.place)]
                ),
                *agent.stored,
            ]
            opens = not (are_many and best[name][0])
            yield from self._branch(
                f"agent:{name}", items, 0, name[0], "", opens, partial(self._of_agent, agent, files)
            )

    def _of_agent(self, agent: _Agent, files: Sequence[File]) -> Iterator[Item]:
        for item in sorted(agent.stored, key=lambda item: _is_safe([item])):
            yield item._replace(branch=Branch((item,), 1, ""))
        for file in files:
            rows = self._file_rows(
                file, agent.labels[file], sorted(agent.files[file], key=lambda leaf: leaf.place)
            )
            yield from (row._replace(branch=row.branch and replace(row.branch, file=file)) for row in rows)

    def _file_rows(self, file: File, label: str, leaves: Sequence[_Leaf]) -> Iterator[Item]:
        state, key = self._states.get(file, FileState()), f"file:{file}"
        if state.is_one_entry and len(leaves) == 1:
            has_line = any(one.is_index_line for one in leaves[0].item.partners)
            fate = state.fate * (state.fate != FIRST_LOOK)
            remark = _move_of(leaves[0]) or fate or "with its index line" * has_line
            yield _leaf(leaves[0], 1, label, remark)
        else:
            in_prompt = in_whose_prompt(leaves[0].item.owner)
            remark = ", ".join(filter(None, (state.fate, in_prompt * state.is_in_prompt)))
            yield from self._branch(
                key, _items(leaves), 1, label, remark, self._are_few, partial(self._of_file, key, leaves)
            )

    def _of_file(self, key: str, leaves: Sequence[_Leaf]) -> Iterator[Item]:
        """A log is one row, wherever in the file its lines are."""
        sections: dict[object, list[_Leaf]] = defaultdict(list)
        count, heading = 0, None
        for leaf in leaves:
            if leaf.item.group_key.startswith(_LOG):
                sections[leaf.item.group_key].append(leaf)
                continue
            count, heading = count + (leaf.heading != heading), leaf.heading
            sections[count].append(leaf)
        named: Counter[str] = Counter()
        for name, own in sections.items():
            first, is_log = own[0], isinstance(name, str)
            if len(own) == 1 or not (first.heading or is_log):
                yield from (
                    _leaf(leaf, 2, leaf.heading * (leaf.heading != leaf.item.title), _move_of(leaf))
                    for leaf in own
                )
                continue
            label = first.item.title if is_log else first.heading
            named[label] += 1
            under = partial(iter, [_leaf(leaf, 3, "", _move_of(leaf)) for leaf in own])
            opens = len(leaves) <= _FEW and not is_log
            own_key = f"{key}:{name if is_log else (label, named[label])}"
            yield from self._branch(own_key, _items(own), 2, label, "a log" * is_log, opens, under)


def in_whose_prompt(owner: str) -> str:
    """A subagent's files stand among its project's."""
    return "in its prompt" if "/" in owner else "in every prompt"


def day_of(path: str) -> int:
    return int(found[0].replace("-", "")) if (found := re.search(r"\d{4}-\d\d-\d\d", path)) else 10**8


def _move_of(leaf: _Leaf) -> str:
    files = leaf.item.files
    return "" if len(files) == 1 else f"to {files[0][1]}" if leaf.has_left else f"from {files[1][1]}"


def _leaf(leaf: _Leaf, depth: int, label: str, remark: str) -> Item:
    item = leaf.item
    return item._replace(key=item.key + " left" * leaf.has_left, branch=Branch((item,), depth, label, remark))
