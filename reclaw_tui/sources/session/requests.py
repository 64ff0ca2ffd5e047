"""Agents' requests to forget. Among the drafts, TotalReClaw would accept one as a new record."""

import os
from dataclasses import asdict, fields

from reclaw_tui.model.agents import ForgetRequest
from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.disk.folder import Stored, version_of
from reclaw_tui.storage.disk.json_files import FlatJsonFolder, dump_object, parse_object, text_of
from reclaw_tui.storage.totalreclaw.drafts import STATUSES
from reclaw_tui.text.phrases import listed


def new_request_id() -> str:
    return "forget_" + os.urandom(6).hex()


def sameness_of(request: ForgetRequest) -> str:
    wish = f"{request.action or 'forget'} {request.target_key}{request.others}{request.text}"
    return version_of(wish.encode(errors="replace"))


class ForgetRequests(FlatJsonFolder[ForgetRequest]):
    name = "forget-requests"

    def __init__(self, places: Places) -> None:
        super().__init__(places.buffers.path / "reclaw-forget-requests")

    def parse(self, path: str, content: bytes) -> ForgetRequest:
        data = {**parse_object(content), "id": path.removesuffix(".json")}
        request = ForgetRequest(*(text_of(data.get(field.name)) for field in fields(ForgetRequest)))
        if request.status not in STATUSES:
            raise Unreadable(f"its status is not {listed(STATUSES, 'or')}")
        if request.action not in ("", "edit", "merge"):
            raise Unreadable("its action is not edit or merge")
        if not request.target_key:
            raise Unreadable("it has no target_key")
        return request

    def creation(self, request: ForgetRequest) -> FileChange:
        return FileChange(self.name, f"{request.id}.json", None, dump_object(asdict(request)))

    def with_status(self, stored: Stored[ForgetRequest], status: str) -> FileChange:
        return self.change(stored, dump_object({**parse_object(stored.content), "status": status}))
