"""The word lists that rules go by: one TOML file for each job, in which a list is words between spaces."""

import tomllib
from functools import cache
from pathlib import Path


def text_of(file: str) -> str:
    return Path(__file__).with_name(file).read_text("utf-8")


@cache
def _read(name: str) -> dict[str, str]:
    return tomllib.loads(text_of(f"{name}.toml"))


class WordLists:
    def __init__(self, name: str) -> None:
        self._lists = _read(name)

    def __getitem__(self, name: str) -> frozenset[str]:
        return frozenset(self.text(name).split())

    def text(self, name: str) -> str:
        return self._lists[name]

    def groups(self, name: str) -> list[list[str]]:
        """Of a list that is parted by commas."""
        return [group.split() for group in self.text(name).split(",")]

    def firsts(self, name: str) -> dict[str, str]:
        """Each word of a group, with the group's first."""
        return {word: group[0] for group in self.groups(name) for word in group}
