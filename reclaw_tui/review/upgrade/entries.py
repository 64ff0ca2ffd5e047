"""Format 2 kept a history for each entry. This makes whole texts of it."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.texts import ABSENT, Block, Text, decoded, encoded
from reclaw_tui.review.entries.texts.form import Form
from reclaw_tui.text.safe import collapse

Json = dict[str, Any]
_CONTENT, _PART = ("statement", "turn"), "part"


def index_line_of(lines: str) -> str | None:
    """A topic file was stored under a blank line and its line of the index."""
    return lines.split("\n", 2)[1] if lines.startswith("\n") else None


class FormerFile:
    def __init__(self, form: Form, data: Json) -> None:
        self.form = form
        self._gaps = {
            name: int(gap or 0) for name, _, gap in (one.partition(":") for one in data.get("order", ()))
        }
        self._versions: list[Json] = [one for one in data.get("versions", ()) if one["entry"] in self._gaps]
        # By its id: the last version of each entry that had lines, and the one that needed no review.
        self.last = {one["entry"]: one for one in self._versions if one["lines"]}
        self._baseline = {one["entry"]: one for one in self._versions if one["baseline"]}
        self._inherited = {one["entry"] for one in self._versions if one["first_look"]}
        ends = {one["entry"]: one for one in self._versions}
        self.left = {name: one for name, one in ends.items() if not one["lines"] and name in self.last}
        # What decisions have made the reviewed lines. Going back through them changes this.
        self.decided: dict[str, Json] = data.get("reviewed", {})
        self._missed = self._inherited.intersection(self.left).difference(self.decided)
        try:
            self.current = form.store.folder.read(form.document.path)
        except Unreadable:
            self.current = None
        self._ending = "\r\n" if (self.current or b"").partition(b"\n")[0].endswith(b"\r") else "\n"
        self._words = cache(self._words_of)

    def _body(self, lines: str) -> str:
        return lines if index_line_of(lines) is None else "".join(lines.split("\n", 2)[2:])

    def _words_of(self, lines: str) -> list[str]:
        entries = self.form.store.content_of(self.form.document.path, encoded(lines.strip())).entries
        return [lines if "```" in lines else collapse(entry.text) for entry in entries]

    def _text(self, entries: Mapping[str, Json]) -> Text:
        names, separator, blocks = list(entries), self.form.store.separator, []
        for name, below in zip(names, (*names[1:], None), strict=False):
            one = entries[name]
            end = separator * bool(below) if separator else "\n" * (1 + self._gaps.get(below or "", 0))
            parts = tuple(part for part, end in self.left.items() if end["merged_into"] == name)
            text = (self._body(one["lines"]) + end).replace("\n", self._ending)
            blocks.append(Block(name, text, one.get("at", 0.0), bool(one.get("first_look")), parts))
        return Text(tuple(blocks))

    def seen(self) -> Iterator[tuple[float, Text]]:
        """The oldest first. What one look recorded has one time."""
        present: dict[str, Json] = {}
        changed: set[str] = set()
        for one, following in zip(self._versions, (*self._versions[1:], None), strict=False):
            present[one["entry"]] = one
            changed.add(one["entry"])
            if not following or following["at"] != one["at"] or following["entry"] in changed:
                yield (
                    one["at"],
                    self._text(
                        {name: present[name] for name in self._gaps if present.get(name, {}).get("lines")}
                    ),
                )
                changed = set()

    def reviewed_row(self, name: str) -> Json | None:
        row = (
            self.decided.get(name)
            or self._baseline.get(name)
            or (self.last[name] if name in self._missed else None)
        )
        return None if row is None or row.get("gone") else row

    def reviewed(self, index_lines: Mapping[str, str | None]) -> Text:
        """`index_lines` has, for the last line of each topic file, the line that was reviewed with it."""
        rows = {
            name: row
            for name in self._gaps
            if name in self.last and (row := self._reviewed(name, index_lines))
        }
        parents = {
            row["parent"]
            for name, row in rows.items()
            if self.last[name]["role"] not in ("heading", "structure")
        }
        had_entries = {one["parent"] for one in self.last.values()}
        for name in reversed(list(rows)):
            is_structure = self.last[name]["role"] in ("heading", "structure")
            is_carried = name in self.left or (name in had_entries and name not in self._inherited)
            if is_structure and is_carried and name not in parents:
                del rows[name]
            else:
                parents.add(rows[name]["parent"])
        order = list(rows)
        for name, row in rows.items():
            if row["parent"] != self.last[name]["parent"] and row["parent"] in rows:
                order.remove(name)
                family = [
                    n for n, other in enumerate(order) if row["parent"] in (other, rows[other]["parent"])
                ]
                own = [
                    n for n in family if order[n] == row["parent"] or self.last[order[n]]["role"] != "heading"
                ]
                order.insert(own[-1] + 1, name)
        if not rows and self.current is not None and not self.current.strip():
            return Text((Block("", decoded(self.current)),))
        if not rows:
            return (
                ABSENT
                if self.form.document.is_one_entry or not self._inherited - self.left.keys()
                else Text((Block("", ""),))
            )
        return self._text({name: rows[name] for name in order})

    def _reviewed(self, name: str, index_lines: Mapping[str, str | None]) -> Json | None:
        """What that format took for no change must not wait now."""
        last, row, is_there = self.last[name], self.reviewed_row(name), name not in self.left
        if last["role"] == _PART:
            if is_there:
                return (
                    last | {"lines": line}
                    if (line := index_lines.get(last["lines"], last["lines"]))
                    else None
                )
            is_missed = last["lines"] in index_lines.values() and not self._replaces(
                last["lines"], index_lines
            )
            return last if is_missed else None
        if last["role"] == "generated" and name not in self.decided:
            return last if is_there and row else None
        if row and last["role"] not in _CONTENT:
            row = row | {"parent": last["parent"]}
        is_same = row and is_there and index_line_of(row["lines"]) is None and row["lines"] != last["lines"]
        if row and is_same and self._words(row["lines"]) == self._words(last["lines"]):
            return row | {"lines": last["lines"]}
        return row

    def _replaces(self, old: str, index_lines: Mapping[str, str | None]) -> bool:
        """Whether a line that is there stands for it."""
        there = (one["lines"] for name, one in self.last.items() if name not in self.left)
        return any(index_lines.get(line, line) == old for line in there)
